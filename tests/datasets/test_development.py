from functools import cache

import numpy as np
from samples import mutated, random_protein

from scopbench.datasets import development
from scopbench.datasets.dataset import Dataset, Domain, Task, fold_of
from scopbench.datasets.development import HALVES, development_set

RANDOM = np.random.default_rng(0)
SIZES = {f"c.{fold}.1.{family}": 10 for fold in range(1, 7) for family in (1, 2)}
SIZES |= {f"d.{fold}.1.1": 3 for fold in range(20)}
DOMAINS = [
    Domain(f"{family}#{n}", random_protein(RANDOM, 80), family)
    for family, size in SIZES.items()
    for n in range(size)
]


@cache
def benchmark():
    """Its positives are relatives of c.1.1 and c.2.1, and its negative of c.3.1."""
    relatives = [mutated(RANDOM, DOMAINS[index].sequence, 0.2) for index in (0, 20, 40)]
    domains = [Domain(str(n), sequence, "3.32.1.8") for n, sequence in enumerate(relatives)]
    return Dataset(domains, [Task("t", "t", np.array([1, 3, 2], np.uint8))])


def test_the_halves_share_no_tested_fold_and_hold_nothing_that_the_benchmark_tests():
    halves = [development_set(DOMAINS, benchmark(), half) for half in HALVES]
    tested = [set(map(fold_of, half.families())) for half in halves]
    assert tested[0] | tested[1] == {"c.3", "c.4", "c.5", "c.6"}
    for half, own in zip(halves, tested, strict=True):
        assert len(own) == 2
        assert {fold_of(d.family) for d in half.domains if d.family.startswith("c")} == own


def test_a_half_is_filled_to_its_size_whatever_the_order_of_the_records(monkeypatch):
    monkeypatch.setattr(development, "_SIZE", 70)
    first, second = (development_set(d, benchmark(), "choosing") for d in (DOMAINS, DOMAINS[::-1]))
    assert len(first.domains) == 70
    assert first.domains == second.domains
