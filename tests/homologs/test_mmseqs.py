import gzip
import re

import numpy as np
import pytest
from samples import demo_family, mutated, needs_programs, random_protein

from scopbench.errors import InputError
from scopbench.homologs.alignment import Alignment
from scopbench.homologs.mmseqs import index_database, search

pytestmark = needs_programs
RANDOM = np.random.default_rng(0)
QUERY, OTHER = demo_family("3.32.1.8")[0], demo_family("1.4.1.1")[0]
GAPPED = QUERY[:40] + "PWPWP" + QUERY[40:90] + QUERY[94:]
PROTEINS = [
    ("sp|P1|INSIDE", "D" * 50 + QUERY + "D" * 70),
    ("gapped", GAPPED),
    ("twice", mutated(RANDOM, QUERY, 0.3).lower()),
    ("twice", QUERY[:60] + "UOBZ" + QUERY[64:]),
    ("long", random_protein(RANDOM, 70_000) + OTHER),
    *((f"random{n}", random_protein(RANDOM, 200)) for n in range(20)),
]
ODD_QUERIES = [random_protein(RANDOM, 90), "GGLSL", "XXXXXXXX", ""]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my database")
    text = "".join(f">{name} a protein\r\n{sequence}\r\n" for name, sequence in PROTEINS)
    (folder / "db.fa.gz").write_bytes(gzip.compress(text.encode()))
    index_database(folder / "db.fa.gz", folder / "index")
    return folder / "index"


@pytest.fixture(scope="module")
def found(index):
    return search([QUERY, OTHER, *ODD_QUERIES], index)


def test_a_homolog_is_the_aligned_segment_and_not_the_whole_protein(found):
    assert found[0].homologs[0] == (f"sp|P1|INSIDE/51-{50 + len(QUERY)}", QUERY)


def test_a_row_marks_insertions_and_deletions(found):
    [gapped] = [homolog for homolog in found[0].homologs if homolog.id.startswith("gapped")]
    assert gapped.segment == GAPPED
    assert re.fullmatch("[A-Z]+[a-z]{5}[A-Z]+-{4}[A-Z]+", gapped.row)
    assert found[0].codes().shape == (5, len(QUERY))


def test_duplicate_ids_and_rare_letters_are_kept_apart(found):
    twice = [homolog.segment for homolog in found[0].homologs if homolog.id.startswith("twice/")]
    assert len(twice) == 2
    assert QUERY[:60] + "XXXX" + QUERY[64:] in twice


def test_a_domain_is_found_at_the_end_of_a_very_long_protein(found):
    assert found[1].homologs == ((f"long/70001-{70_000 + len(OTHER)}", OTHER),)


def test_a_query_with_no_hits_stands_alone(found, index):
    assert found[2:] == [Alignment(query) for query in ODD_QUERIES]
    assert search(["GGLSL"], index) == [Alignment("GGLSL")]


def test_an_alignment_depends_on_neither_the_other_queries_nor_the_threads(found, index):
    assert search([QUERY], index, threads=2) == found[:1]


def test_an_alignment_survives_as_text(found):
    assert [Alignment.from_a3m(alignment.to_a3m()) for alignment in found] == found


def test_a_database_of_dna_is_refused(tmp_path):
    (tmp_path / "db.fa").write_text(">gene\n" + "ACGT" * 30)
    with pytest.raises(InputError, match="line 1: 'gene' looks like DNA"):
        index_database(tmp_path / "db.fa", tmp_path / "index")
