"""The method `esm`."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scopbench.esm import SMALL_MODEL
from scopbench.learners.gaussian_svm import train_standardised_svm
from scopbench.methods.base import Method
from scopbench.representations.base import Representation
from scopbench.representations.embeddings import Embeddings
from scopbench.settings import check_positive


class EmbeddingSVM(Method):
    """An SVM on each sequence's mean embedding by ESM-2 (Lin et al. 2023).

    The embeddings are standardised on the training set, and the kernel is Gaussian, with
    SVM-Fisher's rule for the width. The cost is one pass through the network for each sequence.
    """

    def __init__(self, *, model: str | Path = SMALL_MODEL, C: float = 1.0) -> None:
        self.model = model
        self.C = C

    def representations(self) -> list[Representation]:
        return [Embeddings(self.model)]

    def check_settings(self) -> None:
        check_positive("C", self.C)
        self.representations()

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        self.svm_ = train_standardised_svm(self._embed(sequences), positive, C=self.C)

    def _score(self, sequences: list[str]) -> NDArray[np.float64]:
        return self.svm_(self._embed(sequences))

    def _embed(self, sequences: list[str]) -> NDArray[np.float32]:
        return self._open(Embeddings(self.model)).of(sequences)
