"""POIMs as heat maps."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from scopbench.alphabet import DNA
from scopbench.figures.style import canvas
from scopbench.signals.poim import Matrix, differential_poim

_CLOSE = 25  # positions to either side of the strongest
_HIGHEST_DRAWN = 3


def draw_poims(matrices: Sequence[Matrix], stem: Path, note: str) -> None:
    """The differential POIM over the whole window, and then the low orders around its peak."""
    length, drawn = len(matrices[0]), matrices[:_HIGHEST_DRAWN]
    peak = int(np.abs(matrices[-1]).max(axis=1).argmax()) + len(matrices) // 2
    close = max(peak - _CLOSE, 0) + 0.5, min(peak + _CLOSE, length) + 0.5
    heights = [1.2, 1.2, 0.8, 2, 5.5][: 2 + len(drawn)]
    with canvas(stem, 8, sum(heights) + 0.6 * len(heights), note) as figure:
        whole, near, *panels = figure.subplots(len(heights), height_ratios=heights)
        orders = [str(order + 1) for order in range(len(matrices))]
        for axes, where in ((whole, "the whole window"), (near, "its peak")):
            _heat_map(axes, differential_poim(matrices), orders, f"Differential POIM: {where}")
            axes.set_ylabel("order")
        for order, (axes, matrix) in enumerate(zip(panels, drawn, strict=True), start=1):
            oligomers = list(map("".join, product(DNA.letters, repeat=order)))
            _heat_map(axes, matrix.T, oligomers, f"POIM of order {order}")
        for axes in (near, *panels):
            axes.set_xlim(close)
        panels[-1].set_xlabel("position of the first base")


def _heat_map(axes: Axes, values: Matrix, rows: list[str], title: str) -> None:
    most, extent = np.nanmax(np.abs(values)), (0.5, values.shape[1] + 0.5, len(rows) - 0.5, -0.5)
    scale = {"cmap": "RdBu_r", "vmin": -most, "vmax": most}
    image = axes.imshow(values, aspect="auto", extent=extent, interpolation="nearest", **scale)
    axes.set_yticks(range(len(rows)), rows, size=7 if len(rows) < 20 else 5.5, family="monospace")
    axes.set_title(title)
    axes.figure.colorbar(image, ax=axes, pad=0.01, aspect=2 + len(rows), fraction=0.03)
