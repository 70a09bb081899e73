"""The Gram matrix of the local-alignment kernel between profiles."""

from dataclasses import dataclass
from math import log

import numpy as np

from scopbench.alignment.chains import Chains, Scoring
from scopbench.blosum import background
from scopbench.representations.alignment_sums import AlignmentSums
from scopbench.representations.profiles import Profiles
from scopbench.settings import check_share


@dataclass(frozen=True)
class ProfileAlignmentGram(AlignmentSums):
    """The three settings are weights, and not costs."""

    name = "profile-alignment"

    pair: float
    gap_open: float
    gap_extend: float
    profiles: Profiles

    def __post_init__(self) -> None:
        for name in ("pair", "gap_open", "gap_extend"):
            check_share(name, getattr(self, name))

    def chains(self, sequences: list[str]) -> Chains:
        return Chains.of_profiles(self.profiles.of(sequences))

    def scoring(self) -> Scoring:
        return Scoring(np.diag(self.pair / background()), log(self.gap_open), log(self.gap_extend))
