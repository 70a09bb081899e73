from itertools import product

import numpy as np
import pytest
from samples import demo, mutated, on_one_thread, random_protein

from scopbench.alphabet import AMINO_ACIDS
from scopbench.errors import InputError
from scopbench.kernels import mismatch_kernel, spectrum_kernel
from scopbench.kernels.mismatch import MismatchIndex


def windows(sequence, k):
    words = (sequence[i : i + k].upper() for i in range(len(sequence) - k + 1))
    return [word for word in words if set(word) <= set(AMINO_ACIDS)]


def neighbours(word, m):
    found = {word}
    for _ in range(m):
        found = {w[:i] + x + w[i + 1 :] for w in found for i in range(len(w)) for x in AMINO_ACIDS}
    return found


def explicit_kernel(X, Y, k, m):
    """The dot products of the feature maps, written out."""

    def features(sequence):
        counts = {}
        for word in windows(sequence, k):
            for neighbour in neighbours(word, m):
                counts[neighbour] = counts.get(neighbour, 0) + 1
        return counts

    left, right = map(features, X), [features(y) for y in Y]
    return np.array([[sum(a[w] * b[w] for w in a.keys() & b) for b in right] for a in left], float)


def awkward_sequences(seed):
    random = np.random.default_rng(seed)
    first = random_protein(random, 18)
    related = [first, first.lower(), mutated(random, first, 0.2), first[:6] + "X" + first[7:]]
    few_letters = [random_protein(random, 16, "ACD") for _ in range(3)]
    return [*related, *few_letters, "", "AC", "A" * 15, "BZUO*ACDEFGHIK*é"]


@pytest.mark.parametrize(
    ("k", "m"),
    [(1, 0), (2, 1), (3, 0), (3, 2), (4, 1), (4, 2), (5, 1), (5, 2), (7, 2), (12, 0), (12, 1)],
)
def test_equals_the_explicit_feature_map(k, m):
    X = awkward_sequences(k)
    expected = explicit_kernel(X, X, k, m)
    np.testing.assert_array_equal(mismatch_kernel(X, k=k, m=m), expected)
    np.testing.assert_array_equal(mismatch_kernel(X[:3], X[2:], k, m), expected[:3, 2:])


@pytest.mark.parametrize("k", [2, 3, 4])
def test_spectrum_of_many_real_proteins_equals_the_explicit_feature_map(k):
    # Enough for several tiles of the dense index, and for long lists in the sparse one.
    X = [domain.sequence for domain in demo().domains[:70]]
    X += [X[0][:30]] * 110
    expected = explicit_kernel(X, X, k, 0)
    np.testing.assert_array_equal(spectrum_kernel(X, k=k), expected)
    np.testing.assert_array_equal(spectrum_kernel(X[:40], X, k), expected[:40])


@pytest.mark.parametrize("length", [300, 20_000, 70_000])
def test_counts_of_long_repeats_do_not_overflow(length):
    X = ["A" * length, "A" * 5 + "CDEFGHIKLMNPQRSTVWY"]
    assert mismatch_kernel(X)[0, 0] == 96 * (length - 4) ** 2
    assert spectrum_kernel(X, X)[0].tolist() == [(length - 2) ** 2, 3 * (length - 2)]


def test_normalising_gives_cosines_and_zero_for_a_sequence_with_no_window():
    X = awkward_sequences(0)
    raw = explicit_kernel(X, X, 5, 1)
    norms = np.sqrt(raw.diagonal()).clip(1)
    expected = raw / np.outer(norms, norms)
    gram = mismatch_kernel(X, normalize=True)
    np.testing.assert_allclose(gram, expected, rtol=1e-14)
    np.testing.assert_array_equal(mismatch_kernel(X[:4], X, normalize=True), gram[:4])
    np.testing.assert_array_equal(MismatchIndex(X, 5, 1)(X[3:]), gram[3:])
    assert gram[0, 1] == gram.max() == 1


@pytest.mark.parametrize(("X", "Y"), list(product([[], ["ACDEF"]], repeat=2)))
def test_empty_lists_give_empty_matrices(X, Y):
    assert mismatch_kernel(X, Y, normalize=True).shape == (len(X), len(Y))


def test_the_number_of_threads_changes_nothing():
    X = [domain.sequence for domain in demo().domains]
    np.testing.assert_array_equal(on_one_thread(mismatch_kernel, X, m=2), mismatch_kernel(X, m=2))


@pytest.mark.parametrize(("k", "m"), [(0, 0), (13, 1), (5, 5), (5, -1), (2.5, 1), (True, 0)])
def test_senseless_settings_are_refused(k, m):
    with pytest.raises(InputError, match="must be a whole number"):
        mismatch_kernel(["ACDEF"], k=k, m=m)


def test_one_string_is_not_taken_for_a_list():
    with pytest.raises(TypeError, match="list of sequences"):
        spectrum_kernel("ACDEF")
