"""The sum over local alignments, in two obvious ways. Both take ln of the pairs' weights."""

from itertools import combinations, pairwise, product

import numpy as np
from scipy.special import logsumexp


def by_enumeration(pairs, log_open, log_extend):
    """Each choice of as many positions from one chain as from the other is one alignment."""
    weights = [0.0]
    for size in range(1, min(pairs.shape) + 1):
        for rows, columns in product(*(combinations(range(n), size) for n in pairs.shape)):
            gaps = [b - a - 1 for side in (rows, columns) for a, b in pairwise(side) if b - a > 1]
            weights.append(
                pairs[rows, columns].sum() + sum(log_open + (n - 1) * log_extend for n in gaps)
            )
    return logsumexp(weights)


def in_log_space(pairs, log_open, log_extend):
    """Saigo's recurrence, a row at a time."""
    paired, down, across = np.full((3, pairs.shape[1] + 1), -np.inf)
    slope, total = log_extend * np.arange(pairs.shape[1] + 1), 0.0
    for row in pairs:
        before = np.logaddexp.reduce([np.zeros_like(paired), paired, down, across])
        down = np.logaddexp(paired + log_open, down + log_extend)
        paired = np.append(-np.inf, row + before[:-1])
        runs = np.logaddexp.accumulate(np.logaddexp(paired, down) - slope) + slope
        across = np.append(-np.inf, runs[:-1] + log_open)
        total = np.logaddexp(total, np.logaddexp.reduce(paired))
    return total
