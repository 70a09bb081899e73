"""Normalising a kernel."""

import numpy as np
from numpy.typing import NDArray

from scopbench.jit import compiled


@compiled
def to_cosines(
    kernel: NDArray[np.float64], row_norms: NDArray[np.float64], column_norms: NDArray[np.float64]
) -> None:
    """Divide each K(x, y) by sqrt(K(x, x) K(y, y)), in place. Where that is 0, so is the result."""
    for row in range(len(row_norms)):
        for column in range(len(column_norms)):
            scale = np.sqrt(row_norms[row] * column_norms[column])
            kernel[row, column] = min(kernel[row, column] / scale, 1.0) if scale else 0
