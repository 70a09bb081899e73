"""The methods, from the simplest to the best. All are an HMM and its window scores."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scopbench.datasets.splits import shuffled
from scopbench.esm import SMALL_MODEL
from scopbench.secondary.chains import Chain
from scopbench.secondary.counts import CountScores
from scopbench.secondary.features import Features
from scopbench.secondary.measures import q3
from scopbench.secondary.network import Network
from scopbench.secondary.predictor import NetworkScores, Predictor
from scopbench.secondary.states import REFINED, count_transitions, hmm_of, path_of, states_of
from scopbench.secondary.training import train

_GOR_REACH = 8
_WEIGHTS = (0.2, 0.3, 0.4, 0.5, 0.7, 1.0)
_HELD_OUT = 10  # one chain in so many
_DISTANCES = [1, 2, 4, 1, 2, 4, 8]


def split(chains: list[Chain]) -> tuple[list[Chain], list[Chain]]:
    """The part of the training set on which settings are chosen, and the rest."""
    by_id = {chain.id: chain for chain in chains}
    mixed = [by_id[name] for name in shuffled(by_id, "secondary")]
    count = -(-len(mixed) // _HELD_OUT)
    return mixed[:count], mixed[count:]


def _from_counts(
    chains: list[Chain], *, reach: int, pairs: bool = False, width: int = 1, linked: bool = False
) -> Predictor:
    """Unless the states are `linked`, each is drawn anew, and the HMM only brings their shares."""
    paths = [path_of(chain.structure(), width) for chain in chains]
    states, transitions = np.concatenate(paths), count_transitions(paths, width)
    if not linked:
        transitions[:] = transitions.sum(axis=0)
    sequences = [chain.sequence for chain in chains]
    scores = CountScores.fit(sequences, states, len(states_of(width)), reach, pairs)
    return Predictor(hmm_of(transitions, width), scores)


def _refined_from_counts(chains: list[Chain]) -> Predictor:
    """Windows overlap, so their scores are scaled down, by what does best on held-out chains."""

    def scaled(predictor: Predictor, weight: float) -> Predictor:
        return Predictor(predictor.hmm, lambda X: np.float32(weight) * predictor.scores(X))

    def accuracy(weight: float) -> float:
        predictions = scaled(trial, weight).predict(chain.sequence for chain in held_out)
        return q3([x.structure() for x in held_out], [x.structure for x in predictions])

    counted = partial(_from_counts, reach=_GOR_REACH, width=REFINED, linked=True)
    held_out, rest = split(chains)
    trial = counted(rest)
    return scaled(counted(chains), max(_WEIGHTS, key=accuracy))


def _refined(
    chains: list[Chain],
    *,
    extra: str,
    epochs: int,
    most_chains: int | None = None,
    homologs: str | Path | None = None,
    esm: str = SMALL_MODEL,
) -> Predictor:
    if most_chains:
        chains = split(chains)[1][:most_chains]
    features = Features(extra, homologs, esm)
    paths = [path_of(chain.structure(), REFINED) for chain in chains]
    rows: NDArray[np.float32] = features([chain.sequence for chain in chains])
    transitions = count_transitions(paths, REFINED)
    hmm = hmm_of(transitions, REFINED)
    network = Network.random(rows.shape[1], _DISTANCES, len(hmm.classes))
    train(
        network, hmm, np.split(rows, np.cumsum([len(path) for path in paths])[:-1]), paths, epochs
    )
    return NetworkScores(features, network, transitions).predictor()


RUNGS: dict[str, Callable[..., Predictor]] = {
    "chou-fasman": partial(_from_counts, reach=0),
    "gor": partial(_from_counts, reach=_GOR_REACH),
    "gor-pairs": partial(_from_counts, reach=_GOR_REACH, pairs=True),
    "simple-hmm": partial(_from_counts, reach=0, linked=True),
    "hmm-counts": _refined_from_counts,
    "hmm": partial(_refined, extra="", epochs=12),
    "hmm-profiles": partial(_refined, extra="profile", epochs=10),
    "hmm-esm": partial(_refined, extra="esm", epochs=5),
}
