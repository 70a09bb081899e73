"""The results once more, without the test positives that a method met among its homologs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from scopbench.datasets.dataset import Dataset, Role, Task
from scopbench.evaluation.near import NEAR, near_pairs
from scopbench.evaluation.results import DEDUPLICATED, evaluate, summarize
from scopbench.identity import close_matches


class Unseen(NamedTuple):
    seen: pd.DataFrame  # method, task, id, homolog, identity
    metrics: pd.DataFrame  # of the tasks that have a positive left
    summary: pd.DataFrame


def evaluate_unseen(
    dataset: Dataset, scores: Mapping[str, pd.DataFrame], homologs: Mapping[str, pd.DataFrame]
) -> Unseen:
    """`homologs` holds what each method learned from a database (task, id, sequence)."""
    seen, metrics, negatives = [], [], {}
    for method, table in scores.items():
        by_task = dict(list(homologs[method].groupby("task")))
        tasks, negatives[method] = [], _negatives_seen(dataset, homologs[method])
        for task in dataset.tasks:
            found = _seen(dataset, task, by_task[task.name]) if task.name in by_task else {}
            seen += [(method, task.name, dataset.domains[n].id, *found[n]) for n in found]
            roles = task.roles.copy()
            roles[list(found)] = Role.UNUSED
            if Role.TEST_POSITIVE in roles:
                tasks.append(replace(task, roles=roles))
        metrics.append(evaluate(replace(dataset, tasks=tasks), {method: table}).metrics)

    matches = pd.DataFrame(seen, columns=["method", "task", "id", "homolog", "identity"])
    measured = pd.concat([table for table in metrics if len(table)] or metrics)
    measured = measured.loc[:, ~measured.columns.str.endswith(DEDUPLICATED)]
    summary = summarize(measured).set_index("method").reindex(list(scores))
    summary = summary.assign(
        families=summary["families"].fillna(0).astype(int),
        seen=matches.groupby("method")["id"].nunique().reindex(summary.index, fill_value=0),
        positives=len({n for task in dataset.tasks for n in task.having(Role.TEST_POSITIVE)}),
        seen_negatives=pd.Series(negatives),
        negatives=len({n for task in dataset.tasks for n in task.having(Role.TEST_NEGATIVE)}),
    )
    return Unseen(matches, measured, summary.reset_index())


def _seen(dataset: Dataset, task: Task, homologs: pd.DataFrame) -> dict[int, tuple[str, float]]:
    """For each test positive that was seen, the nearest homolog and its identity."""
    names, segments = homologs["id"].tolist(), homologs["sequence"].tolist()
    seen = {}
    for positive in task.having(Role.TEST_POSITIVE).tolist():
        if matches := close_matches(dataset.domains[positive].sequence, segments, NEAR):
            nearest = max(matches, key=matches.__getitem__)
            seen[positive] = names[nearest], matches[nearest]
    return seen


def _negatives_seen(dataset: Dataset, homologs: pd.DataFrame) -> int:
    """How many domains are test negatives of a task that learned from their like."""
    near = near_pairs(dataset.distinct(Role.TEST_NEGATIVE), sorted(set(homologs["sequence"])))
    learned = homologs.groupby("task")["sequence"].agg(set)
    seen = set()
    for task in (task for task in dataset.tasks if task.name in learned):
        segments, tested = learned[task.name], task.having(Role.TEST_NEGATIVE)
        for domain, sequence in zip(tested.tolist(), dataset.sequences(tested), strict=True):
            if not segments.isdisjoint([sequence, *near[sequence]]):
                seen.add(domain)
    return len(seen)
