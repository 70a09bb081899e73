"""ln(1 + the sum of the weights of all local alignments), for many pairs of chains.

Each pair is tried in single precision, then in double, and then in unbounded numbers. Of its two
chains, the earlier in `shortest_first` order is always the query. So a value is exactly symmetric,
and does not depend on the other chains.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from scopbench.alignment.chains import Chains, Scoring
from scopbench.alignment.in_lanes import fill_sums
from scopbench.alignment.unbounded import log_sum
from scopbench.alphabet import shortest_first
from scopbench.jit import over_ranges
from scopbench.lanes import width

# From distinct sequences to their chains.
type ChainsOf = Callable[[list[str]], Chains]
type _Indices = NDArray[np.int64]

# Each with the largest sum that it is trusted with. That is short of overflow, so that no weight
# that has underflowed could have mattered either.
_PRECISIONS: dict[type[np.floating], float] = {np.float32: 1e30, np.float64: 1e290}


def log_sums(
    X: list[str], Y: list[str], chains_of: ChainsOf, scoring: Scoring
) -> NDArray[np.float64]:
    """A row for each of X and a column for each of Y. The cost is O(length x length) a pair."""
    ordered = shortest_first([*X, *Y])
    (xs, rows), (ys, columns) = (np.unique(_ranks(Z, ordered), return_inverse=True) for Z in (X, Y))
    aligner = _Aligner(chains_of(ordered), scoring)
    sums = aligner.triangle(xs, ys)
    other_way = sums if np.array_equal(xs, ys) else aligner.triangle(ys, xs)
    return np.maximum(sums, other_way.T)[np.ix_(rows, columns)]


def log_self_sums(X: list[str], chains_of: ChainsOf, scoring: Scoring) -> NDArray[np.float64]:
    """The diagonal of `log_sums`."""
    ordered = shortest_first(X)
    return _Aligner(chains_of(ordered), scoring).diagonal()[_ranks(X, ordered)]


def log_sums_across(chains: Chains, count: int, scoring: Scoring) -> NDArray[np.float64]:
    """A row for each of the first `count` chains, and a column for each of the others."""
    numbers, order = np.arange(len(chains.offsets) - 1), np.argsort(np.diff(chains.offsets)[count:])
    sums = _Aligner(chains, scoring).triangle(numbers[:count], count + order)
    return sums[:, np.argsort(order)]


def _ranks(sequences: list[str], ordered: list[str]) -> _Indices:
    rank = {sequence: number for number, sequence in enumerate(ordered)}
    return np.array([rank[sequence] for sequence in sequences], np.int64)


class _Aligner:
    def __init__(self, chains: Chains, scoring: Scoring) -> None:
        self._chains, self._pairs = chains, scoring.pairs
        self._log_gaps = np.array([scoring.log_open, scoring.log_extend], np.float64)

    def triangle(self, queries: _Indices, partners: _Indices) -> NDArray[np.float64]:
        """The values where the query is no later than the partner, and 0 elsewhere."""
        out, lanes = np.zeros((len(queries), len(partners))), width(np.float32)

        def fill(start: int, stop: int) -> None:
            for first in range(start * lanes, stop * lanes, lanes):
                some = partners[first : first + lanes]
                wanted = queries[:, None] <= some
                out[:, first : first + lanes] = self._block(queries, some, wanted)

        over_ranges(fill, -(-len(partners) // lanes))
        return out

    def diagonal(self) -> NDArray[np.float64]:
        chains = np.arange(len(self._chains.offsets) - 1)[:, None]
        out = np.empty(len(chains))

        def fill(start: int, stop: int) -> None:
            out[start:stop] = [
                self._block(n, n, np.array([[True]])).item() for n in chains[start:stop]
            ]

        over_ranges(fill, len(chains))
        return out

    def _block(
        self, queries: _Indices, partners: _Indices, wanted: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        out, pending = np.zeros(wanted.shape), wanted.copy()
        for kind, most in _PRECISIONS.items():
            lanes, gaps = width(kind), np.exp(self._log_gaps).astype(kind)
            for first in range(0, len(partners), lanes):
                columns = slice(first, first + lanes)
                if len(rows := np.flatnonzero(pending[:, columns].any(axis=1))):
                    some, sums = partners[columns], np.zeros((len(rows), lanes))
                    fill_sums(self._chains, queries[rows], some, self._pairs, gaps, sums)
                    sums = sums[:, : len(some)]
                    done = pending[rows, columns] & (sums < most)
                    out[rows, columns] += np.log1p(np.where(done, sums, 0))
                    pending[rows, columns] &= ~done
        for row, column in np.argwhere(pending):
            pair = queries[row], partners[column]
            out[row, column] = log_sum(self._chains, *pair, self._pairs, self._log_gaps)
        return out
