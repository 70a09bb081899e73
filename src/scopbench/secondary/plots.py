"""A protein's posteriors, and the methods' calibration."""

from pathlib import Path

import numpy as np
import pandas as pd

from scopbench.fasta import Record
from scopbench.figures.style import GREY, canvas, title_of
from scopbench.secondary.predictor import Prediction
from scopbench.secondary.states import CLASSES

_LOOKS = {"H": ("helix", "#d55e00"), "E": ("strand", "#0072b2"), "C": ("coil", "#dddddd")}
_THICKNESS = {"H": 0.8, "E": 0.5, "C": 0.1}
_FEWEST = 100  # residues, for a point of the calibration


def draw_prediction(record: Record, prediction: Prediction, stem: Path) -> None:
    with canvas(stem, 10, 2.8, "") as figure:
        above, below = figure.subplots(2, sharex=True, height_ratios=[1, 4])
        for kind, thick in _THICKNESS.items():
            spans = [(a + 0.5, b - a) for x, a, b, _ in prediction.segments() if x == kind]
            above.broken_barh(
                spans, (-thick / 2, thick), color=GREY if kind == "C" else _LOOKS[kind][1]
            )
        above.set(ylim=(-0.5, 0.5), title=title_of(record))
        above.set_axis_off()
        edges, tops = (
            np.arange(len(record.sequence) + 1) + 0.5,
            prediction.posteriors.cumsum(axis=1),
        )
        for kind, top, share in zip(CLASSES, tops.T, prediction.posteriors.T, strict=True):
            label, colour = _LOOKS[kind]
            below.stairs(top, edges, baseline=top - share, fill=True, color=colour, label=label)
        below.stairs(prediction.whole, edges, baseline=None, color="black", label="whole segment")
        below.set(xlim=edges[[0, -1]], ylim=(0, 1), xlabel="position", ylabel="posterior")
        below.legend(loc="upper left", bbox_to_anchor=(1, 1))


def draw_calibration(table: pd.DataFrame, stem: Path) -> None:
    note = f"CB513, by tenths of confidence that hold at least {_FEWEST} residues."
    with canvas(stem, 5.6, 4.2, note) as figure:
        axes = figure.subplots()
        axes.plot([0.3, 1], [0.3, 1], color=GREY, linewidth=0.8, linestyle=":")
        for method, rows in table[table["residues"] >= _FEWEST].groupby("method", sort=False):
            axes.plot(rows["confidence"], rows["right"], marker="o", markersize=3, label=method)
        axes.set(xlabel="confidence", ylabel="share that is right", aspect="equal")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
