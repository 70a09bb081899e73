"""How well structures are predicted. Each measure is a percentage, over all residues."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scopbench.secondary.chains import REDUCTIONS, Chain
from scopbench.secondary.predictor import Prediction
from scopbench.secondary.states import CLASSES

_TENTHS = np.arange(3, 11) / 10


def summary(chains: Sequence[Chain], predictions: Sequence[Prediction]) -> dict[str, float]:
    predicted = [prediction.structure for prediction in predictions]
    true, strict = ([chain.structure(x) for chain in chains] for x in REDUCTIONS)
    right, classes = _right(true, predicted), np.array(list("".join(true)))
    return {
        "q3": q3(true, predicted),
        "q3_strict": q3(strict, predicted),
        "sov": sov(true, predicted),
        **{f"q_{x.lower()}": 100 * right[classes == x].mean() for x in CLASSES},
    }


def calibration(chains: Sequence[Chain], predictions: Sequence[Prediction]) -> pd.DataFrame:
    """For each tenth of confidence, how many residues fall in it and the share that is right."""
    right = _right([x.structure() for x in chains], [x.structure for x in predictions])
    confidence = np.concatenate([prediction.confidence for prediction in predictions])
    least = _TENTHS[np.digitize(confidence, _TENTHS[1:-1])]
    groups = pd.DataFrame({"least": least, "confidence": confidence, "right": right}).groupby(
        "least"
    )
    return groups.mean().assign(residues=groups.size()).reset_index()


def q3(true: Sequence[str], predicted: Sequence[str]) -> float:
    return float(100 * _right(true, predicted).mean())


def sov(true: Sequence[str], predicted: Sequence[str]) -> float:
    """The segment overlap of Zemla, Venclovas, Fidelis & Rost (1999)."""
    total = weight = 0.0
    for wanted, found in zip(true, predicted, strict=True):
        for kind in CLASSES:
            others = [run.span() for run in re.finditer(f"{kind}+", found)]
            for a, b in (run.span() for run in re.finditer(f"{kind}+", wanted)):
                met = [(c, d) for c, d in others if c < b and a < d]
                weight += (b - a) * max(len(met), 1)
                for c, d in met:
                    shared, both = min(b, d) - max(a, c), max(b, d) - min(a, c)
                    allowed = min(both - shared, shared, (b - a) // 2, (d - c) // 2)
                    total += (shared + allowed) / both * (b - a)
    return 100 * total / weight


def _right(true: Sequence[str], predicted: Sequence[str]) -> NDArray[np.bool_]:
    return np.asarray(np.array(list("".join(true))) == np.array(list("".join(predicted))))
