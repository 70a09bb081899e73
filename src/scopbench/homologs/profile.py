"""From an alignment to the probability of each amino acid at each position of its query."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import UNKNOWN
from scopbench.blosum import background, blosum62
from scopbench.homologs.alignment import Alignment

_PSEUDOCOUNTS = 10  # PSI-BLAST's first default


def profile_of(alignment: Alignment) -> NDArray[np.float64]:
    """A row for each position, much as PSI-BLAST estimates it (Altschul et al. 1997).

    Sequences are weighted by position (Henikoff & Henikoff 1994). BLOSUM62's pseudocounts fade as
    the alignment's columns hold more kinds of residue.
    """
    codes = alignment.codes()
    if (codes == UNKNOWN).all():
        return np.tile(background(), (codes.shape[1], 1))
    columns, known = np.arange(codes.shape[1]), codes != UNKNOWN
    counts = _tally(codes, known)
    kinds = np.count_nonzero(counts, axis=1)
    shares = known / (kinds * counts[columns, codes]).clip(min=1)
    weights = shares.sum(axis=1) / known.sum(axis=1).clip(min=1)

    observed = _tally(codes, known * weights[:, None])[:, :UNKNOWN]
    observed[kinds == 0] = background()
    observed /= observed.sum(axis=1, keepdims=True)
    diversity = kinds[kinds > 0].mean() - 1
    mixed = diversity * observed + _PSEUDOCOUNTS * observed @ _substitutions()
    return np.asarray(mixed / (diversity + _PSEUDOCOUNTS))


def _tally(
    codes: NDArray[np.uint8], weights: NDArray[np.floating | np.bool_]
) -> NDArray[np.float64]:
    """The total weight of each code (columns) at each position (rows)."""
    cells = np.arange(codes.shape[1]) * (UNKNOWN + 1) + codes
    totals = np.bincount(cells.ravel(), weights.ravel(), codes.shape[1] * (UNKNOWN + 1))
    return totals.reshape(-1, UNKNOWN + 1).astype(np.float64)


@cache
def _substitutions() -> NDArray[np.float64]:
    """P(b | a), with a row for each a."""
    joint = background() * 2 ** (blosum62()[:UNKNOWN, :UNKNOWN] / 2)
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))
