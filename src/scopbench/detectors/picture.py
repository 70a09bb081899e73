"""A protein as a line, with its domains as boxes."""

from pathlib import Path

import matplotlib as mpl

from scopbench.detectors.scanning import Hit
from scopbench.fasta import Record
from scopbench.figures.style import GREY, canvas, title_of

_NOTE = "The darker part of a domain is what aligns; its ends are inferred."
_MOST_LABELS = 12


def draw_domains(record: Record, hits: list[Hit], models: list[str], stem: Path) -> None:
    """A model has the same colour in every picture."""
    with canvas(stem, 8, 1.9, _NOTE) as figure:
        axes, length = figure.subplots(), len(record.sequence)
        axes.plot([0.5, length + 0.5], [0, 0], color=GREY, linewidth=2, zorder=0)
        for number, hit in enumerate(hits):
            colour = mpl.colormaps["tab10"](models.index(hit.model) % 10)
            spans = [(hit.start, hit.end, 0.35), (hit.core_start, hit.core_end, 1)]
            for start, end, alpha in spans:
                axes.barh(0, end - start, 0.6, start + 0.5, color=colour, alpha=alpha, ec="white")
            label = f"{hit.model[:30]}\n{hit.start + 1} to {hit.end}, E {hit.evalue:.1g}"
            if len(hits) <= _MOST_LABELS:
                height, side = (-0.4, "top") if number % 2 else (0.4, "bottom")
                axes.text((hit.start + hit.end) / 2, height, label, ha="center", va=side, size=7)
        axes.set(xlim=(0.5, length + 0.5), ylim=(-1.4, 1.4), yticks=[])
        axes.set_title(title_of(record))
        axes.spines["left"].set_visible(False)
