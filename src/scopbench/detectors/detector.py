"""A method that is trained on one group of sequences, with what it needs to be put to use."""

from collections.abc import Iterable, Sequence
from itertools import compress
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from scopbench.alphabet import PROTEIN
from scopbench.datasets.splits import shuffled
from scopbench.detectors.calibration import Calibration, p_values
from scopbench.detectors.null import held_out_scores
from scopbench.errors import InputError, listing
from scopbench.hmm.build import build_hmms, choose_guides, usable
from scopbench.methods.base import Method, two_classes
from scopbench.methods.named import method_named
from scopbench.registry import DATABASE_SIZE, DEFAULT_METHOD
from scopbench.representations.in_memory import MemoryStore
from scopbench.representations.store import Store
from scopbench.settings import check_positive

_LONGEST = 0.995  # the quantile of the negatives' lengths past which they say too little
_EXAMPLES, _WINDOWS = 32, 200  # the positives that are kept, of proteins and of DNA


class Detector(ClassifierMixin, BaseEstimator):
    """`method` is a method of the benchmark, or the name of one. Its scores are left as they are.

    Labels are 1 and 0. Training runs the method up to six times: once for the model, and then for
    the E-values.
    """

    def __init__(self, method: Method | str = DEFAULT_METHOD, *, name: str = "model") -> None:
        self.method = method
        self.name = name

    def fit(
        self,
        X: Iterable[str],
        y: ArrayLike,
        groups: Sequence[str] | None = None,
        *,
        store: Store | None = None,
    ) -> Self:
        """`groups` says which negatives are related, as by their folds. Else their k-mers do.

        Detectors that are trained on much the same sequences can share a `MemoryStore`.
        """
        method = clone(method_named(self.method) if isinstance(self.method, str) else self.method)
        known_lengths, sequences = method.alphabet.known_lengths, method.alphabet.standardized(X)
        positive, classes = two_classes(sequences, y)
        if not all(isinstance(label, Real) for label in classes.tolist()):
            raise InputError(f"the labels must be 1 and 0, or True and False: {listing(classes)}")
        check_consistent_length(sequences, groups)
        positives, negatives = (list(compress(sequences, x)) for x in (positive, ~positive))
        if np.count_nonzero(known_lengths(set(negatives))) < 2:
            raise InputError("E-values need at least 2 distinct negatives, and better thousands")
        if not known_lengths(positives).any():
            raise InputError("every positive is masked from end to end")
        store = store or MemoryStore(sequences)
        self.method_: Method = method.use_store(store).fit(sequences, y).use_store(None)

        related = None if groups is None else list(map(str, compress(groups, ~positive)))
        unrelated, scores = held_out_scores(method, positives, negatives, related, store)
        lengths = known_lengths(unrelated)
        calibration = Calibration.of(scores[lengths > 0], lengths[lengths > 0])
        longest = np.quantile(known_lengths(negatives), _LONGEST, method="higher")
        self.calibration_ = calibration.widened_past(max(longest, 1))

        if method.alphabet is PROTEIN:
            self.locators_ = build_hmms(positives)
            self.examples_ = choose_guides(usable(positives), _EXAMPLES)
        else:
            self.locators_, self.examples_ = [], shuffled(set(positives), "")[:_WINDOWS]
        self.trained_on_ = {"positives": len(positives), "negatives": len(negatives)}
        self.classes_ = classes
        return self

    def decision_function(self, X: Iterable[str]) -> NDArray[np.float64]:
        check_is_fitted(self, "classes_")
        return self.method_.decision_function(X)

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        """The positive label where P is at most 0.001. A remote homolog often scores below 0."""
        likely = self.evalues(X, database_size=1000) <= 1
        return self.classes_[likely.astype(np.intp)]

    def evalues(
        self, X: Iterable[str], database_size: float = DATABASE_SIZE
    ) -> NDArray[np.float64]:
        """How many of `database_size` unrelated sequences are expected to do as well as each."""
        check_positive("database_size", database_size)
        check_is_fitted(self, "classes_")
        sequences = self.method_.alphabet.standardized(X)
        scores = self.decision_function(sequences)[:, None]
        return (
            database_size
            * p_values([self.calibration_], scores, sequences, self.method_.alphabet)[:, 0]
        )
