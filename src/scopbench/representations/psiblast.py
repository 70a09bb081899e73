"""PSI-BLAST scores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scopbench.psiblast import check_psiblast_is_installed, psiblast_evalues
from scopbench.representations.blast import BlastScores
from scopbench.representations.homologs import HomologSearch


@dataclass(frozen=True)
class PsiBlastScores(BlastScores):
    """-ln E of a search with the profile of each query and its homologs."""

    name = "psiblast"

    search: HomologSearch

    def __post_init__(self) -> None:
        check_psiblast_is_installed()

    def _evalues(self, queries: list[str], subjects: list[str]) -> NDArray[np.float64]:
        return psiblast_evalues(
            self.search.align(queries),
            subjects,
            cutoff=self.cutoff,
            database_size=self.database_size,
        )
