"""How many families each method gets to each level of a metric."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scopbench.evaluation.metrics import BETTER, METRIC_NAMES
from scopbench.figures.style import Look


def draw_curves(
    figure: Figure,
    families: pd.DataFrame,
    metric: str,
    looks: Mapping[str, Look],
    title: str,
    units: str,
) -> None:
    """Jaakkola's Figure 2 for the median RFP, and Leslie's curves for ROC and ROC50."""
    axes = figure.subplots()
    families = families[families["method"].isin(list(looks))]
    lower_is_better = BETTER[metric] < 0
    count = families["family"].nunique()
    for method, look in looks.items():
        values = np.sort(families.loc[families["method"] == method, metric].to_numpy())
        reached = np.arange(count + 1) if lower_is_better else np.arange(count, -1, -1)
        axes.step(
            [0, *values, 1],
            [*reached, reached[-1]],
            where="post",
            color=look.colour,
            linewidth=1.5,
            dashes=(3, 1) if look.dashed else (),
            label=f"{look.label} ({values.mean():.3f})",
        )
    name = METRIC_NAMES[metric]
    # Past the worst family, the curves are flat.
    span = (0, min(families[metric].max() + 0.05, 1)) if lower_is_better else (0, 1)
    if metric == "roc":
        span = (max(families[metric].min() - 0.05, 0), 1)
    margin = (span[1] - span[0]) / 100
    axes.set_xlim(span[0] - margin, span[1] + margin)
    axes.set(ylim=(0, count * 1.02), xlabel=name, title=title)
    side = "below" if lower_is_better else "above"
    axes.set_ylabel(f"{units.capitalize()} at or {side} this value")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.grid()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), title="Method (mean)", alignment="left")
