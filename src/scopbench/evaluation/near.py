"""Finding the few near-identical pairs among very many."""

import numpy as np

from scopbench.identity import MAX_LENGTH, close_matches
from scopbench.kernels import spectrum_kernel

NEAR = 0.9  # an identity
_WORD = 4
# At 90% identity, substitutions spoil at most 40% of the shorter sequence's words. This leaves
# room for a gap at every tenth residue too.
_SHARED = 0.25
_CELLS_AT_ONCE = 20_000_000


def near_pairs(queries: list[str], targets: list[str]) -> dict[str, dict[str, float]]:
    """For each query, the other sequences among the targets that are near it, and how near.

    Only pairs that share enough words are aligned.
    """
    near: dict[str, dict[str, float]] = {query: {} for query in queries}
    lengths = np.array([len(target) for target in targets], np.int32)
    step = _CELLS_AT_ONCE // (len(targets) + 1) + 1
    for start in range(0, len(queries) if targets else 0, step):
        some = queries[start : start + step]
        for query, shared in zip(some, spectrum_kernel(some, targets, _WORD), strict=True):
            shorter = lengths.clip(max=len(query))
            likely = (shared >= _SHARED * (shorter - _WORD + 1)) & (shorter <= MAX_LENGTH)
            others = [targets[n] for n in np.flatnonzero(likely) if targets[n] != query]
            if others:
                found = close_matches(query, others, NEAR)
                near[query] = {others[n]: identity for n, identity in found.items()}
    return near
