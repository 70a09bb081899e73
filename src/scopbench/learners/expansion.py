"""What every kernel learner takes and gives."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

# The kernel between the given training examples (rows) and all of them (columns).
type KernelRows = Callable[[NDArray[np.intp]], NDArray[np.float64]]


class Expansion(NamedTuple):
    """The function f(x) = bias + the sum over i of weights[i] * K(example support[i], x)."""

    support: NDArray[np.intp]
    weights: NDArray[np.float64]
    bias: float

    def state(self) -> dict[str, Any]:
        return {"weights": self.weights, "bias": self.bias}

    @classmethod
    def from_state(cls, state: dict[str, Any], count: int) -> Self:
        """On this many examples, all of which are its support."""
        weights = np.asarray(state["weights"], np.float64).reshape(count)
        return cls(np.arange(count), weights, float(state["bias"]))

    def __call__(self, support_rows: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.weights @ support_rows + self.bias
