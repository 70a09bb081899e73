from itertools import product

import numpy as np
import pytest
from dna import at_a_position, planted, random_dna

from scopbench.alphabet import DNA
from scopbench.errors import InputError
from scopbench.signals.poim import differential_poim, poim_motifs, poims, poims_of, ranked_oligomers
from scopbench.signals.weighted_degree import WeightedDegreeSVM


@pytest.mark.parametrize("background", [None, [0.4, 0.1, 0.2, 0.3]])
@pytest.mark.parametrize(("degree", "shifts"), [(1, 0), (3, 1), (5, 0), (8, 2)])
def test_poims_equal_enumeration(degree, shifts, background):
    random, length = np.random.default_rng(0), 6
    X = [random_dna(random, length) for _ in range(60)]
    model = WeightedDegreeSVM(degree=degree, shifts=shifts).fit(X, np.arange(60) % 2)
    every = np.array(list(product(range(4), repeat=length)))
    scores = model.decision_function(list(map("".join, product("ACGT", repeat=length))))
    chances = np.array(background or [0.25] * 4)[every].prod(axis=1)
    for order, matrix in enumerate(poims(model, length, background), start=1):
        assert matrix.shape == (length - order + 1, 4**order)
        for start, row in enumerate(matrix):
            held = every[:, start : start + order] @ 4 ** np.arange(order)[::-1]
            means = np.bincount(held, scores * chances) / np.bincount(held, chances)
            assert row == pytest.approx(means - scores @ chances, abs=1e-6)


def test_poims_find_a_motif_that_the_raw_weights_rank_lower():
    """No positive holds the motif whole, and a few hold one word of no consequence."""
    random, X = np.random.default_rng(0), []
    for number in range(1200):
        window = random_dna(random, 30)
        if number % 2:
            place = random.integers(6)
            wrong = random.choice([x for x in "ACGT" if x != "GATTAC"[place]])
            window = planted(window, planted("GATTAC", wrong, place), 10)
        X.append(window)
    model = WeightedDegreeSVM().fit(X, np.arange(1200) % 2)
    matrices = poims(model)
    best = ranked_oligomers(matrices).query("order == 6").iloc[0]
    assert (best["oligomer"], best["position"]) == ("GATTAC", 11)
    raw = model.weights_.of_order(6)
    assert np.count_nonzero(raw > raw[10, int("203301", 4)]) > 100
    motif = poim_motifs(matrices[-1], 2)[0]
    assert motif.pattern(DNA)[10 - motif.sites[0][1] :].startswith("GATTAC")


def test_the_differential_poim_shows_a_features_length_and_place():
    weights = [np.zeros((11 - k, 4**k)) for k in (1, 2, 3)]
    weights[2][4, 7] = 1
    differences = differential_poim(poims_of(weights, 5))
    assert np.unravel_index(np.nanargmax(differences), differences.shape) == (2, 4)
    assert np.nanmax(np.abs(differences[3:, 4])) == pytest.approx(0)


def test_what_cannot_work_is_refused():
    model = WeightedDegreeSVM().fit(*at_a_position(20))
    with pytest.raises(InputError, match=r"POIMs of order 20 would take [\d,.]+ GB"):
        poims(model, 20)
    with pytest.raises(InputError, match="4 shares"):
        poims(model, 2, [1, 1, -1, 1])
