from collections import defaultdict
from itertools import product
from math import inf

import numpy as np
import pytest
from samples import demo, demo_family, mutated, random_protein
from scoring_matrices import ScoringMatrix

from scopbench.datasets.dataset import Domain
from scopbench.datasets.prepare import without_redundancy
from scopbench.errors import InputError
from scopbench.identity import close_matches, identities, thin

BLOSUM = ScoringMatrix.from_name("BLOSUM62")


def slow_identity(a, b):
    return max(identical_pairs(a, b, local) for local in (True, False)) / min(len(a), len(b))


def identical_pairs(a, b, local):
    """Gotoh's algorithm on pairs of (score, identical residues), which compare in that order."""

    def plus(cell, score, identical=0):
        return cell[0] + score, cell[1] + identical

    best = defaultdict(lambda: (0, 0))
    down, across = (defaultdict(lambda: (-inf, 0)) for _ in range(2))
    ends = []
    for (i, x), (j, y) in product(enumerate(a), enumerate(b)):
        down[i, j] = max(plus(best[i - 1, j], -12), plus(down[i - 1, j], -1))
        across[i, j] = max(plus(best[i, j - 1], -12), plus(across[i, j - 1], -1))
        paired = plus(best[i - 1, j - 1], BLOSUM[x, y], x == y)
        best[i, j] = max((0 if local else -inf, 0), paired, down[i, j], across[i, j])
        if local or i == len(a) - 1 or j == len(b) - 1:
            ends.append(best[i, j])
    return max(ends)[1]


def relatives(seed, count=40):
    """Copies of one protein, with substitutions, a deletion and cut ends."""
    random = np.random.default_rng(seed)
    founder, copies = random_protein(random, 70), []
    for _ in range(count):
        start, cut, length = random.integers([0, 20, 0], [15, 50, 5])
        copy = mutated(random, founder, random.uniform(0, 0.4))
        copies.append(copy[start:cut] + copy[cut + length :])
    return copies


@pytest.mark.parametrize(
    "sequences", [relatives(0, 8), demo_family("1.41.1.5")[:4], ["W", "GGLSL"]]
)
def test_identity_is_that_of_the_best_alignment(sequences):
    for query in sequences:
        expected = [slow_identity(query, target) for target in sequences]
        np.testing.assert_allclose(identities(query, sequences), expected)


def test_identical_residues_beyond_a_poor_stretch_near_the_end_count():
    middle = "MKWVTFISLLHHEQRNDYCP"
    assert identities(f"AWW{middle}", [f"ADD{middle}"]) == pytest.approx(21 / 23)


def test_a_long_pair_does_not_overflow():
    sequence = "WC" * 5000
    assert identities(sequence, [sequence[:-1] + "A"]) == pytest.approx(0.9999)
    with pytest.raises(InputError, match="limited to 10,000 residues"):
        identities(sequence + "A", [sequence + "C"])


@pytest.mark.parametrize("threshold", [0.3, 0.6, 0.9, 1])
def test_the_shortcut_misses_no_match(threshold):
    query, *targets = relatives(1) + relatives(1, 1) + demo().distinct()[:50]
    expected = {n: x for n, x in enumerate(identities(query, targets)) if x >= threshold}
    assert close_matches(query, targets, threshold) == expected != {}


@pytest.mark.parametrize("threshold", [0.6, 0.75, 0.9])
def test_no_two_kept_sequences_reach_the_threshold_and_each_dropped_one_does(threshold):
    sequences = relatives(2)
    kept = thin(sequences, threshold)
    assert 1 < len(kept) < len(sequences)
    for position, sequence in enumerate(sequences):
        others = identities(sequence, [sequences[n] for n in kept if n != position])
        assert (max(others) < threshold) == (position in kept)


def test_an_empty_sequence_is_like_no_other():
    assert identities("MKW", ["", "MKW"]).tolist() == [0, 1]


def test_exactly_the_threshold_is_too_much():
    assert thin(["MKWVTFISLL", "MKWVTYISLL"], 0.9) == [0]
    assert thin(["MKWVTFISLL", "MKWVTYISLL"], 0.91) == [0, 1]


def test_the_filter_keeps_a_curated_domain_before_an_automated_one_in_any_order():
    sequence = demo_family("1.4.1.1")[0]
    domains = [Domain("a", sequence + "W", "a.1.1.0"), Domain("b", sequence, "a.1.1.1")]
    assert without_redundancy(domains, 0.9) == without_redundancy(domains[::-1], 0.9) == domains[1:]
