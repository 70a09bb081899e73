from itertools import pairwise

import numpy as np
import pytest
from samples import random_protein
from trained import detector, task_sets

from scopbench.datasets.dataset import Role
from scopbench.detectors import Library, scan
from scopbench.detectors.scanning import Hit, without_overlaps

FAMILIES = ("1.41.1.5", "3.32.1.8")


@pytest.mark.parametrize("method", ["mismatch", "fused-sequence"])
def test_each_domain_of_a_chimera_is_found_in_its_place(method):
    library, random = Library(detector(method, x) for x in FAMILIES), np.random.default_rng(0)
    hand, loop = (detector(method, x).examples_[0] for x in FAMILIES)
    parts = [random_protein(random, 70), hand, loop, random_protein(random, 90), hand]
    edges = np.cumsum([0, *map(len, parts)])
    hits, *others = scan(library, ["".join(parts), random_protein(random, 900), "X" * 50, "M", ""])
    assert [hit.model for hit in hits] == [library.names[n] for n in (0, 1, 0)]
    for hit, part in zip(hits, (1, 2, 4), strict=True):
        assert [hit.start, hit.end] == pytest.approx(edges[part : part + 2], abs=10)
    assert not any(others)


def test_a_proteins_hits_do_not_depend_on_the_others():
    library, proteins = Library([detector()]), task_sets()[Role.TEST_POSITIVE]
    assert scan(library, proteins)[1] == scan(library, proteins[1:2])[0] != []


def test_what_is_left_never_overlaps_and_holds_the_best():
    random = np.random.default_rng(0)
    for _ in range(500):
        hits = []
        for _ in range(8):
            start, first, last, end = np.sort(random.choice(60, 4, replace=False)).tolist()
            hits.append(Hit(random.choice(["a", "b"]), start, end, first, last, 0, random.random()))
        kept = without_overlaps(hits)
        assert all(a.end <= b.start for a, b in pairwise(kept))
        assert all(x.start <= x.core_start < x.core_end <= x.end for x in kept)
        assert min(x.evalue for x in kept) == min(x.evalue for x in hits)
