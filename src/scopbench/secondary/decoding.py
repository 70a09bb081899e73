"""Forward-backward and Viterbi, for any of the HMMs.

`odds` has a row for each residue and a column for each state. Chains lie end to end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scopbench.jit import compiled, inlined
from scopbench.secondary.states import CLASSES, HMM

type _Odds = NDArray[np.float32]
type _Floats = NDArray[np.float64]
_CLASSES = len(CLASSES)
_EXTREME = 40.0  # of a score, so that no odds overflow and no chain becomes impossible


class Decoded(NamedTuple):
    """A value for each residue."""

    classes: NDArray[np.uint8]
    posteriors: _Floats  # a column for each class
    whole: _Floats  # the probability that all of its segment has that class


def odds_of(scores: NDArray[np.float32]) -> _Odds:
    """From log scores that lie around 0, in place."""
    return np.exp(scores.clip(-_EXTREME, _EXTREME, out=scores), out=scores)


@compiled
def decode(hmm: HMM, odds: _Odds, offsets: NDArray[np.int64], best_path: bool) -> Decoded:
    """Each residue's likeliest class, or else its class on the likeliest path."""
    out = Decoded(
        np.empty(len(odds), np.uint8), np.zeros((len(odds), _CLASSES)), np.empty(len(odds))
    )
    for chain in range(len(offsets) - 1):
        span = slice(offsets[chain], offsets[chain + 1])
        if span.start == span.stop:
            continue
        classes, posteriors = out.classes[span], out.posteriors[span]
        forward, backward, scales = forward_backward(hmm, odds[span])
        for at, row in enumerate(posteriors):
            helix = strand = 0.0
            for state, kind in enumerate(hmm.classes):
                share = forward[at, state] * backward[at, state]
                helix, strand = helix + share * (kind == 0), strand + share * (kind == 1)
            row[0], row[1], row[2] = helix, strand, max(1 - helix - strand, 0)
            classes[at] = row.argmax()
        if best_path:
            classes[:] = hmm.classes[viterbi(hmm, odds[span])]
        _fill_whole(hmm, odds[span], classes, forward, backward, scales, out.whole[span])
    return out


@compiled
def state_posteriors(hmm: HMM, odds: _Odds, offsets: NDArray[np.int64]) -> NDArray[np.float32]:
    out = np.empty_like(odds)
    for chain in range(len(offsets) - 1):
        span = slice(offsets[chain], offsets[chain + 1])
        forward, backward, _ = forward_backward(hmm, odds[span])
        out[span] = forward * backward
    return out


@compiled
def forward_backward(hmm: HMM, odds: _Odds) -> tuple[_Floats, _Floats, _Floats]:
    """Scaled so that forward times backward is the posterior. Each row's factor comes third."""
    forward, backward, scales = np.empty(odds.shape), np.empty(odds.shape), np.empty(len(odds))
    for at in range(len(odds)):
        row, total = forward[at], 0.0
        if at:
            _step(hmm.sources, hmm.arriving, forward[at - 1], row)
        else:
            row[:] = hmm.start
        for state in range(len(row)):
            row[state] *= odds[at, state]
            total += row[state]
        scales[at] = 1 / total
        for state in range(len(row)):
            row[state] *= scales[at]
    backward[-1], ahead = hmm.end / (forward[-1] * hmm.end).sum(), np.empty(odds.shape[1])
    for at in range(len(odds) - 1, 0, -1):
        for state in range(len(ahead)):
            ahead[state] = backward[at, state] * odds[at, state] * scales[at]
        _step(hmm.targets, hmm.leaving, ahead, backward[at - 1])
    return forward, backward, scales


@inlined
def _step(neighbours: NDArray[np.uint32], weights: _Floats, values: _Floats, out: _Floats) -> None:
    for state in range(len(out)):
        out[state] = (
            weights[0, state] * values[neighbours[0, state]]
            + weights[1, state] * values[neighbours[1, state]]
            + weights[2, state] * values[neighbours[2, state]]
        )


@compiled
def _fill_whole(
    hmm: HMM,
    odds: _Odds,
    classes: NDArray[np.uint8],
    forward: _Floats,
    backward: _Floats,
    scales: _Floats,
    out: _Floats,
) -> None:
    """The forward pass is run again through each segment, on the states of its class alone."""
    first, kept, stepped = 0, np.empty(odds.shape[1]), np.empty(odds.shape[1])
    for at, kind in enumerate(classes):
        if at == first:
            for state in range(len(kept)):
                kept[state] = forward[at, state] * (hmm.classes[state] == kind)
        else:
            _step(hmm.sources, hmm.arriving, kept, stepped)
            for state in range(len(kept)):
                kept[state] = (
                    stepped[state] * odds[at, state] * scales[at] * (hmm.classes[state] == kind)
                )
        if at + 1 == len(classes) or classes[at + 1] != kind:
            out[first : at + 1], first = (kept * backward[at]).sum(), at + 1


@compiled
def viterbi(hmm: HMM, odds: _Odds) -> NDArray[np.uint32]:
    """The likeliest path of states."""
    came_from, best = np.empty(odds.shape, np.uint32), hmm.start * odds[0]
    for at in range(1, len(odds)):
        last = best / best.max()
        for state in range(len(best)):
            best[state] = -1
            for neighbour in range(_CLASSES):
                source = hmm.sources[neighbour, state]
                value = hmm.arriving[neighbour, state] * last[source] * odds[at, state]
                if value > best[state]:
                    best[state], came_from[at, state] = value, source
    path = np.full(len(odds), (best * hmm.end).argmax(), np.uint32)
    for at in range(len(odds) - 1, 0, -1):
        path[at - 1] = came_from[at, path[at]]
    return path
