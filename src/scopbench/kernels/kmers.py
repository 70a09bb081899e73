"""The k-mers of sequences, and a numbering of the distinct ones once some positions are masked."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import AMINO_ACIDS, PROTEIN, Alphabet
from scopbench.jit import compiled, inlined

BITS = 5
MAX_K = 63 // BITS
_EMPTY = -1
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hash


class Kmers(NamedTuple):
    """Packed k-mers: those of sequence i are `words[offsets[i]:offsets[i + 1]]`."""

    words: NDArray[np.int64]
    offsets: NDArray[np.int64]
    letters: int = len(AMINO_ACIDS)

    @property
    def sequence_count(self) -> int:
        return len(self.offsets) - 1


def pack_kmers(sequences: Iterable[str], k: int, alphabet: Alphabet = PROTEIN) -> Kmers:
    """Every window of k letters that holds no wildcard."""
    letters = len(alphabet.letters)
    return Kmers(*_pack(*alphabet.encode(sequences), k, letters), letters)


def ranks(kmers: Kmers, kept: tuple[int, ...]) -> NDArray[np.uint32]:
    """Each word's place in the alphabetical order of all words, at the kept positions."""
    return _in_base(kmers.words, BITS * np.array(kept, np.int64), kmers.letters)


class Vocabulary:
    """Numbers the words of `kmers` as they read at the `kept` positions.

    `numbers` holds the number of each word. The numbers run from 0 to `size` - 1. They are ranks
    if few words are possible, and else they count the distinct words.
    """

    def __init__(self, kmers: Kmers, kept: tuple[int, ...]) -> None:
        self._kept, self.size = kept, int(kmers.letters ** len(kept))
        self._ranked = self.size <= len(kmers.words)
        if self._ranked:
            self.numbers = ranks(kmers, kept)
            return
        self._mask = sum((2**BITS - 1) << BITS * position for position in kept)
        self._bits = (2 * len(kmers.words) + 1).bit_length()
        self._slots = np.full(2**self._bits, _EMPTY, np.int32)
        self._words = np.empty(len(kmers.words), np.int64)
        self.numbers, self.size = _number(
            kmers.words, self._mask, self._slots, self._bits, self._words
        )

    def look_up(self, kmers: Kmers) -> NDArray[np.uint32]:
        """The numbers of other words, with `size` for one that the vocabulary lacks."""
        if self._ranked:
            return ranks(kmers, self._kept)
        return _look_up(kmers.words, self._mask, self._slots, self._bits, self._words, self.size)


@compiled
def _in_base(words: NDArray[np.int64], shifts: NDArray[np.int64], base: int) -> NDArray[np.uint32]:
    numbers = np.zeros(len(words), np.uint32)
    for shift in shifts:
        for index in range(len(words)):
            letter = np.uint32(words[index] >> shift & 2**BITS - 1)
            numbers[index] = numbers[index] * np.uint32(base) + letter
    return numbers


@compiled
def _pack(
    codes: NDArray[np.uint8], offsets: NDArray[np.int64], k: int, unknown: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    words = np.empty(len(codes), np.int64)
    word_offsets = np.zeros(len(offsets), np.int64)
    count = 0
    for sequence in range(len(offsets) - 1):
        word = run = 0
        for code in codes[offsets[sequence] : offsets[sequence + 1]]:
            word = word >> BITS | int(code) << BITS * (k - 1)
            run = 0 if code == unknown else run + 1
            if run >= k:
                words[count] = word
                count += 1
        word_offsets[sequence + 1] = count
    return words[:count], word_offsets


@inlined
def _find(word: int, slots: NDArray[np.int32], bits: int, known: NDArray[np.int64]) -> np.int64:
    """The slot that holds the word's number, or the empty one where it belongs."""
    slot = np.int64(np.uint64(word) * _GOLDEN_RATIO >> np.uint64(64 - bits))
    while slots[slot] != _EMPTY and known[slots[slot]] != word:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@compiled
def _number(
    words: NDArray[np.int64],
    mask: int,
    slots: NDArray[np.int32],
    bits: int,
    known: NDArray[np.int64],
) -> tuple[NDArray[np.uint32], int]:
    numbers = np.empty(len(words), np.uint32)
    size = 0
    for index, word in enumerate(words):
        slot = _find(word & mask, slots, bits, known)
        if slots[slot] == _EMPTY:
            slots[slot] = size
            known[size] = word & mask
            size += 1
        numbers[index] = slots[slot]
    return numbers, size


@compiled
def _look_up(
    words: NDArray[np.int64],
    mask: int,
    slots: NDArray[np.int32],
    bits: int,
    known: NDArray[np.int64],
    missing: int,
) -> NDArray[np.uint32]:
    numbers = np.empty(len(words), np.uint32)
    for index, word in enumerate(words):
        number = slots[_find(word & mask, slots, bits, known)]
        numbers[index] = missing if number == _EMPTY else number
    return numbers
