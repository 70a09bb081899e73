"""Running a method on tasks."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from scopbench.datasets.dataset import Dataset, Task
from scopbench.homologs.alignment import Homolog
from scopbench.methods.base import Method
from scopbench.progress import track
from scopbench.representations.store import Store, TileStore
from scopbench.supplied.base import Scorer, Supplied

_MODEL_FACTS = ["model_sequences", "model_residues", "mistakes"]
type _Run = tuple[NDArray[np.float64], dict[str, float], list[Homolog]]  # scores, cost, homologs


class Outcome(NamedTuple):
    scores: pd.DataFrame  # task, id, score
    costs: pd.DataFrame  # task, train_seconds, test_seconds and the facts of the model
    homologs: pd.DataFrame  # task, id, sequence: what the model learned from a database


def score_tasks(
    method: Method | Supplied,
    dataset: Dataset,
    tasks: Sequence[Task] | None = None,
    *,
    tiles: Sequence[Path] = (),
    label: str = "scoring",
) -> Outcome:
    """Train a fresh copy of the method for each task, and score the task's test sequences.

    `tiles` hold the method's representations of the dataset. Without them these are computed as
    needed, and the scores are the same.
    """
    if isinstance(method, Supplied):
        run = partial(_look_up, method.read(dataset))
    else:
        run = partial(_train_and_test, method, dataset, TileStore(dataset, tiles))
    scores, costs, homologs = [], [], []
    for task in track(dataset.tasks if tasks is None else tasks, label, "tasks"):
        values, cost, found = run(task)
        if not np.isfinite(values).all():
            raise FloatingPointError(f"{method} gave a score that is not finite in {task.name}")
        ids = dataset.ids(task.test)
        scores.append(pd.DataFrame({"task": task.name, "id": ids, "score": values}))
        costs.append({"task": task.name, **cost})
        homologs += [(task.name, homolog.id, homolog.segment) for homolog in found]
    return Outcome(
        pd.concat(scores) if scores else pd.DataFrame(columns=["task", "id", "score"]),
        pd.DataFrame(costs, columns=["task", "train_seconds", "test_seconds", *_MODEL_FACTS]),
        pd.DataFrame(homologs, columns=["task", "id", "sequence"]),
    )


def _train_and_test(method: Method, dataset: Dataset, store: Store, task: Task) -> _Run:
    model = clone(method).use_store(store)
    started = time.process_time()
    model.fit(dataset.sequences(task.train), task.labels(task.train))
    trained = time.process_time()
    values = model.decision_function(dataset.sequences(task.test))
    times = {"train_seconds": trained - started, "test_seconds": time.process_time() - trained}
    return values, times | model.model_facts(), getattr(model, "homologs_", [])


def _look_up(scorer: Scorer, task: Task) -> _Run:
    """The work was done elsewhere, so it has no cost to report."""
    return scorer(task), {}, []


def shard_of(dataset: Dataset, shard: int, shards: int) -> list[Task]:
    """One of `shards` runs of consecutive tasks. A family's tasks stay together to share HMMs."""
    families = dataset.families()
    start, stop = (len(families) * edge // shards for edge in (shard, shard + 1))
    return [task for task in dataset.tasks if task.family in families[start:stop]]
