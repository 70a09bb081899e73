"""The importance of each match state to SVM-Fisher."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from scopbench.learners.gaussian_svm import GaussianSVM


def state_importances(
    svm: GaussianSVM, features: NDArray[np.float32], states: int
) -> NDArray[np.float64]:
    """A row for each sequence: its score, less the mean when a state's numbers are a negative's.

    The negatives are the SVM's own. The Gaussian kernel is a product over the states, so the mean
    is exact and needs no further scoring.
    """
    weights, scale = svm.expansion.weights, -2 * svm.width**2
    support, rows = (x.reshape(len(x), states, -1) for x in (svm.support, features))
    whole = cdist(features, svm.support, "sqeuclidean")
    means = np.empty((len(features), states))
    for state in range(states):
        own, replaced = (
            cdist(x[:, state], support[:, state], "sqeuclidean")
            for x in (rows, support[weights < 0])
        )
        means[:, state] = np.exp((whole - own) / scale) @ (
            weights * np.exp(replaced / scale).mean(0)
        )
    return np.asarray((np.exp(whole / scale) @ weights)[:, None] - means)
