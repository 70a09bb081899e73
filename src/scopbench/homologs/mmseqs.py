"""An iterative search with MMseqs2 (Steinegger & Soding 2017)."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from scopbench.fasta import MAX_LENGTH, stream_proteins
from scopbench.homologs.alignment import Alignment, Homolog, distinct
from scopbench.programs import require, run

_SEARCH = ["--num-iterations", 3, "-s", 7, "-e", 1e-3, "--e-profile", 1e-3, "--max-seqs", 300]
_COLUMNS = "query,theader,evalue,qstart,qend,tstart,tend,cigar,taln"


def check_mmseqs_is_installed() -> None:
    require("mmseqs", install="'apt install mmseqs2', 'brew install mmseqs2', or from Bioconda")


def index_database(fasta: Path, folder: Path, *, threads: int = 1) -> None:
    """Make a folder that can be searched. Without an index, every search would build three."""
    check_mmseqs_is_installed()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        name = Path(scratch).name
        with (folder / name / "proteins").open("w", encoding="utf-8") as proteins:
            for record in stream_proteins(fasta, strict=False):
                proteins.write(f">{record.id}\n{record.sequence}\n")
        _mmseqs("createdb", f"{name}/proteins", "db", "--dbtype", 1, folder=folder)
        _mmseqs("createindex", "db", name, *_limits(threads), folder=folder)


def search(queries: list[str], database: Path, *, threads: int = 1) -> list[Alignment]:
    """Each standardized query with its homologs in an indexed database, by three rounds."""
    hits: list[list[tuple[float, Homolog]]] = [[] for _ in queries]
    fasta = "".join(f">{n}\n{query}\n" for n, query in enumerate(queries) if query.strip("X"))
    for line in _hit_lines(fasta, database, threads) if fasta else []:
        number, name, evalue, first, last, start, end, cigar, target = line.split("\t")
        after = len(queries[int(number)]) - int(last)
        row = "-" * (int(first) - 1) + _a3m_row(cigar, target) + "-" * after
        hits[int(number)].append((float(evalue), Homolog(f"{name.strip()}/{start}-{end}", row)))
    return [
        Alignment(query, tuple(distinct(homolog for _, homolog in sorted(found))))
        for query, found in zip(queries, hits, strict=True)
    ]


def _hit_lines(fasta: str, database: Path, threads: int) -> list[str]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "database").symlink_to(database.absolute())
        (folder / "fasta").write_text(fasta)
        _mmseqs("createdb", "fasta", "queries", "--dbtype", 1, folder=folder)
        files = ["queries", "database/db", "found"]
        mapped = ["--db-load-mode", 2]  # the index is read in place
        _mmseqs("search", *files, "tmp", "-a", *_SEARCH, *mapped, *_limits(threads), folder=folder)
        options = ["--format-output", _COLUMNS, *mapped, "--threads", threads]
        _mmseqs("convertalis", *files, "hits", *options, folder=folder)
        return (folder / "hits").read_text(encoding="utf-8").splitlines()


def _a3m_row(cigar: str, target: str) -> str:
    """The aligned target, with lower case where the query has a gap."""
    parts, at = [], 0
    for length, step in re.findall(r"(\d+)([MID])", cigar):
        part, at = target[at : at + int(length)], at + int(length)
        parts.append(part.lower() if step == "D" else part)
    return "".join(parts)


def _limits(threads: int) -> list[object]:
    return ["--threads", threads, "--max-seq-len", MAX_LENGTH + 1]


def _mmseqs(*arguments: object, folder: Path) -> None:
    run("mmseqs", *arguments, "-v", 1, folder=folder)
