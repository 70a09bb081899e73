"""Each sequence's mismatch kernel with itself, in time that is linear in its length."""

from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import AMINO_ACIDS
from scopbench.jit import compiled, inlined, over_ranges
from scopbench.kernels.kmers import BITS, Kmers
from scopbench.kernels.masks import masks

_LETTERS = len(AMINO_ACIDS)
_DIRECT = 4  # the longest words that index a table which stays in cache
_LARGEST_FLOOR = 2**31


def squared_norms(kmers: Kmers, k: int, m: int) -> NDArray[np.float64]:
    norms = np.zeros(kmers.sequence_count)
    over_ranges(partial(_fill, kmers, *_mask_table(k, m, kmers.letters), norms), len(norms))
    return norms


@cache
def _mask_table(k: int, m: int, letters: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    weights, kept = zip(*masks(k, m, letters), strict=True)
    return np.array(weights), np.array([np.isin(range(k), positions) for positions in kept])


@compiled
def _fill(
    kmers: Kmers,
    weights: NDArray[np.float64],
    keeps: NDArray[np.bool_],
    out: NDArray[np.float64],
    start: int,
    stop: int,
) -> None:
    """The table is never cleared: each pass counts from a floor above all that it holds."""
    longest = np.diff(kmers.offsets[start : stop + 1]).max()
    letters, buffer = np.empty((keeps.shape[1], longest), np.uint32), np.empty(longest, np.uint32)
    counts, floor = np.zeros(max(_LETTERS**_DIRECT, _LETTERS * longest), np.uint32), 0
    holders = np.empty_like(counts)
    for sequence in range(start, stop):
        words = kmers.words[kmers.offsets[sequence] : kmers.offsets[sequence + 1]]
        keys = buffer[: len(words)]
        for position, row in enumerate(letters):
            for window in range(len(words)):
                row[window] = words[window] >> BITS * position & 2**BITS - 1
        for mask, weight in enumerate(weights):
            _fill_keys(letters, keeps[mask], holders, keys)
            if floor > _LARGEST_FLOOR:
                counts[:], floor = 0, 0
            above = np.uint64(0)
            for key in keys:
                count = max(counts[key], np.uint32(floor))
                counts[key] = count + 1
                above += count
            out[sequence] += weight * (2 * (np.int64(above) - floor * len(keys)) + len(keys))
            floor += len(keys)


@inlined
def _fill_keys(
    letters: NDArray[np.uint32],
    keep: NDArray[np.bool_],
    holders: NDArray[np.uint32],
    keys: NDArray[np.uint32],
) -> None:
    """A small number for each window, which two share if they agree at the kept positions."""
    keys[:], taken = 0, 0
    for position, row in enumerate(letters):
        if keep[position]:
            if taken >= _DIRECT:  # name each word by the last window that holds it
                for window, key in enumerate(keys):
                    holders[key] = window
                for window, key in enumerate(keys):
                    keys[window] = holders[key]
            for window in range(len(keys)):
                keys[window] = keys[window] * np.uint32(_LETTERS) + row[window]
            taken += 1
