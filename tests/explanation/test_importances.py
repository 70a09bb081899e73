"""Each importance beside its definition, worked out the long way."""

from itertools import product

import numpy as np
import pytest
from samples import random_protein
from trained import detector

from scopbench.alignment.relatives import log_sums_with_profiles
from scopbench.alphabet import AMINO_ACIDS, encode
from scopbench.blosum import background
from scopbench.explanation.oligomers import kmer_importances
from scopbench.explanation.proteins import residue_importances
from scopbench.explanation.residues import _partners, by_substitution
from scopbench.explanation.states import state_importances
from scopbench.methods.mismatch import MismatchSVM

LOOP = "FSLFDKDGDGTITTKEL"


@pytest.mark.parametrize("k", [1, 2, 3])
def test_a_kmers_importance_is_its_expected_change_of_score(k):
    random, length = np.random.default_rng(k), 3 * k
    weights, shares = random.normal(size=(3,) * k), random.dirichlet([5] * 3)
    every = np.array(list(product(range(3), repeat=length)))
    scores = sum(weights[tuple(every[:, n : n + k].T)] for n in range(length - k + 1))
    chances = shares[every].prod(axis=1)
    for kmer, importance in np.ndenumerate(kmer_importances(weights, shares)):
        holding = (every[:, k : 2 * k] == kmer).all(axis=1)
        expected = np.average(scores[holding], weights=chances[holding]) - scores @ chances
        assert importance == pytest.approx(expected)


def test_a_residues_importance_is_its_expected_change_of_score():
    random, letters, shares = np.random.default_rng(0), "ACW", np.array([0.5, 0.3, 0.2])
    X = [random_protein(random, 9, letters) for _ in range(20)]
    score = MismatchSVM(k=3).fit(X, ["WWA" in x for x in X]).decision_function
    every, sequence = np.array(list(product(letters, repeat=6))), "CAWWAC"
    scores = score(["".join(x) for x in every])
    for place, importance in enumerate(by_substitution(score, sequence, shares, letters)):
        others_agree = np.delete(every == list(sequence), place, axis=1).all(axis=1)
        assert importance == pytest.approx(score([sequence])[0] - scores[others_agree] @ shares)


@pytest.mark.parametrize("name", ["local-alignment", "fused-sequence"])
def test_posteriors_give_what_aligning_each_substitution_gives(name):
    method = detector(name).method_
    gram, partners = method.representation(), _partners(method)
    chains = gram.chains([LOOP, *method.support_])
    norms = np.sqrt(gram.diagonal([LOOP]) * gram.diagonal(method.support_))

    def score(sequence):
        chains.rows[: len(LOOP)] = encode([sequence]).codes
        cosines = log_sums_with_profiles(chains, partners, gram.scoring())[:, 0] / norms
        return method.expansion_(cosines ** getattr(method, "power", 1))

    assert score(LOOP) == pytest.approx(method.decision_function([LOOP])[0], abs=1e-5)
    expected = by_substitution(lambda X: np.array(list(map(score, X))), LOOP, background())
    assert residue_importances(detector(name), [LOOP])[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", ["mismatch", "hmm", "fisher", "fused-sequence"])
def test_the_calcium_loop_matters_more_than_its_flanks(name):
    flank = random_protein(np.random.default_rng(1), 30, AMINO_ACIDS)
    [importances] = residue_importances(detector(name), [flank + LOOP + flank[::-1]])
    assert 30 <= importances.argmax() < 30 + len(LOOP)


def test_a_states_importance_is_its_expected_change_of_score():
    method = detector("fisher").method_
    hmm, svm = method.experts_[0]
    features = method.features(hmm, [LOOP])
    importances = state_importances(svm, features, hmm.M)[0]
    for state in np.argsort(importances)[[0, hmm.M // 2, -1]]:
        negatives, own = svm.support[svm.expansion.weights < 0], slice(9 * state, 9 * state + 9)
        changed = features.repeat(len(negatives), axis=0)
        changed[:, own] = negatives[:, own]
        assert importances[state] == pytest.approx(svm(features)[0] - svm(changed).mean(), abs=1e-9)
