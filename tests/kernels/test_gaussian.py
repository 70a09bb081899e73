import numpy as np
from scipy.spatial.distance import cdist

from scopbench.kernels.gaussian import GaussianKernel


def test_rows_follow_the_formula():
    points = np.random.default_rng(0).normal(size=(30, 7)).astype(np.float32)
    expected = np.exp(-cdist(points[:5], points, "sqeuclidean") / (2 * 1.5**2))
    np.testing.assert_allclose(GaussianKernel(points).rows(points[:5], 1.5), expected)


def test_the_width_is_the_median_distance_to_the_nearest_negative():
    points = np.array([[1], [12], [17], [0], [10]], np.float32)
    positive = np.array([True, True, True, False, False])
    assert GaussianKernel(points).nearest_negative_width(positive) == 2


def test_positives_that_equal_negatives_do_not_give_a_width_of_zero():
    points = np.tile(np.random.default_rng(0).normal(size=(20, 900)).astype(np.float32), (2, 1))
    assert GaussianKernel(points).nearest_negative_width(np.arange(40) < 20) > 1e-3
