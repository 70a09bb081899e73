"""One method on one set of labelled windows, for the workflow's target `signals`."""

import time
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

from scopbench.datasets.labelled import labelled_records
from scopbench.detectors.reading import Reader
from scopbench.evaluation.metrics import roc
from scopbench.methods.base import Method
from scopbench.signals.explanation import write_signal

_EXPLAINED = 500  # positives


def run_signal(
    method: Method, train: Path, test: Path, folder: Path, note: str
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Each test window's label and score, and the measures. Motifs are written to the folder."""
    read = Reader([method])
    (X, y), (windows, labels) = (_labelled(read, file) for file in (train, test))
    started = time.perf_counter()
    method.fit(X, y)
    seconds = time.perf_counter() - started
    if method.equal_lengths:  # the others know nothing of positions
        write_signal(method, [X[n] for n in np.flatnonzero(y)[:_EXPLAINED]], folder, note)
    scores = method.decision_function(windows)
    measures = {
        "roc": roc(scores[labels], scores[~labels]),
        "auprc": average_precision_score(labels, scores),
        "train_seconds": seconds,
    }
    return pd.DataFrame({"label": labels.astype(int), "score": scores}), measures


def _labelled(read: Reader, path: Path) -> tuple[list[str], NDArray[np.bool_]]:
    records, labels = zip(*labelled_records(path, read(path)), strict=True)
    return [record.sequence for record in records], np.array(labels)
