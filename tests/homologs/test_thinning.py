from collections import Counter

import numpy as np
from samples import mutated, random_protein

from scopbench.homologs.alignment import Alignment, Homolog
from scopbench.homologs.thinning import thin_homologs
from scopbench.identity import identities


def family(seed, shares):
    random = np.random.default_rng(seed)
    query = random_protein(random, 100)
    rows = [mutated(random, query, share) for share in shares]
    return Alignment(query, tuple(Homolog(f"{seed} {n}", row) for n, row in enumerate(rows)))


def test_the_queries_share_the_places_however_many_homologs_each_has():
    alignments = [
        family(0, [0.3] * 200),
        family(1, [0.3] * 20),
        family(2, [0.3] * 2),
        family(3, []),
    ]
    kept = thin_homologs(alignments, 22)
    assert Counter(homolog.id[0] for homolog in kept) == {"0": 10, "1": 10, "2": 2}
    assert thin_homologs(alignments, 0) == []


def test_nothing_kept_is_90_percent_identical_to_another_or_to_a_query():
    first = family(0, np.linspace(0, 0.25, 60))
    second = Alignment(first.homologs[40].row, first.homologs)
    segments = [homolog.segment for homolog in thin_homologs([first, second], 1000)]
    assert 10 < len(segments) < 50
    for position, segment in enumerate(segments):
        assert identities(segment, [first.query, second.query, *segments[:position]]).max() < 0.9


def test_the_most_remote_homolog_comes_first_and_a_fragment_never():
    query, homologs = family(0, [0.2, 0.6, 0.3, 0.8])
    fragment = homologs[3]._replace(row=homologs[3].row[:40] + "-" * 60)
    kept = thin_homologs([Alignment(query, (*homologs[:3], fragment))], 9)
    assert [homolog.id for homolog in kept] == ["0 1", "0 2", "0 0"]
