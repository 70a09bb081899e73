import numpy as np
import pytest
from pyhmmer.easel import Alphabet, TextSequence, TextSequenceBlock
from pyhmmer.plan7 import HMM, Background, Builder, Pipeline
from pyhmmer.plan7 import Transitions as T
from samples import demo, demo_family, mutated, on_one_thread, random_protein
from slow_hmm import SlowModel

from scopbench.alphabet import AMINO_ACIDS
from scopbench.errors import InputError
from scopbench.hmm import build_hmms, fisher_scores, forward_scores
from scopbench.hmm.scores import mixture_means

AMINO = Alphabet.amino()


def model_of(sequence):
    digital = TextSequence(name="guide", sequence=sequence).digitize(AMINO)
    return Builder(AMINO).build(digital, Background(AMINO))[0]


@pytest.mark.parametrize(
    ("states", "sequence"),
    [(1, "WA"), (2, "ACDW"), (3, "KXLM"), (4, "GHY"), (9, "PC"), (17, "MW"), (20, "F")],
)
def test_forward_backward_equals_the_enumeration_of_paths(states, sequence):
    hmm = HMM.sample(AMINO, states, randomness=states)
    slow = SlowModel(hmm, len(sequence))
    total, counts = 0.0, np.zeros((states + 1, 20))
    for weight, matches in slow.paths(sequence):
        total += weight
        for letter, state in matches:
            if letter in AMINO_ACIDS:
                counts[state, AMINO_ACIDS.index(letter)] += weight
    counts = counts[1:] / total
    nats = np.log(total) - slow.null
    assert forward_scores(hmm, [sequence])[0] * np.log(2) == pytest.approx(nats, abs=1e-5)
    assert slow.log_odds(sequence) == pytest.approx(nats, abs=1e-9)
    expected = counts / slow.emissions[1:] - counts.sum(axis=1, keepdims=True)
    found = fisher_scores(hmm, [sequence], reduce=False)
    np.testing.assert_allclose(found[0], expected.ravel(), rtol=1e-4, atol=1e-6)


def test_forward_agrees_with_hmmer_on_real_proteins():
    family = [sequence for sequence in demo_family("3.32.1.8") if "X" not in sequence]
    [hmm] = build_hmms(family, guides=1)
    targets = [*family, family[0] * 6, family[1][20:90], *demo_family("3.32.1.1")]
    block = TextSequenceBlock(TextSequence(name=str(n), sequence=s) for n, s in enumerate(targets))
    hits = Pipeline(AMINO, F1=1, F2=1, F3=1, null2=False).search_hmm(hmm, block.digitize(AMINO))
    assert len(hits) >= len(family)
    ours = forward_scores(hmm, [targets[int(hit.name)] for hit in hits])
    np.testing.assert_allclose(ours, [hit.pre_score for hit in hits], atol=2e-3)


def hard_cases():
    random = np.random.default_rng(0)
    short, long = random_protein(random, 90), random_protein(random, 700)
    return {
        "unrelated": (short, random_protein(random, 120)),
        "identical": (long, long),
        "near-identical": (long, mutated(random, long, 0.02)),
        "tandem repeats": (short, mutated(random, short, 0.3) + short * 12),
        "long flanks": (short, random_protein(random, 1500) + short + "X" * 50),
        "long deletion": (long, long[:200] + long[230:420] + long[600:]),
        "long insertion": (short, short[:40] + random_protein(random, 25) + short[40:]),
        "low complexity": ("W" * 150, "W" * 400),
    }


@pytest.mark.parametrize(("guide", "sequence"), hard_cases().values(), ids=hard_cases())
def test_fisher_scores_equal_finite_differences(guide, sequence):
    hmm = model_of(guide)
    slow = SlowModel(hmm, len(sequence))
    nats = forward_scores(hmm, [sequence])[0] * np.log(2)
    assert nats == pytest.approx(slow.log_odds(sequence), rel=1e-6, abs=1e-4)

    # Move a state's emissions toward a mixture component: the largest score, and two others.
    found = fisher_scores(hmm, [sequence]).reshape(hmm.M, 9)
    largest = np.unravel_index(np.abs(found).argmax(), found.shape)
    for state, component in (largest, (0, 2), (hmm.M // 2, 7)):
        original, step, sides = slow.emissions[state + 1].copy(), 1e-5, []
        for sign in (1, -1):
            slow.emissions[state + 1] = original + sign * step * (
                mixture_means()[component] - original
            )
            sides.append(slow.log_odds(sequence))
        slow.emissions[state + 1] = original
        slope = (sides[0] - sides[1]) / (2 * step)
        assert found[state, component] == pytest.approx(slope, rel=1e-3, abs=1e-4)


def test_deletions_that_cross_many_lanes_are_exact():
    hmm = HMM.sample(AMINO, 61, randomness=1)
    transitions = np.asarray(hmm.transition_probabilities)
    transitions[1:-1, T.DD], transitions[1:-1, T.DM] = 0.97, 0.03
    sequence = random_protein(np.random.default_rng(1), 40)
    slow = SlowModel(hmm, len(sequence))
    base = slow.log_odds(sequence)
    assert forward_scores(hmm, [sequence])[0] * np.log(2) == pytest.approx(base, abs=1e-4)

    found = fisher_scores(hmm, [sequence], reduce=False).reshape(hmm.M, 20)
    letter = np.eye(20)[AMINO_ACIDS.index(sequence[5])]
    for state in range(hmm.M):
        original = slow.emissions[state + 1].copy()
        slow.emissions[state + 1] += 1e-8 * (letter - original)
        slope = (slow.log_odds(sequence) - base) / 1e-8
        slow.emissions[state + 1] = original
        assert found[state] @ letter == pytest.approx(slope, rel=2e-3, abs=1e-4)


def test_a_row_depends_only_on_its_own_sequence_whatever_its_case():
    family = demo_family("1.41.1.5")
    hmm = model_of(family[0])
    together = fisher_scores(hmm, [*family, "", "X"])
    assert together.shape == (len(family) + 2, 9 * hmm.M)
    np.testing.assert_array_equal(fisher_scores(hmm, [family[3].lower()])[0], together[3])
    assert not together[-2:].any()
    assert fisher_scores(hmm, []).shape == (0, 9 * hmm.M)


def test_a_model_of_dna_is_refused():
    with pytest.raises(InputError, match="not a model of proteins"):
        fisher_scores(HMM.sample(Alphabet.dna(), 5, randomness=1), ["ACGT"])


@pytest.mark.parametrize("scores", [fisher_scores, forward_scores])
def test_the_number_of_threads_changes_nothing(scores):
    X = demo().distinct()
    hmm = model_of(X[0])
    np.testing.assert_array_equal(on_one_thread(scores, hmm, X), scores(hmm, X))
