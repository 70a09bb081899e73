"""An SVM on feature vectors, with the Gaussian kernel and Jaakkola's width."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler

from scopbench.kernels.gaussian import GaussianKernel
from scopbench.learners.expansion import Expansion
from scopbench.learners.svm import train_svm


class GaussianSVM(NamedTuple):
    width: float
    support: NDArray[np.float32]
    expansion: Expansion

    def __call__(self, features: NDArray[np.float32]) -> NDArray[np.float64]:
        return self.expansion(GaussianKernel(features).rows(self.support, self.width))

    def state(self) -> dict[str, Any]:
        return {"width": self.width, "vectors": self.support, **self.expansion.state()}

    @classmethod
    def from_state(cls, state: dict[str, Any], features: int) -> Self:
        vectors = np.asarray(state["vectors"], np.float32).reshape(len(state["weights"]), features)
        return cls(float(state["width"]), vectors, Expansion.from_state(state, len(vectors)))


def train_gaussian_svm(
    features: NDArray[np.float32], positive: NDArray[np.bool_], *, C: float, bias: bool = True
) -> GaussianSVM:
    kernel = GaussianKernel(features)
    width = kernel.nearest_negative_width(positive)
    svm = train_svm(lambda some: kernel.rows(features[some], width), positive, C=C, bias=bias)
    return GaussianSVM(width, features[svm.support], svm)


class StandardisedSVM(NamedTuple):
    scaler: StandardScaler
    svm: GaussianSVM

    def __call__(self, features: NDArray[np.float32]) -> NDArray[np.float64]:
        return self.svm(self.scaler.transform(features))


def train_standardised_svm(
    features: NDArray[np.float32], positive: NDArray[np.bool_], *, C: float
) -> StandardisedSVM:
    """With each feature first given mean 0 and variance 1 over the training set."""
    scaler = StandardScaler()
    return StandardisedSVM(
        scaler, train_gaussian_svm(scaler.fit_transform(features), positive, C=C)
    )
