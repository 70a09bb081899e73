"""The numbers of `make smoke`, which runs config/smoke.yaml on the real SCOP 1.53 first.

`make test` leaves this file out, since it needs that data.
"""

import re
from pathlib import Path

import pytest

from scopbench.alphabet import PROTEIN
from scopbench.detectors.training import train_superfamilies
from scopbench.explanation.proteins import top_motifs
from scopbench.pipeline.sources import domains_of
from scopbench.tables import read_table

RESULTS = Path(__file__).parents[1] / "results/smoke/scop-1.53"

# ROC and ROC50 as the full run gives them. A change that moves one changes the README's table too.
EXPECTED = {
    "blast": {"1.27.1.1": (0.643, 0.0), "3.32.1.8": (0.807, 0.238)},
    "hmm": {"1.27.1.1": (0.548, 0.0), "3.32.1.8": (0.932, 0.476)},
    "fisher": {"1.27.1.1": (0.942, 0.203), "3.32.1.8": (0.985, 0.889)},
    "spectrum": {"1.27.1.1": (0.722, 0.187), "3.32.1.8": (0.867, 0.282)},
    "mismatch": {"1.27.1.1": (0.945, 0.29), "3.32.1.8": (0.935, 0.369)},
    "perceptron": {"1.27.1.1": (0.959, 0.24), "3.32.1.8": (0.862, 0.049)},
}


def test_the_published_split_is_read_whole():
    task = read_table(RESULTS / "tasks.tsv.gz").query("task == '1.27.1.1'")
    sizes = {("train", 1): 12, ("train", 0): 2890, ("test", 1): 6, ("test", 0): 1444}
    assert task.value_counts(["split", "label"]).to_dict() == sizes


@pytest.mark.parametrize("method", EXPECTED)
def test_each_method_scores_every_test_sequence_as_well_as_it_did(method):
    tests = read_table(RESULTS / "tasks.tsv.gz").query("split == 'test'")
    scores = read_table(RESULTS / f"scores/{method}.tsv.gz")
    assert scores[["task", "id"]].to_numpy().tolist() == tests[["task", "id"]].to_numpy().tolist()

    metrics = read_table(RESULTS / "metrics.tsv").set_index(["method", "task"])
    for task, expected in EXPECTED[method].items():
        found = metrics.loc[(method, task), ["roc", "roc50"]].tolist()
        assert found == pytest.approx(expected, abs=0.005)


def test_the_audit_finds_the_duplicate_negatives_and_no_leaked_positive():
    leaks, tasks = read_table(RESULTS / "leaks.tsv.gz"), read_table(RESULTS / "tasks.tsv.gz")
    identical = leaks.query("kind == 'identical'")
    assert set(identical["label"]) == {0}
    assert 0.15 < len(identical) / len(tasks.query("split == 'test' and label == 0")) < 0.25


def test_the_g_proteins_are_the_featured_family():
    table = read_table(RESULTS / "rfp-table.tsv").set_index("id")
    assert len(table) == 11
    assert "Ras" in table.loc["d1ctqa_", "description"]


def test_the_top_motifs_are_walker_a_and_the_calcium_loop():
    domains = domains_of("scop-1.53", classified=True)
    library = train_superfamilies("mismatch", domains, ["3.32.1", "1.41.1"])
    loop, hand = (top_motifs(detector, 1)[0].pattern(PROTEIN) for detector in library)
    assert "GxxGxGK[ST]" in loop
    assert re.search("D.DG.G", hand)
