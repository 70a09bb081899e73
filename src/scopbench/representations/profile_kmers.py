"""The Gram matrix of the profile kernel."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scopbench.errors import InputError
from scopbench.kernels.masks import check_k_and_m
from scopbench.kernels.profile import profile_kernel, profile_self_kernel
from scopbench.representations.profiles import Profiles
from scopbench.representations.symmetric import Symmetric
from scopbench.settings import check_positive

_MOST_THRESHOLD = 10  # a window can hold e^threshold k-mers


@dataclass(frozen=True)
class ProfileKmerGram(Symmetric):
    name = "profile-kmers"
    batch_size = 1024  # each batch indexes the references anew

    k: int
    threshold: float
    profiles: Profiles

    def __post_init__(self) -> None:
        check_k_and_m(self.k, 0)
        check_positive("threshold", self.threshold)
        if self.threshold > _MOST_THRESHOLD:
            raise InputError(f"threshold must be at most {_MOST_THRESHOLD}, not {self.threshold}")

    def between(self, queries: list[str], references: list[str]) -> NDArray[np.float64]:
        X, Y = self.profiles.of(queries), self.profiles.of(references)
        return profile_kernel(X, Y, self.k, self.threshold)

    def diagonal(self, sequences: list[str]) -> NDArray[np.float64]:
        return profile_self_kernel(self.profiles.of(sequences), self.k, self.threshold)
