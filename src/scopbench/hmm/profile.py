"""A pyhmmer HMM as the tables that forward-backward runs on.

The model is HMMER's default search profile (Eddy 2008): an alignment enters and leaves at any
match state, and a sequence may hold several. Emissions are odds against the background. Insert
states, flanks and unknown residues emit at the background rate.

States are striped (Farrar 2007): with Q vectors, lane l of vector q holds state l * Q + q. The
neighbour of a state is then in the same lane of the next vector.

Each state is held times its transition to the next match state, and over the probability of
entering there. Those four factors then drop out of every cell, and no posterior changes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyhmmer.plan7 import HMM, Transitions

from scopbench.blosum import background
from scopbench.errors import InputError
from scopbench.lanes import width

LANES = width(np.float32)

# Where each vector stands in one block of `Profile.steps`.
BLOCK = 6 * LANES
LEAVE, MATCH_INSERT, INSERT_INSERT, MATCH_DELETE, DELETE_DELETE, DELETE_RUN = range(0, BLOCK, LANES)

# Longer runs of deletions cannot change a float32 sum, and their subnormal products are slow.
_NEGLIGIBLE = 1e-20
_RAREST = 1e-8  # stands in for a probability of 0 that we divide by


class Profile(NamedTuple):
    odds: NDArray[np.float32]  # residue code, striped state
    steps: NDArray[np.float32]  # vector, kind of step, lane
    leaps: NDArray[np.float32]  # for deleting the whole of 1, 2 and 4 lanes, from each lane up


def match_emissions(hmm: HMM) -> NDArray[np.float64]:
    """e(x|s), with a row for each amino acid and a column for each match state."""
    if not hmm.alphabet.is_amino():
        raise InputError(f"the HMM {hmm.name!r} is not a model of proteins")
    return np.maximum(np.asarray(hmm.match_emissions, np.float64)[1:].T, _RAREST)


def softened(hmm: HMM, sharpness: float) -> HMM:
    """A copy whose match states' odds against the background are raised to a power."""
    copy = hmm.copy()
    if sharpness != 1:
        emissions = match_emissions(hmm).T ** sharpness * background() ** (1 - sharpness)
        np.asarray(copy.match_emissions)[1:] = emissions / emissions.sum(axis=1, keepdims=True)
    return copy


def stripe(values: NDArray[np.float64]) -> NDArray[np.float32]:
    """Turn a last axis of states into axes of vectors and lanes, padded with zeros."""
    padding = [(0, 0)] * (values.ndim - 1) + [(0, -values.shape[-1] % LANES)]
    lanes = np.pad(values, padding).reshape(*values.shape[:-1], LANES, -1)
    return np.ascontiguousarray(lanes.swapaxes(-1, -2), np.float32)


def local_profile(hmm: HMM) -> Profile:
    odds = np.vstack([match_emissions(hmm) / background()[:, None], np.ones(hmm.M)])

    transitions = np.array(hmm.transition_probabilities, np.float64).T
    enter = np.maximum(_entries(transitions), _RAREST**2)
    t = transitions[:, 1:]
    t[:, -1] = 0  # the last node only leaves
    held_match, held_insert, held_delete = (
        np.append(np.maximum(t[kind, :-1], _RAREST) / enter[1:], 1)
        for kind in (Transitions.MM, Transitions.IM, Transitions.DM)
    )
    next_delete = np.append(held_delete[1:], 0)
    odds *= enter * held_match
    steps = [
        _exits(t) / held_match,
        t[Transitions.MI] * held_insert / held_match,
        t[Transitions.II],
        t[Transitions.MD] * next_delete / held_match,
        t[Transitions.DD] * next_delete / held_delete,
    ]
    striped = stripe(np.array(steps))

    runs = np.cumprod(np.vstack([np.ones(LANES), striped[-1]]), axis=0, dtype=np.float64)
    leaps = [runs[-1]]
    for lanes in (1, 2):
        leaps.append(leaps[-1] * np.append(leaps[-1][lanes:], np.zeros(lanes)))
    blocks = np.stack([*striped, _flushed(runs[:-1])], axis=1)
    return Profile(stripe(odds).reshape(len(odds), -1), blocks, _flushed(np.array(leaps)))


def _entries(t: NDArray[np.float64]) -> NDArray[np.float64]:
    """The probability of entering at each match state, in proportion to how often it is used.

    pyhmmer 0.12's `match_occupancy` would give that, but it writes past the end of its result.
    """
    occupancy = [1.0]
    for node in t.T[:-1]:
        matched = node[Transitions.MM] + node[Transitions.MI]
        occupancy.append(occupancy[-1] * matched + (1 - occupancy[-1]) * node[Transitions.DM])
    used = np.array(occupancy[1:])
    return np.asarray(used / (used @ np.arange(len(used), 0, -1)))


def _exits(t: NDArray[np.float64]) -> NDArray[np.float64]:
    """The weight of leaving from each match state, at once or after deletions."""
    from_delete = np.ones(t.shape[1] + 1)
    for state in range(t.shape[1] - 1, -1, -1):
        from_delete[state] += t[Transitions.DD, state] * from_delete[state + 1]
    return np.asarray(1 + t[Transitions.MD] * from_delete[1:])


def _flushed(values: NDArray[np.float64]) -> NDArray[np.float32]:
    return np.where(values < _NEGLIGIBLE, 0, values).astype(np.float32)
