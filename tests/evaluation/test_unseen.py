import numpy as np
import pandas as pd
from samples import random_protein

from scopbench.datasets.dataset import Dataset, Domain, Task
from scopbench.evaluation.unseen import evaluate_unseen

RANDOM = np.random.default_rng(0)
DOMAINS = [Domain(name, random_protein(RANDOM, 50)) for name in "pqn"]
TASKS = [
    Task("f", "f", np.array([3, 3, 4], np.uint8)),
    Task("g", "g", np.array([3, 0, 4], np.uint8)),
]
SCORES = pd.DataFrame({"task": list("fffgg"), "id": list("pqnpn"), "score": [2, 0, 1, 2, 1]})


def changed(domain, count):
    letters = list(domain.sequence)
    letters[5 : 5 * count + 1 : 5] = "X" * count
    return "".join(letters)


def unseen(*rows):
    homologs = pd.DataFrame(rows, columns=["task", "id", "sequence"])
    return evaluate_unseen(Dataset(DOMAINS, TASKS), {"m": SCORES}, {"m": homologs})


def test_a_positive_at_90_percent_leaves_its_task_and_no_other():
    p, q, n = DOMAINS
    seen, metrics, summary = unseen(
        ("f", "near p", changed(p, 5)), ("f", "far from q", changed(q, 6)), ("f", "n", n.sequence)
    )
    assert seen.to_numpy().tolist() == [["m", "f", "p", "near p", 0.9]]
    assert metrics["roc"].tolist() == [0, 1]
    assert summary.loc[0, ["roc", "families", "seen", "positives"]].tolist() == [0.5, 2, 1, 2]


def test_a_test_negative_among_the_homologs_is_counted():
    negative = DOMAINS[TASKS[0].having(4)[0]].sequence
    assert unseen((TASKS[0].name, "h", "MKW" + negative)).summary["seen_negatives"].item() == 1
    assert unseen((TASKS[0].name, "h", negative[::-1])).summary["seen_negatives"].item() == 0


def test_a_task_with_no_positive_left_is_left_out():
    p, q, _ = (domain.sequence for domain in DOMAINS)
    assert unseen(("g", "p", p)).metrics["task"].tolist() == ["f"]
    nothing = unseen(("g", "p", p), ("f", "p", p), ("f", "q", q)).summary
    assert nothing.loc[0, "families"] == 0
    assert np.isnan(nothing.loc[0, "roc"])


def test_with_no_homologs_nothing_changes():
    assert unseen().metrics["roc"].tolist() == [0.5, 1]
