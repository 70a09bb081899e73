"""The look that all figures share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill, shorten
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure

from scopbench.fasta import Record
from scopbench.files import atomic

FORMATS = ("pdf", "png")
GREY = "#767676"
_LETTERS_AN_INCH = 17  # of a note

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals want TrueType, whose text can be edited
    "savefig.dpi": 200,
    "text.parse_math": False,  # a $ in a user's name is no formula
}


class Look(NamedTuple):
    """How a method appears."""

    label: str
    colour: str
    dashed: bool  # if it uses outside data


def title_of(record: Record) -> str:
    return shorten(f"{record.id[:80]} {record.description}", 100, placeholder="...")


@contextmanager
def canvas(stem: Path, width: float, height: float, note: str) -> Iterator[Figure]:
    """A figure of this size in inches, which is saved in each format with the note at its foot."""
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # which is drawn as a box
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        if note:
            # matplotlib's own wrapping reads two $ as a formula, whatever the style says.
            figure.supxlabel(fill(note, int(_LETTERS_AN_INCH * width)), fontsize=7, color=GREY)
        for suffix in FORMATS:
            with atomic(stem.with_name(f"{stem.name}.{suffix}")) as partial:
                undated = {"CreationDate": None} if suffix == "pdf" else None
                figure.savefig(partial, metadata=undated)
