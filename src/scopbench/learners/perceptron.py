"""The averaged kernel perceptron."""

import numpy as np
from numpy.typing import NDArray

from scopbench.learners.expansion import Expansion, KernelRows


def train_perceptron(
    kernel_rows: KernelRows, positive: NDArray[np.bool_], *, epochs: int, margin: float, seed: int
) -> tuple[Expansion, int]:
    """The averaged perceptron (Freund & Schapire 1999), and the number of its mistakes.

    Each epoch visits the examples in a new random order, and adds each mistake: an example that
    is not on its own side by more than `margin`. The result is the mean of the perceptrons after
    every visit. The bias is learned by adding 1 to the kernel. Only the rows of the mistakes are
    computed, each once.
    """
    signs = np.where(positive, 1.0, -1.0)
    # numpy keeps this generator's stream the same from release to release.
    random = np.random.RandomState(seed)
    rows: dict[int, NDArray[np.float64]] = {}
    margins, weights = np.zeros(len(signs)), np.zeros(len(signs))
    mistakes = 0
    for epoch in range(epochs):
        pending = random.permutation(len(signs))
        while len(wrong := np.flatnonzero(margins[pending] <= margin)):
            example, pending = int(pending[wrong[0]]), pending[wrong[0] + 1 :]
            if example not in rows:
                rows[example] = kernel_rows(np.array([example]))[0] + 1
            margins += signs[example] * signs * rows[example]
            visits_left = 1 + len(pending) + (epochs - 1 - epoch) * len(signs)
            weights[example] += signs[example] * visits_left / (epochs * len(signs))
            mistakes += 1
    support = np.flatnonzero(weights)
    return Expansion(support, weights[support], float(weights.sum())), mistakes
