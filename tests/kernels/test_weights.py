import numpy as np
import pytest
from samples import random_protein

from scopbench.kernels import mismatch_kernel
from scopbench.kernels.kmers import pack_kmers
from scopbench.kernels.norms import squared_norms
from scopbench.kernels.weights import KmerWeights

SETTINGS = [(1, 0), (2, 1), (3, 0), (4, 3), (5, 1), (5, 2), (6, 1), (12, 1)]


def sequences(seed):
    random = np.random.default_rng(seed)
    drawn = [
        random_protein(random, n, letters) for n in (3, 40, 300) for letters in ("AY", "ACWYX")
    ]
    return [*drawn, "", "Y" * 500]


@pytest.mark.parametrize(("k", "m"), SETTINGS)
def test_the_norms_are_the_kernels_diagonal(k, m):
    X = sequences(0)
    assert np.array_equal(
        squared_norms(pack_kmers(X, k), k, m), mismatch_kernel(X, k=k, m=m).diagonal()
    )


@pytest.mark.parametrize(("k", "m"), SETTINGS)
@pytest.mark.parametrize("columns", [1, 3])
def test_the_weights_give_the_sum_over_the_support(k, m, columns):
    support, X = sequences(1), sequences(2)
    coefficients = np.random.default_rng(0).normal(size=(len(support), columns))
    expected = mismatch_kernel(X, support, k, m, normalize=True) @ coefficients
    assert KmerWeights(support, coefficients, k, m)(X) == pytest.approx(expected, abs=1e-5)
