"""Explaining a detector of signals in DNA."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from scopbench.alphabet import DNA, bases
from scopbench.explanation.logos import draw_motifs
from scopbench.explanation.motifs import Motif, motif_table, motifs_of_positives
from scopbench.explanation.residues import by_substitution
from scopbench.methods.base import Method
from scopbench.progress import track
from scopbench.signals import poim
from scopbench.signals.heat_maps import draw_poims
from scopbench.signals.meme import write_meme
from scopbench.signals.modules import RegulatoryModulesSVM
from scopbench.signals.ranking import rank_motifs
from scopbench.signals.weighted_degree import WeightedDegreeSVM
from scopbench.signals.windows import base_shares
from scopbench.tables import write_table

_ORDER = 6
_FEWEST, _MOST, _BASES_SQUARED = (
    8,
    60,
    600_000,
)  # windows to weigh, each at the square of its length


def base_importances(
    method: Method, X: list[str], background: ArrayLike | None = None
) -> list[NDArray[np.float64]]:
    """For each base, the score less its mean when that base is drawn from the background."""
    shares = base_shares(background)
    return [
        by_substitution(method.decision_function, x, shares, DNA.letters, len(bases(x)))
        for x in track(DNA.standardized(X), "importances", "windows")
    ]


def write_signal(
    method: Method,
    positives: list[str],
    folder: Path,
    note: str,
    *,
    count: int = 6,
    order: int | None = None,
    background: ArrayLike | None = None,
) -> None:
    """Its motifs as a table, as logos and in MEME format, and its POIMs or its spacings."""
    tables: dict[str, pd.DataFrame] = {}
    if isinstance(method, WeightedDegreeSVM):
        matrices = poim.poims(method, order or min(_ORDER, method.length_), background)
        motifs = _numbered(poim.poim_motifs(matrices[-1], count))
        tables["oligomers"] = poim.ranked_oligomers(matrices)
        draw_poims(matrices, folder / "poims", note)
    elif isinstance(method, RegulatoryModulesSVM):
        motifs, tables["spacings"] = rank_motifs(method, positives)
        motifs = dict(list(motifs.items())[:count])
    else:
        affordable = _BASES_SQUARED // max(map(len, map(bases, positives))) ** 2
        some = positives[: min(max(affordable, _FEWEST), _MOST) * bool(count)]
        importances = base_importances(method, some, background)
        motifs = _numbered(motifs_of_positives(some, importances, DNA, count))

    starts = [[start + 1 for _, start in motif.sites] for motif in motifs.values()]
    tables["motifs"] = motif_table(list(motifs.values()), DNA).assign(
        motif=list(motifs), position=[np.median(x) if x else np.nan for x in starts]
    )
    if "oligomers" in tables:  # whose motifs are not made of sites
        tables["motifs"] = tables["motifs"].drop(columns=["sites", "sequences"])
    for name, table in tables.items():
        write_table(table, folder / f"{name}.tsv", digits=6)
    draw_motifs(list(motifs.values()), DNA, folder / "motifs", note)
    write_meme(motifs, folder / "motifs.meme")


def _numbered(motifs: list[Motif]) -> dict[str, Motif]:
    return {f"motif-{number}": motif for number, motif in enumerate(motifs, start=1)}
