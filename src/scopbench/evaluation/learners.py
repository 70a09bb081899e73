"""The perceptron's costs beside the SVM's."""

import pandas as pd

from scopbench.datasets.dataset import Dataset
from scopbench.methods.base import Method
from scopbench.scoring import score_tasks

_MOST_TASKS = 8


def time_learners(perceptron: Method, svm: Method, dataset: Dataset) -> pd.DataFrame:
    """The costs of a few evenly spaced tasks, with both learners starting from sequences.

    The benchmark's own times cannot show this, since there both read one stored Gram matrix.
    """
    tasks = dataset.tasks[:: -(-len(dataset.tasks) // _MOST_TASKS)]
    tables = []
    for name, method in (("perceptron", perceptron), ("mismatch", svm)):
        # The first task runs twice, so that loading compiled code is left out of the times.
        costs = score_tasks(method, dataset, [tasks[0], *tasks], label=f"timing {name}").costs
        tables.append(costs[1:].assign(method=name))
    return pd.concat(tables)


def compare_learners(times: pd.DataFrame) -> pd.DataFrame:
    """The means of `time_learners`, side by side."""
    means = times.groupby("method", sort=False).mean(numeric_only=True).T
    table = means.rename(columns={"mismatch": "svm"}).rename_axis(index="measure", columns=None)
    ratio = table["perceptron"] / table["svm"]
    return table.assign(ratio=ratio, tasks=times["task"].nunique()).reset_index()
