"""NCBI's `psiblast`, started from an alignment."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scopbench.blast import INSTALL, Hits, Search, best_evalues, make_database, search_database
from scopbench.homologs.alignment import Alignment
from scopbench.programs import require


def psiblast_evalues(
    alignments: Sequence[Alignment], subjects: list[str], *, cutoff: float, database_size: int
) -> NDArray[np.float64]:
    """As `blast_evalues`, for one round with the profile that psiblast makes of each alignment.

    The subjects never enter a profile.
    """

    def find(search: Search) -> Hits:
        make_database(search)
        for row, query in search.queries.items():
            homologs = () if _looks_like_dna(query) else alignments[row].homologs
            texts = [query, *(homolog.columns for homolog in homologs)]
            option = "-in_msa" if len(texts) > 1 else "-query"  # it refuses an alignment of one
            hits = search_database(search, "psiblast", option, records=enumerate(texts))
            yield from ((row, subject, evalue) for _, subject, evalue in hits)

    queries = [alignment.query for alignment in alignments]
    return best_evalues(find, queries, subjects, cutoff, database_size)


def _looks_like_dna(query: str) -> bool:
    """psiblast guesses what an alignment is made of by its first row, and fails if that is DNA."""
    return 4 * sum(map(query.count, "ACGTN")) >= 3 * len(query.replace("X", ""))


def check_psiblast_is_installed() -> None:
    require("psiblast", "makeblastdb", install=INSTALL)
