"""How likely each pair of positions is to be aligned."""

import math

import numpy as np
from numpy.typing import NDArray

from scopbench.jit import compiled

_LARGE = 1e100
_LARGEST_LOG = 700


@compiled
def pair_posteriors(
    weights: NDArray[np.float64], log_open: float, log_extend: float
) -> NDArray[np.float64]:
    """For each pair, the share of the weight of all local alignments that holds it.

    A row's values share a scale. So of two alignments that exclude each other and each weigh over
    10^300, either may be lost, and then its pairs get 0.
    """
    gaps = math.exp(log_open), math.exp(log_extend)
    ending, scales, total = _ending_in(weights, *gaps)
    starting, other_scales, other_total = _ending_in(weights[::-1, ::-1].copy(), *gaps)
    rows, columns = weights.shape
    for row in range(rows):
        unit = scales[row] + other_scales[rows - 1 - row] - max(total, other_total)
        # In two halves, since the whole can leave the range of floats where the product does not.
        half = math.exp(min(unit / 2, _LARGEST_LOG))
        for column in range(columns):
            before, after = ending[row, column], starting[rows - 1 - row, columns - 1 - column]
            both = (before * half) * (after * half) if before and after else 0
            ending[row, column] = min(both / weights[row, column], 1.0) if both else 0
    return ending


@compiled
def _ending_in(
    weights: NDArray[np.float64], opening: float, extending: float
) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
    """The M of `in_lanes`, the logarithm of each row's unit, and ln(1 + the sum of M)."""
    rows, columns = weights.shape
    paired, scales = np.empty((rows, columns)), np.empty(rows)
    through, down = np.zeros(columns + 1), np.zeros(columns)
    one, total, scale = 1.0, 1.0, 0.0
    for row in range(rows):
        for column in range(columns):
            paired[row, column] = weights[row, column] * (one + through[column])
        across = 0.0
        for column in range(columns):
            value = paired[row, column]
            so_far = value + opening * down[column]
            down[column] = value + extending * down[column]
            through[column + 1] = so_far + opening * across
            across, total = so_far + extending * across, total + value
        scales[row] = scale
        if total > _LARGE:
            through /= total
            down /= total
            one, total, scale = one / total, 1.0, scale + math.log(total)
    return paired, scales, scale + math.log(total)
