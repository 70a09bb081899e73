"""The forward and backward algorithms on a striped profile, in probability space.

Single precision is enough at any length. A sequence may leave the model and enter it again
anywhere, so no cell that matters falls far below the best of its row, and one scale serves a row.

Deletions chain the states of a row together. Each lane follows its own part of the chain, and
what crosses from lane to lane is found in three doubling steps.
"""

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import UNKNOWN, Encoded
from scopbench.hmm.profile import (
    BLOCK,
    DELETE_DELETE,
    DELETE_RUN,
    INSERT_INSERT,
    LANES,
    LEAVE,
    MATCH_DELETE,
    MATCH_INSERT,
    Profile,
)
from scopbench.jit import compiled, inlined
from scopbench.lanes import fma, load, shift, splat, store, total

_RESCALE_ABOVE = 1e4


@compiled
def fill_log_odds(
    profile: Profile, sequences: Encoded, out: NDArray[np.float64], start: int, stop: int
) -> None:
    """ln P(sequence | model) - ln P(sequence | background), for a range of the sequences."""
    last_row = np.empty((1, profile.odds.shape[1]), np.float32)
    for index in range(start, stop):
        codes = sequences.codes[sequences.offsets[index] : sequences.offsets[index + 1]]
        length, scales = len(codes), np.empty(len(codes))
        aligned = _forward(profile, codes, last_row, scales) * _flank_exit(length)
        background = length * np.log(length / (length + 1)) - np.log(length + 1)
        out[index] = np.log(aligned) - np.log(scales).sum() - background if length else -np.inf


@compiled
def fill_weighted_counts(
    profile: Profile,
    weights: NDArray[np.float32],
    sequences: Encoded,
    out: NDArray[np.float32],
    start: int,
    stop: int,
) -> None:
    """For a range of sequences, by s and then c: the sum over x of n(x, s) * w(c, x, s).

    n(x, s) is the expected count of amino acid x at match state s. `weights` holds w by
    vector, c, x and lane.
    """
    states = profile.odds.shape[1]
    longest = np.diff(sequences.offsets[start : stop + 1]).max()
    matches, scales = np.empty((longest, states), np.float32), np.empty(longest)
    counts = np.empty((UNKNOWN + 1, states), np.float32)
    sums = np.empty(weights.size // UNKNOWN, np.float32)  # by vector, component and lane
    unstriped = np.arange(len(sums), dtype=np.uint32).reshape(-1, LANES).T.ravel()
    for index in range(start, stop):
        codes = sequences.codes[sequences.offsets[index] : sequences.offsets[index + 1]]
        aligned = _forward(profile, codes, matches, scales)
        counts.fill(0)
        _backward(profile, codes, matches, scales, aligned, counts)
        _weigh(counts, weights, sums)
        row = out[index]
        for column in range(len(row)):
            row[column] = sums[unstriped[column]]


@inlined
def _weigh(
    counts: NDArray[np.float32], weights: NDArray[np.float32], sums: NDArray[np.float32]
) -> None:
    vectors, components = weights.shape[:2]
    for vector in range(vectors):
        for cell in range(vector * components, (vector + 1) * components):
            weighted = splat(np.float32(0))
            for code in range(UNKNOWN):
                count = load(counts, (code * vectors + vector) * LANES)
                weighted = fma(count, load(weights, (cell * UNKNOWN + code) * LANES), weighted)
            store(sums, cell * LANES, weighted)


@inlined
def _flank_exit(length: int) -> float:
    """HMMER spreads a sequence's length over three flanks: before, between and after."""
    return 3 / (length + 3)


@compiled
def _forward(
    profile: Profile,
    codes: NDArray[np.uint8],
    matches: NDArray[np.float32],
    scales: NDArray[np.float64],
) -> float:
    """The scaled weight of the paths that end in the last flank.

    Fills in the factor by which each row was scaled after its turn, and the rows of match
    states. If `matches` has one row, that is reused.
    """
    odds, steps, leaps = profile
    states, zero = odds.shape[1], splat(np.float32(0))
    row_step = states if len(matches) > 1 else 0
    onward = np.zeros(states, np.float32)  # to the next match state, less deletions across lanes
    inserts = np.zeros(states, np.float32)
    crossing = zero
    flank_exit = _flank_exit(len(codes))
    half_exit = np.float32(flank_exit / 2)
    before, after, begin = 1.0, 0.0, splat(np.float32(flank_exit))
    for row, code in enumerate(codes):
        last_run = load(steps, steps.size - BLOCK + DELETE_RUN)
        arriving = shift(fma(crossing, last_run, load(onward, states - LANES)), 1)
        deleting = ending = zero
        for vector in range(len(steps)):
            at, block = vector * LANES, vector * BLOCK
            match = (begin + arriving) * load(odds, code * states + at)
            store(matches, row * row_step + at, match)
            arriving = fma(crossing, load(steps, block + DELETE_RUN), load(onward, at))
            insert = load(inserts, at)
            store(onward, at, match + insert + deleting)
            opened = match * load(steps, block + MATCH_INSERT)
            store(inserts, at, fma(insert, load(steps, block + INSERT_INSERT), opened))
            opened = match * load(steps, block + MATCH_DELETE)
            deleting = fma(deleting, load(steps, block + DELETE_DELETE), opened)
            ending = fma(match, load(steps, block + LEAVE), ending)
        crossing = fma(shift(deleting, 2), shift(load(leaps, 0), 1), shift(deleting, 1))
        crossing = fma(shift(crossing, 2), shift(load(leaps, LANES), 2), crossing)
        crossing = fma(shift(crossing, 4), shift(load(leaps, 2 * LANES), 4), crossing)

        # Half of what ends goes to the last flank, and half to an equal one that can begin again.
        # The next row waits for `begin`, so the newest term reaches it in a single step.
        ended = total(ending)
        before, after = before * (1 - flank_exit), after * (1 - flank_exit)
        begin = splat(np.float32((before + after) * flank_exit) + ended * half_exit)
        after += ended / 2
        scales[row] = 1
        if after > _RESCALE_ABOVE:
            scale = np.float32(1 / after)
            scales[row] = scale
            _rescale(onward, inserts, scale)
            crossing, begin = crossing * splat(scale), begin * splat(scale)
            before, after = before * scales[row], after * scales[row]
    return after


@compiled
def _backward(
    profile: Profile,
    codes: NDArray[np.uint8],
    matches: NDArray[np.float32],
    scales: NDArray[np.float64],
    aligned: float,
    counts: NDArray[np.float32],
) -> None:
    """Add each match state's posterior probability to the count of the residue in its row.

    Each variable is the derivative of ln(aligned) by its namesake in `_forward`.
    """
    odds, steps, leaps = profile
    states, zero = odds.shape[1], splat(np.float32(0))
    onward, inserts = np.zeros(states, np.float32), np.zeros(states, np.float32)
    crossing = zero
    flank_exit = _flank_exit(len(codes))
    half_exit = np.float32(flank_exit / 2)
    after, ending = 1 / aligned, splat(np.float32(0.5 / aligned))
    for row in range(len(codes) - 1, -1, -1):
        if scales[row] != 1:
            scale = np.float32(scales[row])
            _rescale(onward, inserts, scale)
            crossing, ending = crossing * splat(scale), ending * splat(scale)
            after *= scales[row]
        crossing = fma(shift(crossing, -4), load(leaps, 2 * LANES), crossing)
        crossing = fma(shift(crossing, -2), load(leaps, LANES), crossing)
        deleting = fma(shift(crossing, -2), shift(load(leaps, 0), -1), shift(crossing, -1))

        residue = codes[row] * states
        arriving = begin = crossing = zero
        for vector in range(len(steps) - 1, -1, -1):
            at, block = vector * LANES, vector * BLOCK
            following, insert = load(onward, at), load(inserts, at)
            store(onward, at, arriving)
            crossing = fma(arriving, load(steps, block + DELETE_RUN), crossing)
            match = fma(ending, load(steps, block + LEAVE), following)
            match = fma(insert, load(steps, block + MATCH_INSERT), match)
            match = fma(deleting, load(steps, block + MATCH_DELETE), match)
            deleting = fma(deleting, load(steps, block + DELETE_DELETE), following)
            store(inserts, at, fma(insert, load(steps, block + INSERT_INSERT), following))
            counted = fma(match, load(matches, row * states + at), load(counts, residue + at))
            store(counts, residue + at, counted)
            arriving = match * load(odds, residue + at)
            begin = begin + arriving
        arriving = shift(arriving, -1)
        store(onward, states - LANES, arriving)
        crossing = fma(arriving, load(steps, steps.size - BLOCK + DELETE_RUN), crossing)
        begun = total(begin)
        after *= 1 - flank_exit
        ending = splat(np.float32(after / 2) + begun * half_exit)
        after += begun * flank_exit


@inlined
def _rescale(onward: NDArray[np.float32], inserts: NDArray[np.float32], scale: np.float32) -> None:
    for state in range(len(onward)):
        onward[state] *= scale
        inserts[state] *= scale
