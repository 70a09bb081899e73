"""The tables of results."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scopbench.datasets.dataset import Dataset, Task
from scopbench.evaluation.metrics import Metrics, measure, rfp

METRICS = list(Metrics._fields)
FLOOR = "length"  # the method that every leaderboard shows
# Marks a metric without the test sequences that are also in the task's training set.
DEDUPLICATED = "_dedup"
_TOP_NEGATIVES = 5
_BOTH_WAYS = [*METRICS, *(metric + DEDUPLICATED for metric in METRICS)]


class Results(NamedTuple):
    metrics: pd.DataFrame  # method, task, the metrics, family, name, the metrics deduplicated
    rfp: pd.DataFrame  # method, task, id, rfp, family, name, tied: a row for each test positive
    top_negatives: pd.DataFrame  # method, task, id, score: each task's best-scoring negatives


def evaluate(dataset: Dataset, scores: Mapping[str, pd.DataFrame]) -> Results:
    """Measure each method's table of scores (task, id, score) on each task."""
    metrics, rates, top = [], [], []
    novel = {task.name: _is_novel(dataset, task) for task in dataset.tasks}
    for method, table in scores.items():
        by_task = dict(list(table.set_index("id").groupby("task")["score"]))
        for task in dataset.tasks:
            values = by_task[task.name].loc[dataset.ids(task.test)]
            positive = task.labels(task.test) == 1
            split = values[positive], values[~positive]
            family = task.family, dataset.names.get(task.family, "")
            left = values[positive & novel[task.name]], values[~positive & novel[task.name]]
            again = measure(*left) if all(map(len, left)) else [np.nan] * len(METRICS)
            metrics.append((method, task.name, *measure(*split), *family, *again))
            as_high, as_low = rfp(*split), rfp(-split[0], -split[1])
            tied = (as_high + as_low - 1).round(12).clip(min=0)
            for name, rate, share in zip(split[0].index, as_high, tied, strict=True):
                rates.append((method, task.name, name, rate, *family, share))
            top += [(method, task.name, *one) for one in split[1].nlargest(_TOP_NEGATIVES).items()]
    columns = ["method", "task", *METRICS, "family", "name", *_BOTH_WAYS[len(METRICS) :]]
    return Results(
        pd.DataFrame(metrics, columns=columns),
        pd.DataFrame(rates, columns=["method", "task", "id", "rfp", "family", "name", "tied"]),
        pd.DataFrame(top, columns=["method", "task", "id", "score"]),
    )


def _is_novel(dataset: Dataset, task: Task) -> NDArray[np.bool_]:
    trained = set(dataset.sequences(task.train))
    return np.array([sequence not in trained for sequence in dataset.sequences(task.test)])


def by_family(metrics: pd.DataFrame) -> pd.DataFrame:
    """The metrics with the two halves of each generated family averaged."""
    columns = [column for column in _BOTH_WAYS if column in metrics]
    return metrics.groupby(["method", "family"], sort=False)[columns].mean().reset_index()


def summarize(metrics: pd.DataFrame) -> pd.DataFrame:
    """Each method's means over the families."""
    methods = by_family(metrics).groupby("method", sort=False)
    summary = methods[[column for column in _BOTH_WAYS if column in metrics]].mean()
    summary.insert(len(METRICS), "families", methods.size())
    return summary.reset_index()


def rfp_table(dataset: Dataset, rates: pd.DataFrame, family: str) -> pd.DataFrame:
    """Jaakkola's Table 1: the RFP of each member of a family (rows) under each method."""
    members = rates[rates["family"] == family]
    table = members.pivot_table(values="rfp", index="id", columns="method", sort=False)
    descriptions = {domain.id: domain.description for domain in dataset.domains}
    table.insert(0, "description", table.index.map(descriptions))
    return table.rename_axis(columns=None).reset_index()
