"""The feature importance ranking measure (Zien, Kramer, Sonnenburg & Ratsch 2009).

A feature's importance is the standard deviation of E[score | feature]. It counts what the feature
says of the score through the others too, and does not depend on the feature's unit.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import rankdata
from sklearn.utils import check_array
from sklearn.utils.validation import check_consistent_length

from scopbench.errors import InputError
from scopbench.settings import check_whole


def firm(
    estimator: Any, X: Any, features: ArrayLike | None = None, *, bins: int | None = None
) -> NDArray[np.float64]:
    """The importance of each column of `features`, by default X, to a fitted estimator on X.

    X may be anything that the estimator takes, such as sequences. The score is its
    `decision_function`, or else its last class's probability, or else its prediction. A feature
    with few values is conditioned on exactly. Others are cut at their quantiles, into by default
    as many `bins` as the cube root of the number of rows.
    """
    scores = _scores(estimator, X)
    columns = check_array(X if features is None else features, accept_sparse="csc", dtype=float)
    check_consistent_length(scores, columns)
    bins = max(round(len(scores) ** (1 / 3)), 2) if bins is None else bins
    check_whole("bins", bins, least=2)
    importances, centred = np.empty(columns.shape[1]), scores - scores.mean()
    for number in range(len(importances)):
        column = columns[:, number]
        values = column if isinstance(column, np.ndarray) else column.toarray().ravel()
        distinct, groups = np.unique(values, return_inverse=True)
        if len(distinct) > bins:
            groups = ((rankdata(values) - 0.5) * bins / len(values)).astype(np.intp)
        sums, sizes = np.bincount(groups, centred), np.bincount(groups)
        importances[number] = np.sqrt((sums**2 / sizes.clip(min=1)).sum() / len(scores))
    return importances


def linear_firm(weights: ArrayLike, covariance: ArrayLike) -> NDArray[np.float64]:
    """For the score w'x, (C w)_j / sqrt(C_jj). Its sign is that of the feature's effect.

    This is exact where the features are Gaussian with the covariance C, or binary.
    """
    matrix = np.atleast_2d(np.asarray(covariance, np.float64))
    deviations, products = np.sqrt(matrix.diagonal()), matrix @ np.ravel(weights)
    return np.asarray(np.divide(products, deviations, np.zeros(len(matrix)), where=deviations > 0))


def _scores(estimator: Any, X: Any) -> NDArray[np.float64]:
    if len(getattr(estimator, "classes_", ())) > 2:
        raise InputError("FIRM needs one score: explain each class against the rest")
    if hasattr(estimator, "decision_function"):
        scores = estimator.decision_function(X)
    elif hasattr(estimator, "predict_proba"):
        scores = estimator.predict_proba(X)[:, -1]
    else:
        scores = estimator.predict(X)
    return np.asarray(scores, np.float64).ravel()
