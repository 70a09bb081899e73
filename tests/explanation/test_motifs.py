import numpy as np
from samples import random_protein

from scopbench.alphabet import PROTEIN
from scopbench.detectors import Detector
from scopbench.explanation.motifs import find_motifs
from scopbench.explanation.proteins import top_kmers, top_motifs


def test_the_top_motif_is_the_one_that_tells_the_classes_apart():
    random = np.random.default_rng(0)

    def protein(*motifs):
        return "".join(random_protein(random, random.integers(10, 30)) + x for x in (*motifs, ""))

    positives = [protein("WCHMYFWC", f"DE{random_protein(random, 1)}KRN") for _ in range(25)]
    negatives = [protein("WCHMYFWC", "") for _ in range(100)]
    trained = Detector("mismatch").fit(positives + negatives, [1] * 25 + [0] * 100)
    [motif] = top_motifs(trained, 1)
    assert motif.pattern(PROTEIN) == "DExKRN"
    assert all(trained.examples_[n][start:].startswith("DE") for n, start in motif.sites)
    assert "KRN" in top_kmers(trained)["kmer"][0] or "DE" in top_kmers(trained)["kmer"][0]


def test_nothing_shared_is_no_motif():
    codes = [np.full(12, letter, np.uint8) for letter in range(5)]
    assert find_motifs(codes, [np.ones(12)] * 5, 20, width=12, count=3) == []
    assert find_motifs(codes, [np.zeros(12)] * 5, 20, width=4, count=3) == []
