import numpy as np
import pytest
from samples import mutated, random_protein

from scopbench.hmm import build_hmms, forward_scores
from scopbench.hmm.from_homologs import build_homolog_hmms
from scopbench.hmm.profile import match_emissions, softened
from scopbench.homologs.alignment import Alignment, Homolog

RANDOM = np.random.default_rng(0)
ANCESTOR = random_protein(RANDOM, 90)


def descendants(count, share=0.5):
    return [mutated(RANDOM, ANCESTOR, share) for _ in range(count)]


def aligned(query, rows):
    return Alignment(query, tuple(Homolog(str(n), row) for n, row in enumerate(rows)))


def test_homologs_bring_remote_relatives_within_reach():
    [guide], remote = descendants(1), descendants(20, 0.7)
    rows = [row[:30] + "ww" + row[30:80] + "-" * 10 for row in descendants(40)]
    [hmm], homologs = build_homolog_hmms((aligned(guide, rows),), 4)
    assert (hmm.M, len(homologs)) == (90, 40)
    [alone] = build_hmms([guide])
    assert forward_scores(hmm, remote).mean() > forward_scores(alone, remote).mean() + 5


def test_a_model_recruits_the_homologs_of_other_positives():
    first, second = descendants(2, 0.3)
    hmms, _ = build_homolog_hmms((aligned(first, []), aligned(second, descendants(20, 0.3))), 2)
    assert [hmm.nseq for hmm in hmms] == [22, 22]


def test_many_copies_of_one_homolog_weigh_little_more_than_one():
    guide, common, *rare = descendants(8, 0.3)
    copies = [mutated(RANDOM, common, 0.02) for _ in range(80)]
    [plain], [skewed] = (
        build_homolog_hmms((aligned(guide, [*rows, *rare]),), 1).hmms for rows in ([common], copies)
    )
    np.testing.assert_allclose(forward_scores(skewed, rare), forward_scores(plain, rare), rtol=0.1)


@pytest.mark.parametrize("guide", ["GGLSL", "A", "XXWXX", ANCESTOR])
def test_a_guide_with_no_homologs_gives_a_model(guide):
    [hmm], homologs = build_homolog_hmms((Alignment(guide), Alignment("XXX")), 4)
    assert (hmm.M, homologs) == (len(guide), ())
    assert np.isfinite(forward_scores(hmm, ["ACDEFW"])).all()


def test_softening_scales_the_log_odds_of_a_copy():
    [hmm] = build_hmms(descendants(5), guides=1)
    before = match_emissions(hmm)
    soft, background = (match_emissions(softened(hmm, sharpness)) for sharpness in (0.7, 0))
    np.testing.assert_allclose(soft.sum(axis=0), 1, rtol=1e-5)
    steps = [np.diff(np.log(emissions / background), axis=0) for emissions in (soft, before)]
    np.testing.assert_allclose(steps[0], 0.7 * steps[1], atol=1e-5)
    np.testing.assert_array_equal(match_emissions(hmm), before)
