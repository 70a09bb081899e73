"""NCBI BLAST: through pyncbitk where it installs, and through `blastp` from PATH elsewhere."""

from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scopbench.programs import require, run

INSTALL = "'apt install ncbi-blast+' or 'brew install blast'"
_QUERIES_PER_SEARCH = 32  # BLAST holds all of a search's alignments in memory

type Hits = Iterator[tuple[int, int, float]]  # query number, subject number, E-value


class Search(NamedTuple):
    queries: dict[int, str]  # by number
    subjects: list[str]
    cutoff: float
    database_size: int
    folder: Path  # an empty one to work in


def blast_evalues(
    queries: list[str], subjects: list[str], *, cutoff: float, database_size: int
) -> NDArray[np.float64]:
    """The best E-value of each query (row) with each subject, and infinity if above `cutoff`.

    E-values are those of a database of `database_size` residues, so that none depends on the
    other subjects. The cut-off also prunes the search, so a lower one misses a few weak hits.
    """
    find = _search_with_library if _has_library() else _search_with_program
    return best_evalues(find, queries, subjects, cutoff, database_size)


def check_blast_is_installed() -> None:
    if not _has_library():
        require("blastp", "makeblastdb", install=INSTALL)


def best_evalues(
    find: Callable[[Search], Hits],
    queries: list[str],
    subjects: list[str],
    cutoff: float,
    database_size: int,
) -> NDArray[np.float64]:
    evalues = np.full((len(queries), len(subjects)), np.inf)
    # BLAST complains of a query that has nothing but X.
    usable = {row: query for row, query in enumerate(queries) if query.strip("X")}
    subjects = [subject or "X" for subject in subjects]
    if usable and subjects:
        with TemporaryDirectory() as folder:
            search = Search(usable, subjects, cutoff, database_size, Path(folder))
            for row, subject, evalue in find(search):
                evalues[row, subject] = min(evalues[row, subject], evalue)
    return evalues


def make_database(search: Search) -> None:
    fasta = "".join(f">s{number}\n{subject}\n" for number, subject in enumerate(search.subjects))
    (search.folder / "subjects").write_text(fasta)
    run("makeblastdb", "-in", "subjects", "-dbtype", "prot", folder=search.folder)


def search_database(search: Search, *command: str, records: Iterable[tuple[int, str]]) -> Hits:
    """Run BLAST+ on what `make_database` made. The command ends in the option for the records."""
    (search.folder / "input").write_text("".join(f">q{n}\n{text}\n" for n, text in records))
    database = ["-db", "subjects", "-dbsize", search.database_size, "-evalue", search.cutoff]
    most = max(len(search.subjects), 5)
    report = ["-max_target_seqs", most, "-outfmt", "6 qseqid sseqid evalue"]
    lines = run(*command, "input", *database, *report, folder=search.folder).splitlines()
    for query, subject, evalue in map(str.split, lines):
        yield int(query[1:]), int(subject[1:]), float(evalue)


def _has_library() -> bool:
    return find_spec("pyncbitk") is not None


def _search_with_library(search: Search) -> Hits:
    from pyncbitk.algo.blast import BlastP
    from pyncbitk.objects.general import ObjectId
    from pyncbitk.objects.seq import BioSeq
    from pyncbitk.objects.seqdata import IupacAaData
    from pyncbitk.objects.seqid import LocalId
    from pyncbitk.objects.seqinst import ContinuousInst
    from pyncbitk.objects.seqset import BioSeqSet
    from pyncbitk.objtools import DatabaseReader, DatabaseWriter

    def protein(name: str, sequence: str) -> Any:
        instance = ContinuousInst(IupacAaData(sequence), molecule="protein", length=len(sequence))
        return BioSeq(instance, LocalId(ObjectId(name)))

    # Subjects given as sequences, not as a database, are searched 25 times more slowly.
    path = str(search.folder / "subjects")
    with DatabaseWriter(path, "protein") as writer:
        for number, subject in enumerate(search.subjects):
            writer.append(protein(f"s{number}", subject))
    database = DatabaseReader(f'"{path}"', "protein")  # unquoted, a space separates two names

    # pyncbitk cannot set the database's size, but E-values are proportional to it.
    scale = search.database_size / sum(map(len, search.subjects))
    blast = BlastP(evalue=search.cutoff / scale, max_target_sequences=len(search.subjects))
    for batch in batched(search.queries.items(), _QUERIES_PER_SEARCH, strict=False):
        proteins = BioSeqSet([protein(f"q{row}", query) for row, query in batch])
        for (row, _), result in zip(batch, blast.run(proteins, database), strict=True):
            for alignment in result.alignments:
                yield row, int(alignment[1].id.object_id.value[1:]), alignment.evalue * scale


def _search_with_program(search: Search) -> Hits:
    check_blast_is_installed()
    make_database(search)
    for batch in batched(search.queries.items(), _QUERIES_PER_SEARCH, strict=False):
        yield from search_database(search, "blastp", "-query", records=batch)
