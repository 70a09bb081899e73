"""The real workflow with a database of homologs, on a user's labelled files."""

import gzip
import re

import numpy as np
import pytest
from project import Project
from samples import database, demo, demo_family, needs_programs

from scopbench.homologs.mmseqs import search
from scopbench.methods.mismatch_homologs import HomologMismatchSVM
from scopbench.representations.homologs import HomologSearch
from scopbench.tables import read_table

pytestmark = needs_programs
CONFIG = ["labelled=tasks", "homologs=db.fa.gz", "methods=[mismatch-homologs]", "shards=1"]
FAMILY = demo_family("1.41.1.5")
OTHERS = [domain.sequence for domain in demo().domains if not domain.family.startswith("1.41.")]
TRAIN = dict.fromkeys(FAMILY[:5], 1) | dict.fromkeys(OTHERS[:20], 0)
TEST = dict.fromkeys(FAMILY[5:], 1) | dict.fromkeys(OTHERS[20:40], 0)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("homologs"))
    (project.folder / "tasks").mkdir()
    for split, labels in (("train", TRAIN), ("test", TEST)):
        records = (f">{label}\n{sequence}\n" for sequence, label in labels.items())
        (project.folder / f"tasks/1.10.{split}.fasta").write_text("".join(records))
    proteins = database().read_text() + f">leak\n{FAMILY[5]}\n"
    (project.folder / "db.fa.gz").write_bytes(gzip.compress(proteins.encode()))
    project.output = project.run("--config", *CONFIG)
    project.results = project.folder / "results" / "custom"
    return project


def test_the_scores_are_those_that_the_library_gives(project):
    model = HomologMismatchSVM(homologs=project.folder / "db.fa.gz")
    expected = model.fit(list(TRAIN), list(TRAIN.values())).decision_function(list(TEST))
    scores = read_table(project.results / "scores/mismatch-homologs.tsv.gz").set_index("id")
    in_order = scores.loc[[f"1.10.test.{number + 1}" for number in range(len(TEST))], "score"]
    np.testing.assert_allclose(in_order, expected)


def test_a_test_positive_in_the_database_is_found_and_reported_apart(project):
    seen = read_table(project.results / "seen.tsv")
    assert seen.loc[0, ["task", "id"]].tolist() == ["1.10", "1.10.test.1"]
    assert seen.loc[0, "homolog"].startswith("leak/")
    assert len(seen) < len(FAMILY) - 5
    summary = read_table(project.results / "summary-unseen.tsv")
    assert summary.loc[0, ["seen", "positives"]].tolist() == [len(seen), len(FAMILY) - 5]
    assert "Homologs are from db.fa.gz" in project.output
    assert "Without the test positives that are 90% identical" in project.output


def test_an_interrupted_search_repeats_only_its_missing_shard(project):
    assert "Nothing to be done" in project.run("--config", *CONFIG)
    tile = project.results / "work/representations/homologs/1"
    tile.rename(tile.with_name(".partial"))
    plan = project.run("--dry-run", "--config", *CONFIG, "settings={mismatch-homologs: {C: 2}}")
    tile.with_name(".partial").rename(tile)
    assert re.findall(r"tile=(\d+)", plan) == ["1"]
    assert "rule index_database" not in plan


def test_no_sequence_is_searched_twice(project, monkeypatch):
    searched, index = [], project.folder / "results/homologs/index"
    monkeypatch.setattr(
        "scopbench.representations.homologs.search",
        lambda queries, *_, **__: searched.extend(queries) or search(queries, index),
    )
    queries = [FAMILY[0], OTHERS[50], FAMILY[0]]
    assert HomologSearch(index).align(queries) == search(queries, index)
    assert searched == [OTHERS[50]]


def test_another_database_repeats_the_search(project):
    plan = project.run("--dry-run", "--config", *CONFIG, f"homologs={database()}")
    assert "rule index_database" in plan
    assert "rule compute_tile" in plan


def test_a_faulty_database_is_named_before_any_job(project):
    (project.folder / "bad.fa").write_text(">a\nMKW\n>b\nMK1\n")
    output = project.run("--config", *CONFIG, "homologs=bad.fa", status=1)
    assert "bad.fa, line 4: '1' is not an amino acid" in output.splitlines()[-1]
    assert (project.results / "summary.tsv").exists()
