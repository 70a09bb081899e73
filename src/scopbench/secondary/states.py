"""The states of the HMMs: the classes of a few residues in a row, named for the middle one."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CLASSES = "HEC"
SHORTEST = {"H": 3, "E": 2}
REFINED = 5  # residues in a state of the realistic HMM


class HMM(NamedTuple):
    """A state has at most three neighbours each way. A missing one has the probability 0."""

    classes: NDArray[np.uint8]  # of each state's middle residue
    start: NDArray[np.float64]
    end: NDArray[np.float64]
    sources: NDArray[np.uint32]  # neighbour, state
    arriving: NDArray[np.float64]
    targets: NDArray[np.uint32]
    leaving: NDArray[np.float64]


@cache
def states_of(width: int) -> list[str]:
    """All strings of classes in which no run is too short, unless it may go on outside.

    >>> len(states_of(1)), len(states_of(5))
    (3, 75)
    """
    short = "|".join(f"(?<=[^{x}]){x}{{1,{n - 1}}}(?=[^{x}])" for x, n in SHORTEST.items())
    return [x for x in map("".join, product(CLASSES, repeat=width)) if not re.search(short, x)]


def without_short_runs(structure: str) -> str:
    """With coil in their place.

    >>> without_short_runs("HHEECEHHH")
    'CCEECCHHH'
    """
    return re.sub(
        "H+|E+", lambda x: x[0] if len(x[0]) >= SHORTEST[x[0][0]] else "C" * len(x[0]), structure
    )


def path_of(structure: str, width: int) -> NDArray[np.intp]:
    """The state of each residue in training. Beyond its ends, a chain counts as coil."""
    number = {state: n for n, state in enumerate(states_of(width))}
    flank = "C" * (width // 2)
    padded = flank + (without_short_runs(structure) if flank else structure) + flank
    return np.array([number[padded[n : n + width]] for n in range(len(structure))], np.intp)


def count_transitions(paths: Iterable[NDArray[np.intp]], width: int) -> NDArray[np.float64]:
    """A row for each state and a last one for the start, each with 1 added to what is possible."""
    states, flank = states_of(width), "C" * (width // 2)
    possible = [[a[1:] == b[:-1] for b in states] for a in states]
    counts = np.array([*possible, [x.startswith(flank) for x in states]], np.float64)
    for path in paths:
        np.add.at(counts, (np.append(-1, path[:-1]), path), 1)
    return counts


def hmm_of(counts: NDArray[np.float64], width: int) -> HMM:
    states, flank = states_of(width), "C" * (width // 2)
    *moves, start = counts / counts.sum(axis=1, keepdims=True)
    neighbours = []
    for matrix in (np.transpose(moves), np.array(moves)):
        likeliest = np.argsort(-matrix, axis=1, kind="stable")[:, : len(CLASSES)]
        neighbours += [likeliest.T.astype(np.uint32), np.take_along_axis(matrix, likeliest, 1).T]
    classes = np.array([CLASSES.index(state[width // 2]) for state in states], np.uint8)
    end = np.array([state.endswith(flank) for state in states], np.float64)
    return HMM(classes, start, end, *map(np.ascontiguousarray, neighbours))
