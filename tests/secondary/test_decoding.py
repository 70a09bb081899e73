import re
from itertools import groupby, product

import numpy as np
import pytest

from scopbench.secondary.decoding import decode, odds_of, state_posteriors, viterbi
from scopbench.secondary.network import Network
from scopbench.secondary.states import (
    CLASSES,
    count_transitions,
    hmm_of,
    path_of,
    states_of,
    without_short_runs,
)
from scopbench.secondary.training import loss_gradients


def random_model(width, length, spread=2):
    random = np.random.default_rng(length)
    counts = count_transitions([], width)
    counts *= random.uniform(0.1, 1, counts.shape)
    odds = odds_of(random.normal(0, spread, (length, counts.shape[1])).astype(np.float32))
    return counts / counts.sum(axis=1, keepdims=True), odds


def enumerated(moves, odds, width):
    """The probability of each structure that the model allows."""
    weights = {}
    for structure in map("".join, product(CLASSES, repeat=len(odds))):
        if width == 1 or without_short_runs(structure) == structure:
            path = path_of(structure, width)
            steps = moves[np.append(-1, path[:-1]), path]
            weights[structure] = steps.prod() * odds[range(len(odds)), path].astype(float).prod()
    return {structure: weight / sum(weights.values()) for structure, weight in weights.items()}


def test_there_are_75_states_and_153_transitions():
    assert len(states_of(5)) == 75
    assert np.count_nonzero(count_transitions([], 5)[:-1]) == 153


@pytest.mark.parametrize("width", [1, 5])
@pytest.mark.parametrize("length", [1, 2, 3, 5, 7])
def test_decoding_equals_enumeration(width, length):
    moves, odds = random_model(width, length)
    chances, hmm, ends = enumerated(moves, odds, width), hmm_of(moves, width), np.array([0, length])

    def chance(start, letters):
        return sum(p for structure, p in chances.items() if structure.startswith(letters, start))

    for best_path in (False, True):
        classes, posteriors, whole = decode(hmm, odds, ends, best_path)
        expected = np.array([[chance(at, kind) for kind in CLASSES] for at in range(length)])
        assert posteriors == pytest.approx(expected, abs=1e-12)
        structure = "".join(CLASSES[kind] for kind in classes)
        likeliest = "".join(CLASSES[kind] for kind in expected.argmax(axis=1))
        assert structure == (max(chances, key=chances.get) if best_path else likeliest)
        for run in re.finditer("H+|E+|C+", structure):
            assert whole[slice(*run.span())] == pytest.approx(chance(run.start(), run[0]))


def test_no_viterbi_path_has_a_short_run():
    moves, odds = random_model(5, 20_000, spread=30)
    hmm = hmm_of(moves, 5)
    runs = {(CLASSES[x], len(list(run))) for x, run in groupby(hmm.classes[viterbi(hmm, odds)])}
    assert {("H", 3), ("E", 2), ("C", 1)} <= runs
    assert not runs & {("H", 1), ("H", 2), ("E", 1)}
    assert state_posteriors(hmm, odds, np.array([0, 20_000])).sum(axis=1) == pytest.approx(1, 1e-5)


def test_the_gradients_are_those_of_the_loss():
    random, (moves, _) = np.random.default_rng(0), random_model(5, 1)
    network, structures = Network.random(3, [1, 2], 75), ["CHHHC", "EECC"]
    network.exit[:] = random.normal(0, 0.1, network.exit.shape)
    features = [random.normal(size=(len(x), 3)).astype(np.float32) for x in structures]

    def loss():
        scores = (network.vectors(x, np.array([0, len(x)]))[-1] @ network.exit for x in features)
        return -sum(
            np.log(enumerated(moves, odds_of(x), 5)[y])
            for x, y in zip(scores, structures, strict=True)
        )

    gradients = loss_gradients(
        network, hmm_of(moves, 5), features, [path_of(x, 5) for x in structures]
    )
    for weights, gradient in zip(network, gradients, strict=False):
        step = (random.uniform(0, 2e-4, weights.shape) * np.copysign(1, gradient)).astype(
            np.float32
        )
        weights += step
        above = loss()
        weights -= 2 * step
        assert (above - loss()) / 2 == pytest.approx((gradient * step).sum(), rel=0.02)
        weights += step


def test_a_layer_is_its_definition():
    random, network, ends = np.random.default_rng(0), Network.random(3, [2], 75), [0, 1, 1, 8, 12]
    network.biases[:] = random.normal(size=network.biases.shape)
    before, after = network.vectors(random.normal(size=(12, 3)).astype(np.float32), np.array(ends))
    for span in map(slice, ends[:-1], ends[1:], strict=True):
        padded = np.pad(before[span], ((2, 2), (0, 0)))
        sides = zip(
            (padded[:-4], padded[2:-2], padded[4:]), np.hsplit(network.layers[0], 3), strict=True
        )
        total = sum(vectors @ weights for vectors, weights in sides) + network.biases[0]
        assert after[span] == pytest.approx(before[span] + total.clip(min=0), abs=1e-5)
