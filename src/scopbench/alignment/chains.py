"""What is aligned, and what an alignment weighs."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import UNKNOWN, encode
from scopbench.jit import compiled

CONTEXT_SIZE = 3


class Chains(NamedTuple):
    """Chains end to end. Position p is `vectors[rows[p]]`, and chain n starts at `offsets[n]`.

    If positions have `contexts`, a pair's weight is multiplied by the dot product of its two.
    """

    vectors: NDArray[np.float64]
    rows: NDArray[np.int64]
    offsets: NDArray[np.int64]
    contexts: NDArray[np.float64] = np.empty((0, CONTEXT_SIZE))

    @classmethod
    def of_sequences(cls, sequences: Sequence[str]) -> Self:
        codes, offsets = encode(sequences)
        return cls(np.eye(UNKNOWN + 1), codes.astype(np.int64), offsets)

    @classmethod
    def of_profiles(cls, profiles: Sequence[NDArray[np.float64]]) -> Self:
        offsets = np.cumsum([0, *map(len, profiles)], dtype=np.int64)
        vectors = np.concatenate([np.empty((0, UNKNOWN)), *profiles])
        return cls(vectors, np.arange(offsets[-1]), offsets)


class Scoring(NamedTuple):
    """An alignment weighs the product of its pairs and its gaps."""

    pairs: NDArray[np.float64]  # the vectors u and v weigh u' pairs v
    log_open: float  # of a gap's first position
    log_extend: float  # of each further one


@compiled
def fill_weighted(
    vector: NDArray[np.float64], pairs: NDArray[np.float64], out: NDArray[np.floating]
) -> None:
    """u' pairs, whose dot product with v is then the weight of the pair."""
    for column in range(len(out)):
        total = 0.0
        for row, value in enumerate(vector):
            total += value * pairs[row, column]
        out[column] = total
