"""The method `hmm-homologs`."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scopbench.hmm.from_homologs import build_homolog_hmms
from scopbench.methods.hmm import BestHMM
from scopbench.methods.homologs import HomologMethod


class BestHomologHMM(HomologMethod, BestHMM):
    """The best score among HMMs that also learn from homologs (Jaakkola et al. 1999).

    Scores and their cost are those of `BestHMM`. The paper's models were SAM-T98's, one for each
    of a few guides. These are built in the same manner, by MMseqs2 and HMMER.
    """

    def __init__(self, *, homologs: str | Path | None = None, guides: int = 8) -> None:
        super().__init__(guides=guides)
        self.homologs = homologs

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        hmms, homologs = build_homolog_hmms(tuple(self._align(sequences, positive)), self.guides)
        self.hmms_, self.homologs_ = list(hmms), list(homologs)
