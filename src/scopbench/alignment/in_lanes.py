"""The sum over local alignments in floating point, with one partner to each lane of a vector.

With w the weight of a pair, and o and e those of opening and extending a gap:

    M(i, j) = w(i, j) (1 + T(i - 1, j - 1))      alignments that end in the pair i, j
    X(i, j) = M(i - 1, j) + e X(i - 1, j)        times o: those that then skip down to i
    S(i, j) = M(i, j) + o X(i, j)
    Y(i, j) = S(i, j - 1) + e Y(i, j - 1)        times o: those that then skip across to j
    T(i, j) = S(i, j) + o Y(i, j)

The result is the sum of M. Skipping down comes before skipping across, so that each set of pairs
counts once. No lane affects another.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scopbench.alignment.chains import CONTEXT_SIZE, Chains, fill_weighted
from scopbench.jit import compiled, inlined
from scopbench.lanes import fma, load, splat, store

type _Floats = NDArray[np.floating]
_COLUMNS = 4
_FEW_VECTORS = 32  # up to which their weights are worked out once, and not at each position


@compiled
def fill_sums(
    chains: Chains,
    queries: NDArray[np.int64],
    in_lanes: NDArray[np.int64],
    pairs: NDArray[np.float64],
    gaps: _Floats,
    out: NDArray[np.float64],
) -> None:
    """Add to `out` the sums of some chains (rows) with others (a column for each lane).

    `gaps` holds o and e, and its type decides the precision.
    """
    lanes, length = out.shape[1], 0
    for chain in in_lanes:
        length = max(length, chains.offsets[chain + 1] - chains.offsets[chain])
    length += -length % _COLUMNS
    partners = np.zeros((length, len(pairs), lanes), gaps.dtype)
    contexts = np.zeros((length, CONTEXT_SIZE, lanes), gaps.dtype)
    _interleave(chains, in_lanes, partners, contexts)

    used = _vectors_used(chains, queries)
    tabled = used <= _FEW_VECTORS
    blank = used if tabled else 2  # a row of zeros, to follow an odd last one
    weights = np.zeros((blank + 1, length, lanes), gaps.dtype)
    for row in range(blank if tabled else 0):
        vector = chains.vectors[row]
        _weigh(vector, vector, pairs, partners, weights[row], weights[row])

    state, sums = np.empty((length, 2, lanes), gaps.dtype), np.empty(lanes, gaps.dtype)
    own = np.zeros((2, CONTEXT_SIZE), gaps.dtype)  # the contexts of the two rows
    for number, query in enumerate(queries):
        state.fill(0)
        stop = chains.offsets[query + 1]
        for position in range(chains.offsets[query], stop, 2):
            following = min(position + 1, stop - 1)
            upper, lower = chains.rows[position], chains.rows[following]
            if not tabled:
                u, v = chains.vectors[upper], chains.vectors[lower]
                _weigh(u, v, pairs, partners, weights[0], weights[1])
                upper, lower = 0, 1
            lower = lower if position + 1 < stop else blank
            if len(chains.contexts):
                for n in range(CONTEXT_SIZE):
                    own[0, n], own[1, n] = (
                        chains.contexts[position, n],
                        chains.contexts[following, n],
                    )
                store(sums, 0, _two_rows(weights, upper, lower, state, gaps, own, contexts, True))
            else:
                store(sums, 0, _two_rows(weights, upper, lower, state, gaps, own, contexts, False))
            for lane in range(lanes):
                out[number, lane] += sums[lane]


@inlined
def _vectors_used(chains: Chains, queries: NDArray[np.int64]) -> int:
    """How many of the first vectors the queries are made of. Their partners may have others."""
    used = 0
    for query in queries:
        for row in chains.rows[chains.offsets[query] : chains.offsets[query + 1]]:
            used = max(used, row + 1)
    return used


@inlined
def _interleave(
    chains: Chains, which: NDArray[np.int64], vectors: _Floats, contexts: _Floats
) -> None:
    for lane, chain in enumerate(which):
        start = chains.offsets[chain]
        for position, row in enumerate(chains.rows[start : chains.offsets[chain + 1]]):
            for component in range(vectors.shape[1]):
                vectors[position, component, lane] = chains.vectors[row, component]
            for component in range(CONTEXT_SIZE if len(chains.contexts) else 0):
                contexts[position, component, lane] = chains.contexts[start + position, component]


@inlined
def _context(own: _Floats, row: int) -> Any:
    return splat(own[row, 0]), splat(own[row, 1]), splat(own[row, 2])


@inlined
def _factor(context: Any, partners: _Floats, column: int) -> Any:
    """The dot product of a position's context with those of the partners in a column."""
    lanes = partners.shape[2]
    at = column * CONTEXT_SIZE * lanes
    factor = fma(context[1], load(partners, at + lanes), context[0] * load(partners, at))
    return fma(context[2], load(partners, at + 2 * lanes), factor)


@inlined
def _two_rows(
    weights: _Floats,
    upper: int,
    lower: int,
    state: _Floats,
    gaps: _Floats,
    own: _Floats,
    contexts: _Floats,
    in_context: bool,
) -> Any:
    """The sum of M over two rows. Two at once, since a cell must wait for the one to its left.

    `state` holds the T of the row above, and the X of the row to come.
    """
    length, _, lanes = state.shape
    opening, extending, zero = splat(gaps[0]), splat(gaps[1]), splat(gaps.dtype.type(0))
    upper_sum = upper_diagonal = upper_across = lower_sum = lower_diagonal = lower_across = zero
    upper_context, lower_context = _context(own, 0), _context(own, 1)
    for column in range(length):
        at = 2 * column * lanes
        down = load(state, at + lanes)

        upper_weight = load(weights, (upper * length + column) * lanes)
        lower_weight = load(weights, (lower * length + column) * lanes)
        if in_context:
            upper_weight = upper_weight * _factor(upper_context, contexts, column)
            lower_weight = lower_weight * _factor(lower_context, contexts, column)

        paired = fma(upper_weight, upper_diagonal, upper_weight)
        upper_diagonal, upper_sum = load(state, at), upper_sum + paired
        so_far, down = fma(opening, down, paired), fma(extending, down, paired)
        through = fma(opening, upper_across, so_far)
        upper_across = fma(extending, upper_across, so_far)

        paired = fma(lower_weight, lower_diagonal, lower_weight)
        lower_diagonal, lower_sum = through, lower_sum + paired
        so_far, down = fma(opening, down, paired), fma(extending, down, paired)
        store(state, at, fma(opening, lower_across, so_far))
        lower_across = fma(extending, lower_across, so_far)
        store(state, at + lanes, down)
    return upper_sum + lower_sum


@compiled
def _weigh(
    first: NDArray[np.float64],
    second: NDArray[np.float64],
    pairs: NDArray[np.float64],
    partners: _Floats,
    first_out: _Floats,
    second_out: _Floats,
) -> None:
    """The weights of two vectors with each position of the partners, `_COLUMNS` at a time."""
    length, components, lanes = partners.shape
    weighted, step = np.empty((2, components), partners.dtype), components * lanes
    fill_weighted(first, pairs, weighted[0])
    fill_weighted(second, pairs, weighted[1])
    for column in range(0, length, _COLUMNS):
        a = b = c = d = e = f = g = h = splat(partners.dtype.type(0))
        for component in range(components):
            u, v = splat(weighted[0, component]), splat(weighted[1, component])
            at = column * step + component * lanes
            w, x = load(partners, at), load(partners, at + step)
            y, z = load(partners, at + 2 * step), load(partners, at + 3 * step)
            a, b, c, d = fma(u, w, a), fma(u, x, b), fma(u, y, c), fma(u, z, d)
            e, f, g, h = fma(v, w, e), fma(v, x, f), fma(v, y, g), fma(v, z, h)
        for offset, (upper, lower) in enumerate(((a, e), (b, f), (c, g), (d, h))):
            store(first_out, (column + offset) * lanes, upper)
            store(second_out, (column + offset) * lanes, lower)
