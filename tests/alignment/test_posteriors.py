import numpy as np
import pytest
from slow_alignment import by_enumeration, in_log_space

from scopbench.alignment.posteriors import pair_posteriors

RANDOM = np.random.default_rng(0)
GAPS = np.log(0.2), np.log(0.6)


def share_with(pairs, cell, twin):
    """What the sum loses if the pair is forbidden."""
    without = pairs.copy()
    without[cell] = -np.inf
    return -np.expm1(twin(without, *GAPS) - twin(pairs, *GAPS))


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (1, 1), (4, 5)])
def test_equals_the_enumeration_of_alignments(shape):
    pairs = RANDOM.normal(size=shape)
    expected = [share_with(pairs, cell, by_enumeration) for cell in np.ndindex(shape)]
    np.testing.assert_allclose(pair_posteriors(np.exp(pairs), *GAPS).ravel(), expected)


def test_a_sum_far_past_double_precision_does_not_overflow():
    pairs = RANDOM.normal(size=(300, 310)) + 5 * np.eye(300, 310, 4)
    assert in_log_space(pairs, *GAPS) > 1400
    found = pair_posteriors(np.exp(pairs), *GAPS)
    for cell in [(0, 4), (0, 3), (77, 81), (150, 154), (150, 155), (299, 303)]:
        assert found[cell] == pytest.approx(share_with(pairs, cell, in_log_space), abs=1e-9)


def test_swapped_halves_of_huge_weight_still_give_probabilities():
    found = pair_posteriors(np.exp(9 * np.roll(np.eye(600), 300, axis=1) - 1), *GAPS)
    assert ((found >= 0) & (found <= 1)).all()
