"""Sequence identity: identical aligned pairs over the length of the shorter sequence.

The pairs are those of the best local alignment, or of the best global one with free end gaps if
that has more, with BLOSUM62 and BLAST's gap costs. Of equally good alignments, the one with the
most identical pairs counts, so identity is symmetric.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pyopal
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from scopbench.blosum import LETTERS, aligner, blosum62
from scopbench.errors import InputError
from scopbench.progress import track

MAX_LENGTH = 10_000  # of the shorter sequence; past it, a score could overflow 32 bits
# Too large for 16-bit scores, whose overflow pyopal can miss in a global alignment.
_LEAST_UNIT = 4096


def identities(query: str, targets: Sequence[str]) -> NDArray[np.float64]:
    """The identity of a standardized sequence with each of some others, from 0 to 1.

    >>> identities("MKWVTFISLL", ["GGMKWVTFISLLGG", "MKWVTYISLL"])
    array([1. , 0.9])
    """
    if not (query and targets):
        return np.zeros(len(targets))
    shorter = _shorter_lengths(query, targets)
    most = int(shorter.max())
    if most > MAX_LENGTH:
        raise InputError(f"identity is limited to {MAX_LENGTH:,} residues, not {most:,}")
    unit = max(2 ** most.bit_length(), _LEAST_UNIT)
    counter = _counting_aligner(unit)
    database = pyopal.Database([x or "X" for x in targets], counter.alphabet)  # "" crashes it
    results = (counter.align(query, database, algorithm=kind) for kind in ("sw", "ov"))
    identical = np.max([[result.score % unit for result in each] for each in results], axis=0)
    # X matches nothing, but a sequence is still identical to itself.
    return np.where([target == query for target in targets], 1, identical / shorter)


def close_matches(query: str, targets: Sequence[str], threshold: float) -> dict[int, float]:
    """The identity of each target, by its position, that reaches the threshold."""
    # No alignment has more identical pairs than the longest common subsequence, which is cheap.
    common = cdist([query], targets, scorer=LCSseq.similarity)[0]
    possible = np.flatnonzero(common / _shorter_lengths(query, targets) >= threshold).tolist()
    found = zip(possible, identities(query, [targets[n] for n in possible]), strict=True)
    return {position: float(identity) for position, identity in found if identity >= threshold}


def thin(sequences: Sequence[str], threshold: float) -> list[int]:
    """The positions of the sequences that reach the threshold with no earlier kept one."""
    positions: list[int] = []
    kept: list[str] = []
    for position in track(range(len(sequences)), "identity filter", "sequences"):
        if not close_matches(sequences[position], kept, threshold):
            positions.append(position)
            kept.append(sequences[position])
    return positions


def _shorter_lengths(query: str, targets: Sequence[str]) -> NDArray[np.int64]:
    return np.fromiter(map(len, targets), np.int64, len(targets)).clip(1, max(len(query), 1))


@cache
def _counting_aligner(unit: int) -> pyopal.Aligner:
    """Scores an alignment as its usual score times `unit`, plus its number of identical pairs.

    So the count needs no traceback, and it breaks the ties between alignments.
    """
    return aligner(blosum62() * unit + np.diag([letter != "X" for letter in LETTERS]), unit)
