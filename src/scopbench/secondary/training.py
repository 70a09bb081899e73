"""Training the network for the HMM that will read its scores."""

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from scopbench.progress import track
from scopbench.secondary.decoding import odds_of, state_posteriors
from scopbench.secondary.network import Network
from scopbench.secondary.states import HMM

_CHAINS_AT_ONCE = 8
_RATE, _DECAY = 0.006, 0.3
_MOMENTA = 0.9, 0.999


def train(
    network: Network,
    hmm: HMM,
    features: list[NDArray[np.float32]],
    paths: list[NDArray[np.intp]],
    epochs: int,
) -> None:
    """Raise ln P(path | sequence) by AdamW (Loshchilov & Hutter 2019), in place.

    Neighbouring windows share most of their residues. Scores that are fitted one window at a time
    would have the HMM count that evidence many times over, and be far too sure.
    """
    random, weights = np.random.RandomState(0), network[:4]
    means, squares = ([np.zeros_like(x) for x in weights] for _ in _MOMENTA)
    batches, step = -(-len(paths) // _CHAINS_AT_ONCE), 0
    with threadpool_limits(1):  # the matrices are small, and the result then repeats exactly
        for _ in track(range(epochs), "training", "epochs"):
            for batch in np.array_split(random.permutation(len(paths)), batches):
                step += 1
                progress = step / (epochs * batches)
                rate = _RATE * min(20 * progress, 1) * (1 - progress)
                gradients = loss_gradients(
                    network, hmm, [features[n] for n in batch], [paths[n] for n in batch]
                )
                for weight, gradient, mean, square in zip(
                    weights, gradients, means, squares, strict=True
                ):
                    mean += (1 - _MOMENTA[0]) * (gradient - mean)
                    square += (1 - _MOMENTA[1]) * (gradient**2 - square)
                    spread = np.sqrt(square / (1 - _MOMENTA[1] ** step)) + 1e-6
                    weight -= rate * (mean / spread + _DECAY * weight)


def loss_gradients(
    network: Network, hmm: HMM, features: list[NDArray[np.float32]], paths: list[NDArray[np.intp]]
) -> list[NDArray[np.float32]]:
    """Of -ln P(paths | sequences). By a score, it is the state's posterior less its true count."""
    rows, offsets = np.concatenate(features), np.cumsum([0, *map(len, paths)])
    vectors = network.vectors(rows, offsets)
    excess = state_posteriors(hmm, odds_of(vectors[-1] @ network.exit), offsets)
    excess[np.arange(len(rows)), np.concatenate(paths)] -= 1
    excess[np.abs(excess) < 1e-12] = 0  # subnormal numbers are slow
    return network.gradients(rows, offsets, vectors, excess)
