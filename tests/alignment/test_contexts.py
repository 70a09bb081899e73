import cmath
from math import exp, pi, radians, sqrt, tanh

import numpy as np
import pandas as pd
import pytest
from samples import DEMO_FASTA, demo, demo_family, mutated, random_protein
from scoring_matrices import ScoringMatrix
from slow_alignment import in_log_space

from scopbench.alphabet import AMINO_ACIDS
from scopbench.blosum import background
from scopbench.methods.fused_sequence import FusedSequenceSVM

SCALES = pd.read_csv(DEMO_FASTA.with_name("scales.tsv"), sep="\t", index_col="residue")
REACH = range(-10, 11)
SETTINGS = {
    "matrix": "BLOSUM62",
    "sharpness": 0.9,
    "pair": 0.9,
    "gap_open": 0.03,
    "gap_extend": 0.6,
    "order": 0.3,
    "ends": 0.5,
    "like_order": 0.4,
    "like_amphipathy": 0.2,
}


def standardized(scale):
    scale = scale[list(AMINO_ACIDS)] - scale[list(AMINO_ACIDS)] @ background()
    return (scale / sqrt(scale**2 @ background())).to_dict()


def window(deviation):
    weights = np.array([exp(-(k**2) / (2 * deviation**2)) for k in REACH])
    return weights / weights.sum()


def tracks(x):
    structure = standardized(SCALES["helix"] + SCALES["strand"])
    hydropathy = standardized(SCALES["hydropathy"])
    band, envelope = window(2) - window(6), window(3)
    turns = np.array([cmath.exp(1j * radians(100) * k) for k in REACH])
    for i in range(len(x)):
        around = [x[i + k] if 0 <= i + k < len(x) else "X" for k in REACH]
        order = band @ [structure.get(a, 0) for a in around] / sqrt(band @ band)
        moment = abs(envelope * turns @ [hydropathy.get(a, 0) for a in around])
        count = 0.3 * order + 0.5 * exp(-min(i, len(x) - 1 - i) / 6)
        yield count, tanh(order / 2), tanh(moment / sqrt(envelope @ envelope) - sqrt(pi) / 2)


def slow_kernel(x, y):
    scores = np.array(ScoringMatrix.from_name("BLOSUM62").shuffle(AMINO_ACIDS), float)
    low, high = 0.1, 1
    while high - low > 1e-12:
        unit = (low + high) / 2
        too_large = background() @ np.exp(unit * scores) @ background() > 1
        low, high = (low, unit) if too_large else (unit, high)
    rows, columns = ([(AMINO_ACIDS + "X").index(a) for a in z] for z in (x, y))
    pairs = np.log(0.9) + 0.9 * unit * np.pad(scores, (0, 1))[rows][:, columns]
    u, v = (np.array(list(tracks(z))).reshape(-1, 3).T for z in (x, y))
    pairs += np.add.outer(u[0], v[0])
    pairs += np.log(1 + 0.4 * np.outer(u[1], v[1]) + 0.2 * np.outer(u[2], v[2]))
    return in_log_space(pairs, np.log(0.03), np.log(0.6))


def related_at_length(length):
    random = np.random.default_rng(length)
    x = random_protein(random, length)
    return [x, mutated(random, x, 0.1)[7:]]


@pytest.mark.parametrize(
    "X",
    [
        pytest.param(["", "W", "DX", *demo_family("1.4.1.1")[:2], demo().distinct()[9]], id="real"),
        pytest.param(related_at_length(151), id="past single precision"),
        pytest.param(related_at_length(900), id="past double precision"),
    ],
)
def test_the_kernel_equals_its_definition(X):
    found = FusedSequenceSVM(**SETTINGS).representation().between(X[:4], X)
    np.testing.assert_allclose(found, [[slow_kernel(x, y) for y in X] for x in X[:4]], rtol=2e-6)


def test_a_sequences_context_ends_with_it():
    gram, X = FusedSequenceSVM().representation(), ["IVIVI", "GPG", *demo().distinct()[::20]]
    whole = gram.between(X, X)
    np.testing.assert_array_equal(gram.between(X[1:2], X[::3]), whole[1:2, ::3])
    np.testing.assert_array_equal(gram.diagonal(X), whole.diagonal())
