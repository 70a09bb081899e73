from functools import reduce
from types import SimpleNamespace

import numpy as np
import pytest
from slow_alignment import in_log_space

from scopbench.blosum import background
from scopbench.kernels.profile import profile_kernel, profile_self_kernel
from scopbench.representations.profile_alignment import ProfileAlignmentGram


def random_profiles(lengths):
    random = np.random.default_rng(0)
    return [0.95 * random.dirichlet([0.15] * 20, length) + 0.05 / 20 for length in lengths]


def feature_map(profile, k, threshold):
    counts = np.zeros(20**k)
    for start in range(len(profile) - k + 1):
        counts += reduce(np.add.outer, -np.log(profile[start : start + k])).ravel() < threshold
    return counts


@pytest.mark.parametrize(
    ("k", "threshold"), [(1, 2), (2, 10), (3, 5), (4, 7.5), (5, 7.5), (4, 0.1)]
)
def test_the_profile_kernel_equals_its_explicit_feature_map(k, threshold):
    X = random_profiles([0, 3, 5, 9, 12] if k == 5 else [0, 3, 5, 30, 40, 12])
    features = np.array([feature_map(profile, k, threshold) for profile in X])
    expected = features @ features.T
    np.testing.assert_array_equal(profile_kernel(X[1:], X, k, threshold), expected[1:])
    np.testing.assert_array_equal(profile_self_kernel(X, k, threshold), expected.diagonal())


@pytest.mark.parametrize(
    "lengths", [[0, 1, 2, 7], [1, 5, 18, 19, 20, 21, 33, 40, 41, 90], [3, 700]]
)
def test_profile_alignment_equals_the_log_space_twin(lengths):
    profiles = {"A" * len(profile): profile for profile in random_profiles(lengths)}
    source = SimpleNamespace(of=lambda sequences: [profiles[x] for x in sequences])
    gram = ProfileAlignmentGram(0.8, 0.03, 0.6, source)
    expected = [
        [
            in_log_space(np.log(0.8 * f / background() @ g.T), *np.log([0.03, 0.6]))
            for g in profiles.values()
        ]
        for f in profiles.values()
    ]
    found = gram.between(list(profiles), list(profiles))
    np.testing.assert_allclose(found, expected, rtol=1e-6)
    np.testing.assert_array_equal(gram.diagonal(list(profiles)), found.diagonal())
