"""All of a dataset's figures."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from scopbench.datasets.dataset import Dataset
from scopbench.evaluation.metrics import METRIC_NAMES
from scopbench.evaluation.results import by_family
from scopbench.figures.curves import draw_curves
from scopbench.figures.rfp_table import draw_rfp_table, table_size
from scopbench.figures.scatter import draw_scatter
from scopbench.figures.split import draw_split
from scopbench.figures.style import Look, canvas
from scopbench.words import counted, plural


class Gallery:
    """Draws into one folder, with the same look for each method and the same note throughout.

    `unit` is what a task withholds. Each of the `groups` of methods gets its own curves and table.
    """

    def __init__(
        self,
        folder: Path,
        looks: Mapping[str, tuple[str, str, bool]],
        *,
        title: str,
        note: str,
        unit: str,
        groups: Mapping[str, Sequence[str]],
    ) -> None:
        self._folder, self._title, self._note, self._unit = folder, title, note, unit
        self._looks = {method: Look(*look) for method, look in looks.items()}
        self._groups = groups

    def draw_comparisons(self, metrics: pd.DataFrame, pairs: Sequence[Sequence[str]]) -> None:
        """A figure of curves for each metric, and a scatter plot for each pair of methods."""
        families = by_family(metrics)
        title = f"{self._title}: {counted(families['family'].nunique(), self._unit)}"
        for prefix, looks in self._selections():
            for metric in METRIC_NAMES:
                stem = self._folder / f"{prefix}{metric.replace('_', '-')}"
                with canvas(stem, 6.8, 3.8, self._note) as figure:
                    draw_curves(figure, families, metric, looks, title, plural(self._unit))
        for pair in pairs:
            with canvas(self._folder / "-vs-".join(pair), 7.6, 3.7, self._note) as figure:
                draw_scatter(figure, families, {name: self._looks[name] for name in pair}, title)

    def draw_family(self, dataset: Dataset, family: str, rfp_table: pd.DataFrame) -> None:
        """The family's table of RFPs, and the split of its first task."""
        title = f"{self._title}, {dataset.names.get(family, self._unit)}"
        heading = f"{title} ({family}): rate of false positives"
        for prefix, looks in self._selections():
            size = table_size(rfp_table, looks)
            with canvas(self._folder / f"{prefix}rfp-table", *size, self._note) as figure:
                draw_rfp_table(figure, rfp_table, looks, heading)
        task = next(task for task in dataset.tasks if task.family == family)
        with canvas(self._folder / "split", 6.8, 3.9, self._note) as figure:
            draw_split(figure, dataset, task, f"{title} ({task.name}): training and test sets")

    def _selections(self) -> Iterator[tuple[str, dict[str, Look]]]:
        yield "", self._looks
        for name, methods in self._groups.items():
            yield f"{name}-", {method: self._looks[method] for method in methods}
