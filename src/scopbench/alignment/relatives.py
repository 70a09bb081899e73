"""Profiles of related sequences, made from one another with no multiple alignment."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from scopbench.alignment.chains import Chains, Scoring
from scopbench.alignment.posteriors import pair_posteriors
from scopbench.alignment.sums import log_sums_across

_MOST_CELLS = 25_000_000  # of a pair that is aligned, which then takes 800 MB


def profiles_of(
    chains: Chains, scoring: Scoring, lent: NDArray[np.float64], own: NDArray[np.float64]
) -> list[NDArray[np.float64]]:
    """Each chain's own residues weigh `own`, and those that it borrows weigh their chain's `lent`.

    A residue is lent to a position by the square of the probability that the two are aligned, so
    that doubtful pairs hardly count.
    """
    spans = [slice(*ends) for ends in pairwise(chains.offsets)]
    residues = [chains.vectors[chains.rows[span]] for span in spans]
    counts = [weight * one for weight, one in zip(own, residues, strict=True)]
    lenders = np.flatnonzero(lent).tolist()
    borrowers = [(x, y) for x in np.flatnonzero(lent == 0).tolist() for y in lenders]
    for x, y in (*combinations(lenders, 2), *borrowers):
        if len(residues[x]) * len(residues[y]) <= _MOST_CELLS:
            weights = chains.contexts[spans[x]] @ chains.contexts[spans[y]].T
            weights *= scoring.pairs[chains.rows[spans[x]]].take(chains.rows[spans[y]], axis=1)
            sure = pair_posteriors(weights, scoring.log_open, scoring.log_extend) ** 2
            counts[x] += lent[y] * (sure @ residues[y])
            counts[y] += lent[x] * (sure.T @ residues[x])
    return [count / count.sum(axis=1, keepdims=True) for count in counts]


def log_sums_with_profiles(
    chains: Chains, profiles: Sequence[NDArray[np.float64]], scoring: Scoring
) -> NDArray[np.float64]:
    """ln K of the `profiles` (rows), which stand for the last of the chains, with the others."""
    count = len(chains.offsets) - 1 - len(profiles)
    vectors = np.vstack([chains.vectors, *profiles])
    rows = chains.rows.copy()
    rows[chains.offsets[count] :] = np.arange(len(chains.vectors), len(vectors))
    return log_sums_across(chains._replace(vectors=vectors, rows=rows), count, scoring).T
