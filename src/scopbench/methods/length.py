"""The method `length`."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from scopbench.methods.base import Method, State


class NearestLength(Method):
    """How near a sequence's length is to the training positives': the floor for every method.

    The score is -|ln(1 + length) - the positives' median of that|. It reads no residue.
    """

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        self.centre_ = float(np.median(np.log1p([len(x) for x in compress(sequences, positive)])))

    def _score(self, sequences: list[str]) -> NDArray[np.float64]:
        return np.asarray(-np.abs(np.log1p([len(x) for x in sequences]) - self.centre_))

    def state(self) -> State:
        return {"centre": self.centre_}

    def restore(self, state: State) -> None:
        self.centre_ = float(state["centre"])
