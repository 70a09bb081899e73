"""The method `pairwise`."""

import numpy as np
from numpy.typing import NDArray

from scopbench.learners.gaussian_svm import GaussianSVM, train_gaussian_svm
from scopbench.methods.base import PairwiseMethod, State
from scopbench.representations.smith_waterman import SmithWatermanScores
from scopbench.settings import check_positive

_LAMBDA, _K = 0.267, 0.041  # as blastp reports them for BLOSUM62 and these gap costs
_ROWS_AT_ONCE = 1024


class PairwiseSVM(PairwiseMethod):
    """SVM-pairwise (Liao & Noble 2003): a sequence is its likeness to each training sequence.

    Each likeness is -ln P of the Smith-Waterman score. The vectors are scaled to length 1, and the
    SVM is Gaussian, with SVM-Fisher's rule for the width. P comes from the Karlin-Altschul formula,
    and is not fitted to each sequence. A sequence costs one alignment with each training sequence.
    """

    def __init__(self, *, C: float = 100.0) -> None:
        self.C = C

    def representation(self) -> SmithWatermanScores:
        return SmithWatermanScores()

    def check_settings(self) -> None:
        check_positive("C", self.C)

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        self.support_ = sequences
        self.svm_ = train_gaussian_svm(self._features(sequences), positive, C=self.C)

    def _score(self, sequences: list[str]) -> NDArray[np.float64]:
        return self.svm_(self._features(sequences))

    def state(self) -> State:
        return super().state() | self.svm_.state()

    def restore(self, state: State) -> None:
        super().restore(state)
        self.svm_ = GaussianSVM.from_state(state, len(self.support_))

    def _features(self, sequences: list[str]) -> NDArray[np.float32]:
        features = np.empty((len(sequences), len(self.support_)), np.float32)
        scores = self._open(self.representation())
        for start in range(0, len(sequences), _ROWS_AT_ONCE):
            some = sequences[start : start + _ROWS_AT_ONCE]
            cells = np.outer([len(x) or 1 for x in some], [len(x) or 1 for x in self.support_])
            log_evalues = np.log(_K * cells) - _LAMBDA * scores.between(some, self.support_)
            surprises = _minus_log_p(log_evalues)
            norms = np.linalg.norm(surprises, axis=1, keepdims=True)
            features[start : start + len(some)] = surprises / np.where(norms > 0, norms, 1)
        return features


def _minus_log_p(log_evalues: NDArray[np.float64]) -> NDArray[np.float64]:
    """P = 1 - exp(-E), which is E itself where E is tiny."""
    clipped = log_evalues.clip(min=-40)
    return np.asarray(clipped - log_evalues - np.log(-np.expm1(-np.exp(clipped))))
