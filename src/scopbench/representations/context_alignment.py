"""The Gram matrix of the local-alignment kernel, with each pair weighted by its context."""

from dataclasses import dataclass
from functools import cache
from math import log

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scoring_matrices import ScoringMatrix

from scopbench.alignment.chains import Chains, Scoring
from scopbench.alignment.contexts import ContextWeights, contexts_of
from scopbench.alphabet import AMINO_ACIDS
from scopbench.blosum import background
from scopbench.representations.alignment_sums import AlignmentSums
from scopbench.settings import check_between, check_choice, check_share

_MATRICES = ("BLOSUM45", "BLOSUM62", "PFASUM31", "PFASUM43", "PFASUM60", "VTML160")


@dataclass(frozen=True)
class ContextAlignmentGram(AlignmentSums):
    name = "context"

    matrix: str
    sharpness: float
    pair: float
    gap_open: float
    gap_extend: float
    order: float
    ends: float
    like_order: float
    like_amphipathy: float

    def __post_init__(self) -> None:
        check_choice("matrix", self.matrix, _MATRICES)
        for name in ("pair", "gap_open", "gap_extend"):
            check_share(name, getattr(self, name))
        for name in ("sharpness", "order", "ends"):
            check_between(name, getattr(self, name), 0, 2)
        for name in ("like_order", "like_amphipathy"):  # so that no pair's factor is negative
            check_between(name, getattr(self, name), 0, 0.45)

    def chains(self, sequences: list[str]) -> Chains:
        weights = ContextWeights(self.order, self.ends, self.like_order, self.like_amphipathy)
        return Chains.of_sequences(sequences)._replace(contexts=contexts_of(sequences, weights))

    def scoring(self) -> Scoring:
        pairs = self.pair * np.exp(self.sharpness * _log_odds(self.matrix))
        return Scoring(pairs, log(self.gap_open), log(self.gap_extend))


@cache
def _log_odds(matrix: str) -> NDArray[np.float64]:
    """In the unit that gives a random pair mean odds of 1. An unknown residue scores 0."""
    scores = np.array(ScoringMatrix.from_name(matrix).shuffle(AMINO_ACIDS), np.float64)
    unit = brentq(lambda unit: background() @ np.exp(unit * scores) @ background() - 1, 0.01, 2)
    return np.pad(unit * scores, (0, 1))
