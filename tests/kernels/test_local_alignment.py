import numpy as np
import pytest
from samples import demo, demo_family, mutated, on_one_thread, random_protein
from scoring_matrices import ScoringMatrix
from slow_alignment import by_enumeration, in_log_space

from scopbench.errors import InputError
from scopbench.kernels import local_alignment_kernel

BLOSUM = ScoringMatrix.from_name("BLOSUM62")
RANDOM = np.random.default_rng(0)
SETTINGS = [(0.5, 11, 1), (0.1, 3, 0), (0.3, 0, 2.5), (8, 11, 1), (50, 1000, 1)]


def slow_kernel(X, Y, beta=0.5, gap_open=11, gap_extend=1, twin=in_log_space):
    def pair(x, y):
        rows, columns = ([BLOSUM.alphabet.index(letter) for letter in z] for z in (x, y))
        scores = np.array(BLOSUM, float)[rows][:, columns]
        return twin(beta * scores, -beta * gap_open, -beta * gap_extend) / beta

    return np.array([[pair(x, y) for y in Y] for x in X])


@pytest.mark.parametrize("settings", SETTINGS)
def test_equals_the_enumeration_of_alignments(settings):
    X = ["", "W", "DX", "WCW", "CWDW", "WDDCW", "HWKCCW"]
    expected = slow_kernel(X, X, *settings, twin=by_enumeration)
    np.testing.assert_allclose(slow_kernel(X, X, *settings), expected, atol=1e-12)
    np.testing.assert_allclose(local_alignment_kernel(X, None, *settings), expected, atol=1e-5)


@pytest.mark.parametrize("settings", SETTINGS)
def test_equals_the_log_space_twin_on_real_domains(settings):
    X, Y = demo_family("1.4.1.1")[:2], demo_family("1.4.1.1")[1:4] + demo().distinct()[::50]
    found = local_alignment_kernel(X, Y, *settings)
    np.testing.assert_allclose(found, slow_kernel(X, Y, *settings), rtol=1e-6)


def test_long_identical_and_swapped_sequences_do_not_overflow():
    first, second = random_protein(RANDOM, 500), random_protein(RANDOM, 700)
    X = [first + second, second + first, mutated(RANDOM, first + second, 0.1), "W" * 300]
    np.testing.assert_allclose(local_alignment_kernel(X[:1], X), slow_kernel(X[:1], X), rtol=1e-6)
    np.testing.assert_allclose(local_alignment_kernel(X[3:]), slow_kernel(X[3:], X[3:]), rtol=1e-6)


@pytest.mark.parametrize("normalize", [False, True])
def test_a_value_depends_on_nothing_but_its_pair(normalize):
    X = [*demo_family("3.32.1.8"), "", *demo().distinct()[::4]]
    gram = local_alignment_kernel(X, normalize=normalize)
    np.testing.assert_array_equal(gram, gram.T)
    some = [5, 0, 30, 5, 12]
    rows = [X[n].lower() for n in some]
    block = on_one_thread(local_alignment_kernel, rows, X[::-3], normalize=normalize)
    np.testing.assert_array_equal(block, gram[some, ::-3])


def test_normalising_gives_cosines_and_0_for_an_empty_sequence():
    X = ["MKWVTF", "MKWV", "D"]
    raw = slow_kernel(X, X)
    expected = np.pad(raw / np.sqrt(np.outer(raw.diagonal(), raw.diagonal())), (0, 1))
    np.testing.assert_allclose(
        local_alignment_kernel([*X, ""], normalize=True), expected, rtol=1e-6
    )


def test_no_sequences_give_an_empty_matrix():
    assert local_alignment_kernel([], ["MKW"]).shape == (0, 1)
    assert local_alignment_kernel([], normalize=True).shape == (0, 0)


@pytest.mark.parametrize("setting", [{"beta": 0}, {"beta": 51}, {"gap_open": -11}])
def test_a_setting_that_cannot_work_is_named(setting):
    with pytest.raises(InputError, match=f"^{next(iter(setting))} must be"):
        local_alignment_kernel(["MKW"], **setting)
