"""Where a motif fits a window best, on either strand."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scopbench.jit import compiled, over_ranges
from scopbench.signals.windows import BASES, N, reverse_complement

_PSEUDOCOUNT = 0.01
_OF_N = -4.0  # in nats: an N fits worse than most bases do


class Sites(NamedTuple):
    """One for each window."""

    starts: NDArray[np.int64]  # of the leftmost base, whatever the strand
    forward: NDArray[np.bool_]
    scores: NDArray[np.float64]  # ln odds against equal frequencies

    def cut(
        self, rows: NDArray[np.generic], width: int, flank: int, fill: float
    ) -> NDArray[np.generic]:
        """Each row at its site and to either side, in the motif's direction."""
        places = self.starts[:, None] + np.arange(width + 2 * flank)
        padded = np.pad(rows, ((0, 0), (flank, flank)), constant_values=fill)
        return np.take_along_axis(
            padded, np.where(self.forward[:, None], places, places[:, ::-1]), 1
        )

    def words(self, windows: NDArray[np.uint8], width: int, flank: int = 0) -> NDArray[np.uint8]:
        """The bases as the motif's strand reads them."""
        words = self.cut(windows, width, flank, N).astype(np.uint8)
        return np.where(self.forward[:, None], words, reverse_complement(words[:, ::-1]))


def best_sites(
    motif: NDArray[np.float64], windows: NDArray[np.uint8], bonus: NDArray[np.float32] | None = None
) -> Sites:
    """`motif` holds frequencies. A site also gains the mean `bonus` of its bases."""
    odds = np.log((motif + _PSEUDOCOUNT) / (1 / BASES + _PSEUDOCOUNT))
    strands = np.pad([odds, odds[::-1, ::-1]], ((0, 0), (0, 0), (0, 1)), constant_values=_OF_N)
    gains = np.zeros((0, 0)) if bonus is None else bonus.astype(np.float64) / len(motif)
    count = len(windows)
    sites = Sites(np.zeros(count, np.int64), np.ones(count, bool), np.full(count, -np.inf))
    over_ranges(partial(_fill, strands, windows, gains, sites), count)
    return sites


@compiled
def _fill(
    strands: NDArray[np.float64],
    windows: NDArray[np.uint8],
    gains: NDArray[np.float64],
    out: Sites,
    start: int,
    stop: int,
) -> None:
    width = strands.shape[1]
    for row in range(start, stop):
        for first in range(windows.shape[1] - width + 1):
            forward = backward = gains[row, first : first + width].sum() if len(gains) else 0.0
            for column in range(width):
                code = windows[row, np.uint64(first + column)]
                forward += strands[0, column, code]
                backward += strands[1, column, code]
            if max(forward, backward) > out.scores[row]:
                out.starts[row], out.forward[row] = first, forward >= backward
                out.scores[row] = max(forward, backward)
