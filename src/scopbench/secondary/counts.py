"""Scores from counts, after Chou & Fasman (1974) and Garnier, Osguthorpe & Robson (1978)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import UNKNOWN, encode

_LETTERS = UNKNOWN + 2  # with one for a place beyond the chain's end
_PSEUDOCOUNTS = 100  # residues, spread as they are over all states


@dataclass(frozen=True)
class CountScores:
    """The sum over a window of ln P(residue | state) / P(residue), each place on its own.

    With `pairs`, each neighbour is also conditioned on the middle residue.
    """

    table: NDArray[np.float32]  # place in the window, residue or pair, state
    pairs: bool

    @classmethod
    def fit(
        cls, sequences: list[str], states: NDArray[np.intp], count: int, reach: int, pairs: bool
    ) -> Self:
        """`states` has one of `count` for each residue. The window has `reach` to either side."""
        tables = []
        for words in _words(sequences, reach, pairs):
            cells = np.bincount(words * count + states, minlength=_LETTERS**2 * count)
            counts = cells.reshape(_LETTERS, _LETTERS, count)
            overall = counts.sum(axis=2, keepdims=True) + 1.0
            overall /= overall.sum(axis=1, keepdims=True)
            shares = (counts + _PSEUDOCOUNTS * overall) / (
                counts.sum(axis=1, keepdims=True) + _PSEUDOCOUNTS
            )
            tables.append(np.log(shares / overall).reshape(-1, count))
        return cls(np.array(tables, np.float32), pairs)

    def __call__(self, sequences: list[str]) -> NDArray[np.float32]:
        places = zip(self.table, _words(sequences, len(self.table) // 2, self.pairs), strict=True)
        return np.asarray(sum(table[words] for table, words in places))


def _words(sequences: list[str], reach: int, pairs: bool) -> Iterator[NDArray[np.intp]]:
    codes, offsets = encode(sequences)
    places = np.arange(len(codes)) + reach * np.arange(1, len(offsets)).repeat(np.diff(offsets))
    spaced = np.full(len(codes) + reach * len(offsets), _LETTERS - 1)
    spaced[places] = codes
    for distance in range(-reach, reach + 1):
        yield spaced[places + distance] + spaced[places] * _LETTERS * (pairs and distance != 0)
