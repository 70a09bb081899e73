"""The method `psiblast`."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scopbench.homologs.alignment import distinct
from scopbench.methods.blast import BestBlastHit
from scopbench.methods.homologs import HomologMethod
from scopbench.representations.base import Representation
from scopbench.representations.homologs import HomologSearch
from scopbench.representations.psiblast import PsiBlastScores


class BestPsiBlastHit(HomologMethod, BestBlastHit):
    """The best -ln E of a search with each training positive's profile (Altschul et al. 1997).

    NCBI's psiblast makes the profile from the positive's alignment with its homologs, and
    searches the test sequences once. The rounds against the database are MMseqs2's, as for the
    other methods, and not psiblast's own. The cost is one search for each training positive.
    """

    def __init__(
        self,
        *,
        homologs: str | Path | None = None,
        cutoff: float = 10_000,
        database_size: int = 3_000_000,
    ) -> None:
        super().__init__(cutoff=cutoff, database_size=database_size)
        self.homologs = homologs

    def representation(self) -> PsiBlastScores:
        return PsiBlastScores(float(self.cutoff), self.database_size, HomologSearch(self.homologs))

    def representations(self) -> list[Representation]:
        return [*super().representations(), self.representation()]

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        alignments = self._align(sequences, positive)
        self.homologs_ = distinct(homolog for each in alignments for homolog in each.homologs)
        super()._fit(sequences, positive)
