"""Sequence logos."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path as Outline
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from scopbench.alphabet import Alphabet
from scopbench.explanation.motifs import Motif
from scopbench.figures.style import GREY, canvas

_FAINTEST = 0.004  # of the tallest letter; lower ones cannot be seen
_LINE = 150  # residues
_MOST_LINES = 16
_BASE_COLOURS = {"A": "#009e73", "C": "#0072b2", "G": "#e69f00", "T": "#d55e00"}
_RESIDUE_COLOURS = {
    "GSTYC": "#009e73",  # polar
    "NQ": "#cc79a7",  # amide
    "KRH": "#0072b2",  # basic
    "DE": "#d55e00",  # acidic
    "AVLIPWFM": "#222222",  # hydrophobic
}


def draw_motifs(motifs: list[Motif], alphabet: Alphabet, stem: Path, note: str) -> None:
    """For each motif, what its sites hold, and what that adds to the score."""
    letters, weighed = alphabet.letters, all(x.contributions is not None for x in motifs)
    with canvas(stem, 4 + 4 * weighed, 0.5 + 1.25 * max(len(motifs), 1), note) as figure:
        if not motifs:
            figure.text(0.5, 0.6, "No motif recurs among the positives.", ha="center")
            return
        panels = figure.subplots(len(motifs), 1 + weighed, squeeze=False)
        widest = max(len(motif.frequencies) for motif in motifs)
        for rank, (motif, (left, *others)) in enumerate(zip(motifs, panels, strict=True), start=1):
            shares = motif.frequencies
            bits = np.log2(len(letters)) + (shares * np.log2(shares.clip(min=1e-12))).sum(axis=1)
            _logo(left, shares * bits[:, None], letters)
            left.set(ylabel="bits", xlim=(0.5, widest + 0.5), ylim=(0, np.log2(len(letters))))
            sites = motif.sites
            where = f"from {sites[0][1] + 1}" if len(sites) == 1 else f"{len(sites)} sites"
            left.set_title(f"{rank}. {motif.pattern(alphabet)}, {where}")
            if motif.contributions is not None:
                _logo(others[0], motif.contributions, letters)
                others[0].set(ylabel="importance", xlim=(0.5, widest + 0.5))


def draw_tracks(
    tracks: Sequence[tuple[str, pd.DataFrame]], alphabet: Alphabet, stem: Path, note: str
) -> None:
    """Each `residue` of each table, as tall as its `importance`."""
    letters = alphabet.letters
    lines = [
        (title, rows, start) for title, rows in tracks for start in range(0, len(rows), _LINE)
    ][:_MOST_LINES]
    with canvas(stem, 11, 0.4 + 1.05 * len(lines), note) as figure:
        panels = figure.subplots(len(lines), squeeze=False)[:, 0]
        for axes, (title, rows, start) in zip(panels, lines, strict=True):
            values = rows["importance"].to_numpy()
            heights = (rows["residue"].to_numpy()[:, None] == list(letters)) * values[:, None]
            _logo(axes, heights[start : start + _LINE], letters, start + 1)
            low, high = min(values.min(), 0), max(values.max(), 1e-12)
            axes.set(xlim=(start + 0.5, start + _LINE + 0.5), ylim=(low, high), ylabel="importance")
            axes.set_title("" if start else title)


def _logo(axes: Axes, heights: NDArray[np.float64], letters: str, first: int = 1) -> None:
    """The letters of each position are stacked outward from 0, with the tallest last."""
    groups = _BASE_COLOURS if len(letters) == 4 else _RESIDUE_COLOURS
    colour_of = {letter: colour for group, colour in groups.items() for letter in group}
    faintest, shapes, colours = _FAINTEST * np.abs(heights).max(), [], []
    for position, row in enumerate(heights, first):
        above = below = 0.0
        for code in sorted(np.flatnonzero(np.abs(row) > faintest), key=lambda n: abs(row[n])):
            height = row[code]
            below += min(height, 0)
            place = Affine2D().scale(1, abs(height))
            place.translate(position, above if height > 0 else below)
            above += max(height, 0)
            shapes.append(_glyph(letters[code]).transformed(place))
            colours.append(colour_of[letters[code]])
    # One collection, since a patch for each letter takes several times as long to draw.
    axes.add_collection(PathCollection(shapes, facecolors=colours, linewidths=0), autolim=False)
    axes.set_ylim(_extent(heights))
    axes.axhline(0, color=GREY, linewidth=0.5)
    axes.locator_params(axis="x", integer=True)


def _extent(heights: NDArray[np.float64]) -> tuple[float, float]:
    return heights.clip(max=0).sum(axis=1).min(), heights.clip(min=0).sum(axis=1).max() or 1e-12


@cache
def _glyph(letter: str) -> Outline:
    """Centred on x = 0, and from 0 to 1 in height. A narrow letter is not stretched to a block."""
    font = FontProperties(family="DejaVu Sans", weight="bold")
    outline = TextPath((0, 0), letter, size=1, prop=font)
    box = outline.get_extents()
    centred = Affine2D().translate(-(box.x0 + box.x1) / 2, -box.y0)
    return outline.transformed(centred.scale(0.95 / max(box.width, 0.5), 1 / box.height))
