"""What its neighbours say of a position: how much it counts, and what it should be paired with.

Remote homologs keep their helices and strands, and differ in their loops. Two tracks hint at
these. Order is the neighbours' propensity for helix or strand, less that of the wider stretch.
Amphipathy is their hydrophobic moment at a helix's 100 degrees a residue.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import correlate1d

from scopbench.alphabet import encode
from scopbench.blosum import background

_REACH = 10  # residues to each side
_OFFSETS = np.arange(-_REACH, _REACH + 1)
_NEAR, _WIDE, _HELIX = 2, 6, 3  # the standard deviations of Gaussian windows
_END = 6  # residues from an end, over which its bonus falls by a factor of e
_MEAN_MOMENT = np.sqrt(np.pi) / 2  # of random sequences


class ContextWeights(NamedTuple):
    order: float  # a position counts exp(order * its order) times
    ends: float  # and the first and last count exp(ends) times more
    like_order: float  # the most that a pair gains or loses, as a share, by agreeing in order
    like_amphipathy: float  # and in amphipathy


def contexts_of(sequences: list[str], weights: ContextWeights) -> NDArray[np.float64]:
    """A vector for each position, end to end. A pair's factor is the dot product of its two."""
    order, amphipathy = _tracks(sequences)
    steps = [np.arange(len(sequence)) for sequence in sequences]
    from_end = np.concatenate([[], *(np.minimum(step, step[::-1]) for step in steps)])
    count = np.exp(weights.order * order + weights.ends * np.exp(-from_end / _END))
    kinds = [
        np.sqrt(weights.like_order) * np.tanh(order / 2),
        np.sqrt(weights.like_amphipathy) * np.tanh(amphipathy),
    ]
    return np.column_stack([count, *(count * kind for kind in kinds)])


def _tracks(sequences: list[str]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    # Unknown residues are 0 on each scale, so a run of them keeps the sequences apart.
    codes, offsets = encode(sequence + "X" * _REACH for sequence in sequences)
    real = np.ones(len(codes), bool)
    real[offsets[1:, None] - np.arange(1, _REACH + 1)] = False

    def filtered(scale: NDArray[np.float64], window: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(correlate1d(scale[codes], window, mode="constant"))[real]

    structure, hydropathy = _scales()
    band, turn = _gaussian(_NEAR) - _gaussian(_WIDE), np.radians(100) * _OFFSETS
    envelope = _gaussian(_HELIX) / np.linalg.norm(_gaussian(_HELIX))
    moment = np.hypot(*(filtered(hydropathy, envelope * wave(turn)) for wave in (np.cos, np.sin)))
    return filtered(structure, band / np.linalg.norm(band)), moment - _MEAN_MOMENT


def _gaussian(deviation: float) -> NDArray[np.float64]:
    window = np.exp(-0.5 * (_OFFSETS / deviation) ** 2)
    return np.asarray(window / window.sum())


@cache
def _scales() -> NDArray[np.float64]:
    """Chou & Fasman's (1978) two propensities summed, and Kyte & Doolittle's (1982) hydropathy.

    Each has mean 0 and variance 1 over the background, and is 0 for an unknown residue.
    """
    table = files("scopbench").joinpath("data", "scales.tsv").read_text().splitlines()
    helix, strand, hydropathy = np.loadtxt(table, skiprows=1, usecols=(1, 2, 3), unpack=True)
    scales = np.array([helix + strand, hydropathy])
    scales -= scales @ background()[:, None]
    return np.pad(scales / np.sqrt(scales**2 @ background()[:, None]), ((0, 0), (0, 1)))
