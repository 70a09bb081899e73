import numpy as np
import pytest
from samples import demo_family, mutated, random_protein

from scopbench.errors import InputError
from scopbench.hmm import build_hmms, forward_scores
from scopbench.hmm.build import choose_guides


def clusters(sizes):
    random = np.random.default_rng(0)
    founders = [random_protein(random, 80 + 10 * number) for number in range(len(sizes))]
    return [
        [mutated(random, f, 0.3) for _ in range(n)] for f, n in zip(founders, sizes, strict=True)
    ]


def test_guides_come_from_different_clusters():
    groups = clusters([12, 4, 3])
    guides = choose_guides(tuple(sequence for group in groups for sequence in group), 3)
    assert sorted(map(len, guides)) == [80, 90, 100]


def test_a_model_is_rebuilt_from_the_sequences_that_align_and_no_others(monkeypatch):
    monkeypatch.setattr("scopbench.hmm.hmmer._INCLUSION", 1e-6)  # so that none joins by chance
    large, small = clusters([9, 3])
    models = {hmm.M: hmm for hmm in build_hmms(large + small, guides=2)}
    assert (models[80].nseq, models[90].nseq) == (9 + 1, 3 + 1)  # the guide is also the seed
    assert forward_scores(models[80], large).min() > 30 > forward_scores(models[80], small).max()


def test_order_case_and_repeats_change_no_model():
    family = demo_family("1.4.1.1")
    again = [sequence.lower() for sequence in family[::-1]] + family[:2]
    for first, second in zip(build_hmms(family), build_hmms(again), strict=True):
        np.testing.assert_array_equal(first.match_emissions, second.match_emissions)


@pytest.mark.parametrize("sequence", ["GGLSL", "A", "XXWXX"])
def test_a_tiny_guide_gives_a_model(sequence):
    [hmm] = build_hmms([sequence, "XXX"])
    assert len(sequence) == hmm.M
    assert np.isfinite(forward_scores(hmm, ["ACDEFW"])).all()


def test_unknown_residues_alone_are_refused():
    with pytest.raises(InputError, match="known amino acid"):
        build_hmms(["XXXX", ""])
