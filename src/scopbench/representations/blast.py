"""BLAST scores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scopbench.blast import blast_evalues, check_blast_is_installed
from scopbench.representations.pairwise import Pairwise, Rows

# BLAST reports 0 below 1e-180, at the subjects' own size. This is clear of that at any size.
_SMALLEST_EVALUE = 1e-170


@dataclass(frozen=True)
class BlastScores(Pairwise):
    """-ln E. A pair with no hit scores as if E were 10 times the cut-off."""

    name = "blast"
    is_search = True
    batch_size = 16

    cutoff: float
    database_size: int

    def __post_init__(self) -> None:
        check_blast_is_installed()

    def tile_count(self, shards: int) -> int:
        return 4 * shards

    def against(self, references: list[str]) -> Rows:
        return lambda queries: self.scores(self._evalues(queries, references))

    def scores(self, evalues: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(-np.log(evalues.clip(_SMALLEST_EVALUE, 10 * self.cutoff)))

    def _evalues(self, queries: list[str], subjects: list[str]) -> NDArray[np.float64]:
        return blast_evalues(
            queries, subjects, cutoff=self.cutoff, database_size=self.database_size
        )
