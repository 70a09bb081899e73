"""The Gaussian kernel on feature vectors."""

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import gen_batches

_ROWS_AT_ONCE = 256


class GaussianKernel:
    """Rows of exp(-|x - y|^2 / 2 width^2) against fixed reference vectors y."""

    def __init__(self, references: NDArray[np.float32]) -> None:
        # Distances are differences of large terms, which single precision would blur.
        self._references = references.astype(np.float64)
        self._norms = np.einsum("ij,ij->i", self._references, self._references)

    def rows(self, queries: NDArray[np.float32], width: float) -> NDArray[np.float64]:
        return np.exp(self._squared_distances(queries) / (-2 * width**2))

    def nearest_negative_width(self, positive: NDArray[np.bool_]) -> float:
        """Jaakkola's width: the median distance from a positive to its nearest negative."""
        positives = np.flatnonzero(positive)
        nearest = [
            self._squared_distances(self._references[positives[batch]])[:, ~positive].min(axis=1)
            for batch in gen_batches(len(positives), _ROWS_AT_ONCE)
        ]
        width = float(np.median(np.sqrt(np.concatenate(nearest))))
        # Where most positives are also negatives, the median is only rounding error.
        scale = float(np.sqrt(self._norms.max()))
        return width if width > 1e-6 * scale else scale or 1.0

    def _squared_distances(self, queries: NDArray[np.floating]) -> NDArray[np.float64]:
        squared = -2 * queries.astype(np.float64) @ self._references.T
        squared += np.einsum("ij,ij->i", queries, queries, dtype=np.float64)[:, None]
        squared += self._norms
        return np.maximum(squared, 0)
