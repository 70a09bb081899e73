"""Simulated windows of DNA."""

import numpy as np

FIRST, SECOND = "TGACGTAAGC", "CCATTAGGTC"


def random_dna(random, length, letters="ACGT"):
    return "".join(random.choice(list(letters), length))


def other_strand(sequence):
    return sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))


def planted(window, motif, start):
    return window[:start] + motif + window[start + len(motif) :]


def at_a_position(count, seed=0):
    """Every other window holds GATTAC from its 11th base."""
    random, labels = np.random.default_rng(seed), np.arange(count) % 2
    return [planted(random_dna(random, 30), "GATTAC" * x, 10) for x in labels], labels


def with_modules(count, seed=0):
    """Every window holds both motifs, on either strand. In a positive they start 25 bases apart."""
    random, labels, windows = np.random.default_rng(seed), np.arange(count) % 2, []
    for positive in labels:
        distance = 25 if positive else random.choice([*range(11, 20), *range(31, 60)])
        start, window = random.integers(90 - distance), random_dna(random, 100)
        window = planted(planted(window, FIRST, start), SECOND, start + distance)
        windows.append(other_strand(window) if random.random() < 0.5 else window)
    return windows, labels
