"""The recurrence of `in_lanes` for one pair, in numbers that cannot overflow.

One scale for a whole row would not do: it can lose an alignment that starts beside a far better
one and overtakes it later, as in two long proteins whose domains are swapped.
"""

import math

import numpy as np
from numpy.typing import NDArray

from scopbench.alignment.chains import CONTEXT_SIZE, Chains, fill_weighted
from scopbench.jit import compiled, inlined

type _Wide = tuple[float, float]  # (m, p) stands for m * _BASE ** p, with 1 <= m < _BASE
_BASE = 2.0**256
_LOG_BASE = math.log(_BASE)
_ZERO, _ONE = (0.0, -math.inf), (1.0, 0.0)


@compiled
def log_sum(
    chains: Chains,
    query: int,
    partner: int,
    pairs: NDArray[np.float64],
    log_gaps: NDArray[np.float64],
) -> float:
    """ln(1 + the sum), for two of the chains. `log_gaps` holds ln o and ln e."""
    columns = chains.rows[chains.offsets[partner] : chains.offsets[partner + 1]]
    least, most = columns.min(), columns.max()  # a sequence has few vectors, and a profile a run
    weighted, weights = np.empty(len(pairs)), [_ZERO] * (most - least + 1)
    opening, extending = _from_log(log_gaps[0]), _from_log(log_gaps[1])
    above, down = [_ZERO] * len(columns), [_ZERO] * len(columns)
    total = _ONE
    for position in range(chains.offsets[query], chains.offsets[query + 1]):
        fill_weighted(chains.vectors[chains.rows[position]], pairs, weighted)
        for kind in range(len(weights)):
            weight = 0.0
            for component, value in enumerate(weighted):
                weight += value * chains.vectors[least + kind, component]
            weights[kind] = _wide(weight, 0.0)
        diagonal = across = _ZERO
        for column, kind in enumerate(columns):
            paired = _times(weights[kind - least], _plus(_ONE, diagonal))
            if len(chains.contexts):
                factor = _dot(chains.contexts, position, chains.offsets[partner] + column)
                paired = _wide(paired[0] * factor, paired[1])
            diagonal, total = above[column], _plus(total, paired)
            so_far = _plus(paired, _times(opening, down[column]))
            down[column] = _plus(paired, _times(extending, down[column]))
            above[column] = _plus(so_far, _times(opening, across))
            across = _plus(so_far, _times(extending, across))
    return math.log(total[0]) + total[1] * _LOG_BASE


@inlined
def _dot(contexts: NDArray[np.float64], first: int, second: int) -> float:
    total = 0.0
    for component in range(CONTEXT_SIZE):
        total += contexts[first, component] * contexts[second, component]
    return total


@compiled
def _wide(mantissa: float, power: float) -> _Wide:
    while mantissa >= _BASE:
        mantissa, power = mantissa / _BASE, power + 1
    while 0 < mantissa < 1:
        mantissa, power = mantissa * _BASE, power - 1
    return (mantissa, power) if mantissa else _ZERO


@compiled
def _from_log(logarithm: float) -> _Wide:
    return _wide(math.exp(logarithm % _LOG_BASE), logarithm // _LOG_BASE)


@compiled
def _times(a: _Wide, b: _Wide) -> _Wide:
    return _carried(a[0] * b[0], a[1] + b[1])


@compiled
def _plus(a: _Wide, b: _Wide) -> _Wide:
    if a[1] < b[1]:
        a, b = b, a
    share = 1 if a[1] == b[1] else 1 / _BASE if a[1] == b[1] + 1 else 0
    return _carried(a[0] + share * b[0], a[1])


@compiled
def _carried(mantissa: float, power: float) -> _Wide:
    return (mantissa, power) if mantissa < _BASE else (mantissa / _BASE, power + 1)
