"""The method `mismatch-homologs`."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scopbench.methods.homologs import AddedHomologsMethod, with_added
from scopbench.methods.mismatch import MismatchSVM


class HomologMismatchSVM(AddedHomologsMethod, MismatchSVM):
    """The mismatch SVM, with homologs among its training positives (Leslie et al. 2002).

    Each task has its own homologs, so the kernel is computed for each, row by row. The paper's
    homologs were Jaakkola's, found by SAM-T98.
    """

    def __init__(
        self,
        *,
        homologs: str | Path | None = None,
        added: int = 1000,
        k: int = 5,
        m: int = 1,
        C: float = 1.0,
    ) -> None:
        super().__init__(k=k, m=m, C=C)
        self.homologs = homologs
        self.added = added

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        self.homologs_ = self._thin(self._align(sequences, positive))
        super()._fit(*with_added(self.homologs_, sequences, positive))
