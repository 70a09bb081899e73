"""Each method equals its definition, written out with the plainest tools."""

from itertools import compress

import numpy as np
import pytest
from samples import database, demo, demo_family, needs_esm, needs_programs, thin_esm
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize
from sklearn.svm import SVC
from slow_alignment import in_log_space

from scopbench.alignment.posteriors import pair_posteriors
from scopbench.alphabet import encode, shortest_first
from scopbench.blast import blast_evalues
from scopbench.blosum import background
from scopbench.esm import _load, embed
from scopbench.hmm import build_hmms, fisher_scores, forward_scores
from scopbench.hmm.profile import softened
from scopbench.homologs.profile import profile_of
from scopbench.homologs.thinning import thin_homologs
from scopbench.kernels import local_alignment_kernel, mismatch_kernel
from scopbench.methods.blast import BestBlastHit
from scopbench.methods.blast_homologs import HomologBlastHit
from scopbench.methods.esm import EmbeddingSVM
from scopbench.methods.fisher import FisherSVM
from scopbench.methods.fisher_homologs import HomologFisherSVM
from scopbench.methods.fisher_separate import SeparateFisherSVM
from scopbench.methods.fused import FusedSVM
from scopbench.methods.fused_sequence import FusedSequenceSVM
from scopbench.methods.hmm import BestHMM
from scopbench.methods.hmm_homologs import BestHomologHMM
from scopbench.methods.length import NearestLength
from scopbench.methods.local_alignment import LocalAlignmentSVM
from scopbench.methods.mismatch import MismatchSVM
from scopbench.methods.mismatch_homologs import HomologMismatchSVM
from scopbench.methods.pairwise import PairwiseSVM
from scopbench.methods.profile_alignment import ProfileAlignmentSVM
from scopbench.methods.psiblast import BestPsiBlastHit
from scopbench.methods.spectrum import SpectrumSVM
from scopbench.psiblast import psiblast_evalues
from scopbench.representations.homologs import HomologSearch

POSITIVES = demo_family("1.4.1.1")[:6] + demo_family("1.4.1.3")
OTHERS = [domain.sequence for domain in demo().domains if not domain.family.startswith("1.4.")]
X, Y = POSITIVES + OTHERS[:90], np.arange(len(POSITIVES) + 90) < len(POSITIVES)
TEST = demo_family("1.4.1.1")[6:] + OTHERS[90:120]


def svm_scores(train_kernel, test_kernel, C=1, y=Y):
    svm = SVC(C=C, kernel="precomputed", tol=1e-7).fit(train_kernel, y)
    return svm.decision_function(test_kernel)


def gaussian_svm_scores(train, test, y=Y):
    width = np.median(cdist(train[y], train[~y]).min(axis=1))
    kernels = (np.exp(-(cdist(u, train) ** 2) / (2 * width**2)) for u in (train, test))
    return svm_scores(*kernels, y=y)


def test_blast_is_the_best_hit_and_no_hit_ranks_last():
    best = blast_evalues(POSITIVES, TEST, cutoff=100, database_size=3 * 10**6).min(axis=0)
    scores, hit = BestBlastHit(cutoff=100).fit(X, Y).decision_function(TEST), np.isfinite(best)
    np.testing.assert_allclose(scores[hit], -np.log(best[hit]))
    [last] = set(scores[~hit])
    assert last < scores[hit].min()


def test_hmm_is_the_best_score_against_the_reversed_sequence():
    hmms = build_hmms(POSITIVES, guides=2)
    expected = [max(-np.diff(forward_scores(h, [x, x[::-1]]))[0] for h in hmms) for x in TEST]
    np.testing.assert_allclose(BestHMM(guides=2).fit(X, Y).decision_function(TEST), expected)


@pytest.mark.parametrize(("combine", "reduce"), [("average", np.mean), ("maximum", np.max)])
def test_fisher_is_an_svm_for_each_hmm_with_the_papers_width(combine, reduce):
    hmms = build_hmms(POSITIVES, guides=2)
    expected = [gaussian_svm_scores(fisher_scores(h, X), fisher_scores(h, TEST)) for h in hmms]
    scores = FisherSVM(guides=2, combine=combine).fit(X, Y).decision_function(TEST)
    np.testing.assert_allclose(scores, reduce(expected, axis=0), atol=1e-3)


def test_the_papers_svm_has_no_bias_and_weights_up_to_1():
    [expert] = FisherSVM(guides=1, bias=False).fit(X, Y).experts_
    assert expert.svm.expansion.bias == 0
    assert np.abs(expert.svm.expansion.weights).max() <= 1


@pytest.mark.parametrize(
    ("method", "k", "m"),
    [(SpectrumSVM(), 3, 0), (MismatchSVM(), 5, 1), (MismatchSVM(k=4, C=9), 4, 1)],
)
def test_string_kernels_are_normalised_for_an_svm(method, k, m):
    expected = svm_scores(*(mismatch_kernel(Z, X, k, m, True) for Z in (X, TEST)), C=method.C)
    np.testing.assert_allclose(method.fit(X, Y).decision_function(TEST), expected, atol=1e-3)


def test_length_is_the_distance_from_the_positives_median():
    model = NearestLength().fit(["A" * 9, "C" * 19, "D" * 99, "E" * 50], [1, 1, 1, 0])
    np.testing.assert_allclose(
        model.decision_function(["W" * 19, "W" * 39, "W" * 9]), -np.log([1, 2, 2])
    )


def test_local_alignment_is_normalised_for_an_svm():
    kernels = (local_alignment_kernel(Z, X, 0.3, 9, 2, normalize=True) for Z in (X, TEST))
    model = LocalAlignmentSVM(beta=0.3, gap_open=9, gap_extend=2).fit(X, Y)
    np.testing.assert_allclose(model.decision_function(TEST), svm_scores(*kernels), atol=1e-3)


def test_pairwise_is_an_svm_on_the_p_values_of_smith_waterman_scores():
    train, test = ([x[:60] for x in Z] for Z in (X, TEST))  # so that no P underflows

    def features(Z):
        scores = np.floor(local_alignment_kernel(Z, train, beta=50, gap_open=12) + 0.01)
        cells = np.outer([len(x) for x in Z], [len(x) for x in train])
        return normalize(-np.log(-np.expm1(-0.041 * cells * np.exp(-0.267 * scores))))

    expected = gaussian_svm_scores(features(train), features(test))
    scores = PairwiseSVM(C=1).fit(train, Y).decision_function(test)
    np.testing.assert_allclose(scores, expected, atol=1e-3)


def test_fisher_can_soften_its_models_and_compress_their_scores():
    [hmm] = build_hmms(POSITIVES, guides=1)
    scores = (fisher_scores(softened(hmm, 0.7), Z) for Z in (X, TEST))
    expected = gaussian_svm_scores(*(np.sign(u) * np.sqrt(np.abs(u)) for u in scores))
    model = FisherSVM(guides=1, sharpness=0.7, power=0.5).fit(X, Y)
    np.testing.assert_allclose(model.decision_function(TEST), expected, atol=1e-3)


def test_a_separate_svm_never_trains_on_what_its_hmm_was_built_from(monkeypatch):
    built, trained, train = [], [], SeparateFisherSVM._train

    def building(sequences, guides):
        built.append(set(sequences))
        return build_hmms(sequences, guides)

    def training(self, hmm, sequences, positive):
        trained.append(set(compress(sequences, positive)))
        assert (~positive).sum() == 90
        return train(self, hmm, sequences, positive)

    monkeypatch.setattr("scopbench.methods.fisher_separate.build_hmms", building)
    monkeypatch.setattr(SeparateFisherSVM, "_train", training)
    SeparateFisherSVM(guides=1).fit(X, Y)
    assert trained == built[::-1]
    assert sorted([*built[0], *built[1]]) == sorted(POSITIVES)
    assert abs(len(built[0]) - len(built[1])) <= 1


def trained_with_homologs(kind, **settings):
    """The model, the positives' alignments, and the training set with 12 homologs added."""
    alignments = HomologSearch(database()).align(sorted(POSITIVES))
    added = [homolog.segment for homolog in thin_homologs(alignments, 12)]
    assert len(added) == 12
    model = kind(homologs=database(), **settings).fit(X, Y)
    assert {homolog.segment for homolog in model.homologs_} >= set(added)
    return model, tuple(alignments), X + added, np.append(Y, [True] * 12)


@needs_programs
class TestWithHomologs:
    @pytest.mark.parametrize(
        ("kind", "plain", "settings"),
        [
            (HomologBlastHit, BestBlastHit, {"homolog_cutoff": 10_000}),
            (HomologMismatchSVM, MismatchSVM, {}),
        ],
    )
    def test_homologs_join_the_training_positives(self, kind, plain, settings):
        model, _, sequences, labels = trained_with_homologs(kind, added=12, **settings)
        expected = plain().fit(sequences, labels).decision_function(TEST)
        np.testing.assert_allclose(model.decision_function(TEST), expected, atol=1e-3)

    def test_fisher_is_built_on_the_models_that_it_is_compared_with(self):
        hmms = trained_with_homologs(BestHomologHMM, guides=2)[0].hmms_
        model, _, sequences, labels = trained_with_homologs(
            HomologFisherSVM, added=12, guides=2, sharpness=1, power=1
        )
        expected = [
            gaussian_svm_scores(fisher_scores(hmm, sequences), fisher_scores(hmm, TEST), labels)
            for hmm in hmms
        ]
        np.testing.assert_allclose(model.decision_function(TEST), np.mean(expected, 0), atol=1e-3)

    def test_psiblast_is_the_best_hit_of_the_positives_profiles(self):
        model, alignments, *_ = trained_with_homologs(BestPsiBlastHit)
        evalues = psiblast_evalues(alignments, TEST, cutoff=10_000, database_size=3 * 10**6)
        expected = -np.log(evalues.min(axis=0).clip(max=100_000))
        np.testing.assert_allclose(model.decision_function(TEST), expected)


def cosines(gram, sequences):
    kernel = gram.between(sequences, sequences)
    return kernel / np.sqrt(np.outer(kernel.diagonal(), kernel.diagonal()))


def test_with_no_relatives_fused_sequence_is_an_svm_on_a_power_of_the_cosines():
    model = FusedSequenceSVM(relatives=0, power=0.7, C=3)
    kernel = cosines(model.representation(), X + TEST)[:, : len(X)] ** 0.7
    expected = svm_scores(kernel[: len(X)], kernel[len(X) :], C=3)
    np.testing.assert_allclose(model.fit(X, Y).decision_function(TEST), expected, atol=1e-3)


def test_fused_sequence_sets_each_positives_profile_against_the_other_sequences():
    positives, others = shortest_first(POSITIVES[2:7]), OTHERS[:12] + TEST[:5]
    model = FusedSequenceSVM(relatives=3, own=0.8, power=0.7, C=3)
    gram, lenders = model.representation(), [0, 2, 4]
    pairs, *gaps = gram.scoring()
    kernel, norms = cosines(gram, positives + others), gram.diagonal(positives + others)
    shares = 1 / (kernel[lenders] ** 4).sum(axis=0).clip(min=1)

    def residues(x):
        return np.eye(21)[encode([x]).codes]

    def weights(x, profile, y):
        return (
            profile
            @ pairs
            @ residues(y).T
            * (gram.chains([x]).contexts @ gram.chains([y]).contexts.T)
        )

    for n, x in enumerate(positives):
        counts = 0.8 * shares[n] * residues(x)
        for lender in set(lenders) - {n}:
            y = positives[lender]
            counts += (
                shares[lender]
                * pair_posteriors(weights(x, residues(x), y), *gaps) ** 2
                @ residues(y)
            )
        for k, y in enumerate(others, start=5):
            log_sum = in_log_space(np.log(weights(x, normalize(counts, "l1"), y)), *gaps)
            kernel[n, k] = kernel[k, n] = log_sum / np.sqrt(norms[n] * norms[k])

    labels = np.arange(17) < 5
    expected = svm_scores(kernel[:17, :17] ** 0.7, kernel[17:, :17] ** 0.7, C=3, y=labels)
    scores = model.fit(positives + others[:12], labels).decision_function(others[12:])
    np.testing.assert_allclose(scores, expected, atol=1e-3)


@needs_programs
def test_profile_alignment_weighs_pairs_of_profile_columns_and_gaps():
    some = [POSITIVES[0], POSITIVES[-1], OTHERS[0]]
    profiles = list(map(profile_of, HomologSearch(database()).align(some)))
    expected = [
        [in_log_space(np.log(0.9 * f / background() @ g.T), *np.log([0.03, 0.6])) for g in profiles]
        for f in profiles
    ]
    model = ProfileAlignmentSVM(homologs=database(), pair=0.9, gap_open=0.03, gap_extend=0.6)
    np.testing.assert_allclose(model.representation().between(some, some), expected, rtol=1e-6)


def standardised(states):
    return (states - states[: len(X)].mean(axis=0)) / states[: len(X)].std(axis=0)


@needs_esm
def test_esm_is_a_gaussian_svm_on_standardised_means():
    states = standardised(embed(X + TEST, thin_esm()).astype(float))
    expected = gaussian_svm_scores(states[: len(X)], states[len(X) :])
    scores = EmbeddingSVM(model=thin_esm()).fit(X, Y).decision_function(TEST)
    np.testing.assert_allclose(scores, expected, atol=1e-3)


@needs_esm
@needs_programs
def test_fused_sums_two_kernels_and_standardises_on_the_training_set_alone(tmp_path):
    network, tokenizer = _load.__wrapped__(thin_esm(), 1)
    network.encoder.layer = network.encoder.layer[::-1]  # another model, at no cost
    for part in (network, tokenizer):
        part.save_pretrained(tmp_path)
    models = [thin_esm(), str(tmp_path)]
    units = [normalize(standardised(embed(X + TEST, m, 0.3, 2).astype(float))) for m in models]
    alike = np.mean([unit @ unit.T for unit in units], axis=0)
    aligned = cosines(ProfileAlignmentSVM(homologs=database()).representation(), X + TEST)
    kernel = (aligned**0.7 + 0.4 * np.exp(alike - 1))[:, : len(X)]
    model = FusedSVM(homologs=database(), models=models, depth=0.3, weight=0.4, power=0.7, C=3)
    expected = svm_scores(kernel[: len(X)], kernel[len(X) :], C=3)
    np.testing.assert_allclose(model.fit(X, Y).decision_function(TEST), expected, atol=1e-3)
