import numpy as np
import pytest
from samples import mutated, needs_programs, random_protein

from scopbench.homologs.alignment import Alignment, Homolog
from scopbench.psiblast import psiblast_evalues


@needs_programs
def test_a_profile_finds_remote_relatives_that_its_query_alone_does_not():
    random = np.random.default_rng(0)
    ancestor = random_protein(random, 120)
    query, *rows = (mutated(random, ancestor, 0.55) for _ in range(30))
    homologs = tuple(Homolog("same id", row[:50] + "ww" + row[50:110] + "-" * 10) for row in rows)
    remote = [mutated(random, ancestor, 0.65) for _ in range(20)]
    unrelated = [random_protein(random, 120) for _ in range(20)]
    alignments = [Alignment("XXX"), Alignment(query), Alignment(query, homologs)]
    evalues = psiblast_evalues(alignments, remote + unrelated, cutoff=1e4, database_size=10**6)
    nothing, alone, with_homologs = evalues < 1e-3
    assert not nothing.any()
    assert alone.sum() < 5
    assert with_homologs[:20].sum() > 15
    assert not with_homologs[20:].any()


@needs_programs
@pytest.mark.parametrize("query", ["AGGATGAAGNAGGAGAAGTG", "AGGKTGAVGNAGSAGRAGTM"])
def test_a_protein_that_looks_like_dna_is_searched_without_its_homologs(query):
    alignment = Alignment(query, (Homolog("relative", "W" + query[1:]),))
    found, alone = psiblast_evalues(
        [alignment, Alignment(query)], [query], cutoff=1e4, database_size=10**6
    )
    assert found == alone < np.inf
