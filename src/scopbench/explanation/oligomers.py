"""The importance of each k-mer to a score that sums weights over all windows."""

import numpy as np
from numpy.typing import NDArray


def kmer_importances(
    weights: NDArray[np.floating], background: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Q(z) = E[sum | z at some inner position] - E[sum] (Sonnenburg et al. 2008).

    `weights` has an axis for each position of a k-mer, and so has the result. A k-mer also fixes
    part of each window that overlaps it, which is why Q is not its weight.
    """
    k, mean = weights.ndim, weights.astype(np.float64)
    importances = mean.copy()
    prefix, suffix = mean, mean
    for hidden in range(1, k):
        prefix, suffix = prefix @ background, np.tensordot(background, suffix, 1)
        importances += prefix  # of a window that starts within z
        importances += suffix.reshape(suffix.shape + (1,) * hidden)
    return np.asarray(importances - (2 * k - 1) * (prefix @ background))
