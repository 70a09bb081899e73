"""Dot products between masked spectra: counts of the k-mers that agree at some positions."""

import numpy as np
from numpy.typing import NDArray

from scopbench.jit import compiled, inlined, over_ranges
from scopbench.kernels.kmers import Kmers, Vocabulary
from scopbench.lanes import load, splat, store, width

_MOST_DENSE_WORDS = 400  # a tile of counts then stays in the nearest caches
_MOST_DENSE_COUNT = 2**16 - 1
_COUNT_LANES = width(np.uint16)
_TILE = 4 * _COUNT_LANES
_HOLDER_LANES = width(np.uint32)
_GATHER = 6 * _HOLDER_LANES  # holders copied at a time; most lists take one copy
_BATCH = 2048


class MaskedSpectra:
    """The spectra of some reference sequences, indexed for products with other spectra.

    With few distinct words, the index is a dense table of counts. With many, it lists the
    sequences that hold each word, and a product visits only the pairs of windows that agree.
    """

    def __init__(self, references: Kmers, kept: tuple[int, ...]) -> None:
        self._references = references
        self._vocabulary = Vocabulary(references, kept)
        words = (self._vocabulary.numbers, references.offsets, self._vocabulary.size)
        self._counts = None
        longest = np.diff(references.offsets).max(initial=0)
        if self._vocabulary.size <= _MOST_DENSE_WORDS and longest <= _MOST_DENSE_COUNT:
            self._counts = _count_in_tiles(*words)
        else:
            self._starts, self._holders = _list_holders(*words)

    def add_products(self, out: NDArray[np.float64], weight: float, queries: Kmers | None) -> None:
        """Add `weight` times the products to `out`, which has a row for each query.

        With no queries, the references are compared with themselves, and only the entries on
        and below the diagonal are meaningful.
        """
        lower = queries is None
        numbers = self._vocabulary.numbers if queries is None else self._vocabulary.look_up(queries)
        offsets = (queries or self._references).offsets

        def add_rows(start: int, stop: int) -> None:
            rows = (out, start, stop, lower, weight, numbers, offsets)
            if self._counts is None:
                _add_sparse(*rows, self._starts, self._holders)
            else:
                _add_dense(*rows, self._counts)

        over_ranges(add_rows, len(out))


@compiled
def _list_holders(
    numbers: NDArray[np.uint32], offsets: NDArray[np.int64], size: int
) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
    """Word w occurs in the sequences `holders[starts[w]:starts[w + 1]]`, in rising order."""
    starts = np.zeros(size + 2, np.int32)
    for number in numbers:
        starts[number] += 1
    for number in range(size + 1):
        starts[number + 1] += starts[number]
    holders = np.zeros(len(numbers) + _GATHER, np.uint32)
    for sequence in range(len(offsets) - 2, -1, -1):
        for number in numbers[offsets[sequence] : offsets[sequence + 1]]:
            starts[number] -= 1
            holders[starts[number]] = sequence
    return starts, holders


@compiled
def _add_sparse(
    out: NDArray[np.float64],
    start: int,
    stop: int,
    lower: bool,
    weight: float,
    numbers: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    starts: NDArray[np.int32],
    holders: NDArray[np.uint32],
) -> None:
    """Most lists are short, and a loop for each would stall on its first load and its last
    branch. So they are copied end to end in blocks of fixed size, and added in one long loop."""
    ends = starts[1:]
    if lower:  # each list ends at the current query, and grows as the queries go by
        ends = starts[:-1].copy()
        for number in numbers[: offsets[start]]:
            ends[number] += 1
    repeats = np.zeros(len(ends), np.uint32)
    products = np.zeros(out.shape[1], np.int64)  # stays in cache, which a fresh row of `out` is not
    batch = np.empty(_BATCH + _GATHER, np.uint32)
    for query in range(start, stop):
        row, own = out[query], numbers[offsets[query] : offsets[query + 1]]
        for number in own:
            repeats[number] += 1
        filled = 0
        for number in own:
            count, repeats[number] = repeats[number], 0
            if lower:
                ends[number] += count
            first, last = starts[number], ends[number]
            if count > 1:  # once for all its repeats, or low complexity would take square time
                _add_to_each(products, count, holders, first, last)
            while count == 1 and first < last:
                for lane in range(0, _GATHER, _HOLDER_LANES):
                    store(batch, filled + lane, load(holders, first + lane))
                filled += min(last - first, _GATHER)
                first += _GATHER
                if filled > _BATCH:
                    _add_to_each(products, 1, batch, 0, filled)
                    filled = 0
        _add_to_each(products, 1, batch, 0, filled)
        for column in range(query + 1 if lower else len(row)):
            row[column] += weight * products[column]
            products[column] = 0


@inlined
def _add_to_each(
    row: NDArray[np.int64], amount: int, columns: NDArray[np.uint32], first: int, last: int
) -> None:
    for index in range(np.uint64(first), np.uint64(last)):
        row[columns[index]] += amount


@compiled
def _count_in_tiles(
    numbers: NDArray[np.uint32], offsets: NDArray[np.int64], size: int
) -> NDArray[np.uint16]:
    """Counts by tile, word and sequence within the tile. The extra word is the unknown one."""
    counts = np.zeros(((len(offsets) - 2) // _TILE + 1, size + 1, _TILE), np.uint16)
    for sequence in range(len(offsets) - 1):
        for number in numbers[offsets[sequence] : offsets[sequence + 1]]:
            counts[sequence // _TILE, number, sequence % _TILE] += 1
    return counts


@compiled
def _add_dense(
    out: NDArray[np.float64],
    start: int,
    stop: int,
    lower: bool,
    weight: float,
    numbers: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    counts: NDArray[np.uint16],
) -> None:
    sums = np.empty(_TILE, np.uint16)
    for tile in range(len(counts)):
        table, column = counts[tile], tile * _TILE
        exact_terms = _MOST_DENSE_COUNT // max(table.max(), 1)  # more could overflow a lane
        for query in range(max(start, column) if lower else start, stop):
            cells = out[query, column : column + _TILE]
            for first in range(offsets[query], offsets[query + 1], exact_terms):
                a = b = c = d = splat(np.uint16(0))
                for number in numbers[first : min(first + exact_terms, offsets[query + 1])]:
                    a = a + load(table, number * _TILE)
                    b = b + load(table, number * _TILE + _COUNT_LANES)
                    c = c + load(table, number * _TILE + 2 * _COUNT_LANES)
                    d = d + load(table, number * _TILE + 3 * _COUNT_LANES)
                store(sums, 0, a)
                store(sums, _COUNT_LANES, b)
                store(sums, 2 * _COUNT_LANES, c)
                store(sums, 3 * _COUNT_LANES, d)
                for lane in range(len(cells)):
                    cells[lane] += weight * sums[lane]
