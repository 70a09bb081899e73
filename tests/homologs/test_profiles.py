import numpy as np
import pytest

from scopbench.alphabet import AMINO_ACIDS
from scopbench.blosum import background, blosum62
from scopbench.homologs.alignment import Alignment, Homolog
from scopbench.homologs.profile import profile_of


def profile(query, *rows):
    return profile_of(Alignment(query, tuple(Homolog("id", row) for row in rows)))


def substituted(letter):
    odds = background() * 2 ** (blosum62()[AMINO_ACIDS.index(letter), :20] / 2)
    return odds / odds.sum()


def test_a_sequence_alone_gets_blosums_substitutions():
    np.testing.assert_allclose(profile("WD"), [substituted("W"), substituted("D")])


def test_a_worked_example():
    # The weights are 1/4, 1/4 and 1/2: the two copies share what the third has alone.
    # Both columns hold two kinds of residue, so the counts weigh 1 against 10 pseudocounts.
    observed = np.array([letter in "WF" for letter in AMINO_ACIDS]) / 2
    expected = (observed + 10 * (substituted("W") + substituted("F")) / 2) / 11
    np.testing.assert_allclose(profile("WD", "WD", "FkkE")[0], expected)


@pytest.mark.parametrize(
    "rows", [[""], ["XX"], ["WXD", "-X-"], ["XXX", "W--"], ["WXD", "--E", "F-D"]]
)
def test_gaps_and_unknown_residues_still_give_probabilities(rows):
    found = profile(*rows)
    assert found.shape == (len(rows[0]), 20)
    assert (found > 0).all()
    np.testing.assert_allclose(found.sum(axis=1), 1, rtol=1e-6)
