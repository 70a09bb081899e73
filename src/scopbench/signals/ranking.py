"""What each motif of a regulatory-modules model adds, and each pair's spacing."""

import numpy as np
import pandas as pd

from scopbench.explanation.motifs import Motif
from scopbench.signals.modules import RegulatoryModulesSVM

_SPACING_COLUMNS = ["motif", "other", "distance", "share", "importance"]


def rank_motifs(
    model: RegulatoryModulesSVM, positives: list[str]
) -> tuple[dict[str, Motif], pd.DataFrame]:
    """The motifs and the pairs, the most important first, by some standardized positives.

    A term's importance is what it gives them on average, less what it gives the negatives of the
    support, with no window counting for itself. A motif has its own term and half of each pair's.
    A pair's `distance` is the commonest between the centres, which that `share` of positives has.
    """
    kernel, weights, support = model.kernel_, model.expansion_.weights, np.array(model.support_)
    windows = positives + support[weights < 0].tolist()
    others = weights[:, None] * (support[:, None] != np.array(windows))
    sites, names = kernel.sites(windows), list(kernel.motifs)
    present = [site.beliefs[: len(positives)] > 0.5 for site in sites]
    totals, pairs = np.zeros(len(names)), []
    for numbers, part in kernel.parts(kernel.sites(model.support_), sites):
        ours, theirs = np.split((others * part).sum(axis=0), [len(positives)])
        importance = ours.mean() - theirs.mean()
        totals[list(numbers)] += importance / len(numbers)
        if len(numbers) == 2 and (both := present[numbers[0]] & present[numbers[1]]).any():
            a, b = (sites[number].centres[: len(positives)][both] for number in numbers)
            distances, counts = np.unique(np.abs(a - b), return_counts=True)
            commonest = distances[counts.argmax()], counts.max() / len(positives)
            pairs.append((*(names[number] for number in numbers), *commonest, importance))

    motifs = {}
    for number in np.argsort(-totals, kind="stable"):
        frequencies = kernel.motifs[names[number]]
        starts = (sites[number].centres - (len(frequencies) + 1) / 2).astype(int)
        found = [(row, int(starts[row])) for row in np.flatnonzero(present[number]).tolist()]
        motifs[names[number]] = Motif(frequencies, None, found, float(totals[number]))
    table = pd.DataFrame(pairs, columns=_SPACING_COLUMNS)
    return motifs, table.sort_values("importance", ascending=False, kind="stable")
