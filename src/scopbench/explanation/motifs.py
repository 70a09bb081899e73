"""Motifs: clusters of the stretches that matter to a model."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.stats import binom

from scopbench.alphabet import Alphabet

_SEEDS, _ROUNDS, _TRIES = 300, 4, 3
_WIDTH = 10
_FEWEST = 3  # sites, and columns in which they agree
_ALIKE = 0.55  # the cosine from which a stretch belongs to a motif
_FAINT = 0.15  # below this share of the strongest, a site or an outer column is dropped
# How far from chance to certainty one letter's share must be, or two letters', to name a column.
_CLEAR, _EITHER = 0.35, 0.6
_COMMON_LETTER, _CHANCE = 2, 0.001  # how much commoner than average a letter may be by nature

type _Words = NDArray[np.integer]


class Motif(NamedTuple):
    frequencies: NDArray[np.float64]  # of each letter (columns) at each position, over the sites
    contributions: NDArray[np.float64] | None  # the same, each times its mean importance
    sites: list[tuple[int, int]]  # the sequence and the start of each
    importance: float  # the mean total over a site

    def pattern(self, alphabet: Alphabet) -> str:
        marks, letters = [], alphabet.letters
        for shares in self.frequencies:
            first, second = np.argsort(-shares, kind="stable")[:2]
            either = _above_chance(shares[first] + shares[second], 2 / len(letters)) >= _EITHER
            if either and shares[second] >= shares[first] / 2:
                marks.append(f"[{''.join(sorted(letters[first] + letters[second]))}]")
            else:
                clear = _above_chance(shares[first], 1 / len(letters)) >= _CLEAR
                marks.append(letters[first] if clear else alphabet.wildcard.lower())
        return "".join(marks)


def motif_table(motifs: list[Motif], alphabet: Alphabet) -> pd.DataFrame:
    rows = [
        (rank, x.pattern(alphabet), len(x.sites), len(dict(x.sites)), x.importance)
        for rank, x in enumerate(motifs, start=1)
    ]
    return pd.DataFrame(rows, columns=["rank", "pattern", "sites", "sequences", "importance"])


def motifs_of_positives(
    positives: list[str], importances: list[NDArray[np.float64]], alphabet: Alphabet, count: int
) -> list[Motif]:
    """A model fits its own positives at every residue. A motif is what stands above that."""
    codes = [alphabet.encode([positive]).codes for positive in positives]
    raised = [x - np.median(x) for x in importances]
    return find_motifs(codes, raised, len(alphabet.letters), width=_WIDTH, count=count)


def find_motifs(
    codes: list[NDArray[np.uint8]],
    importances: list[NDArray[np.float64]],
    letters: int,
    *,
    width: int,
    count: int,
) -> list[Motif]:
    """Up to `count` motifs, the strongest first. Codes from `letters` on are unknown.

    A stretch is a vector that holds the root of each residue's importance at its position and
    letter. A motif is a set of stretches that point the same way. Its strength is what its sites
    have in common beyond their two best columns. Each motif's sites are erased before the next.
    """
    gap = 2 * width
    starts = np.cumsum([gap, *(len(x) + gap for x in codes)])
    joined, values = np.full(starts[-1], letters), np.zeros(starts[-1])
    for start, some, importance in zip(starts, codes, importances, strict=False):
        joined[start : start + len(some)] = some
        values[start : start + len(some)] = np.where(some < letters, importance, 0)
    words, left = sliding_window_view(joined, width), np.sqrt(values.clip(min=0))
    stretches, motifs = sliding_window_view(left, width), list[Motif]()
    for _ in range(_TRIES * count):
        if len(motifs) == count or not len(sites := _strongest(words, stretches, letters)):
            break
        places = sites[:, None] + np.arange(-(width // 2), width + width // 2)
        places = places[:, _extent(joined[places], left[places], letters)]
        counts = _totals(joined[places], None, letters)
        counts += (len(sites) - counts.sum(axis=1, keepdims=True)) / letters  # for the unknown
        owners = np.searchsorted(starts, sites + width, "right") - 1
        motif = Motif(
            counts / counts.sum(axis=1, keepdims=True),
            _totals(joined[places], values[places], letters) / len(sites),
            list(zip(owners.tolist(), (places[:, 0] - starts[owners]).tolist(), strict=True)),
            float(values[places].sum(axis=1).mean()),
        )
        clear = _above_chance(motif.frequencies.max(axis=1), 1 / letters) >= _CLEAR
        if min(int(clear.sum()), len(sites)) >= _FEWEST and motif.importance > 0:
            motifs.append(motif)
        left[places] = 0
    return motifs


def _strongest(words: _Words, stretches: NDArray[np.float64], letters: int) -> NDArray[np.intp]:
    lengths, width = np.linalg.norm(stretches, axis=1), words.shape[1]
    cells = np.arange(width) * (letters + 1) + words
    best, best_sites = 0.0, np.empty(0, np.intp)
    for seed in np.argsort(-lengths, kind="stable")[: min(_SEEDS, np.count_nonzero(lengths))]:
        sites = np.array([seed])
        for _ in range(_ROUNDS):
            total = np.pad(_totals(words[sites], stretches[sites], letters), ((0, 0), (0, 1)))
            along = np.einsum("ij,ij->i", total.take(cells), stretches) / np.linalg.norm(total)
            sites = _apart(np.flatnonzero(along > _ALIKE * lengths), along, width)
        strength = np.sort(_shared(words[sites], stretches[sites], letters))[:-2].sum()
        if strength > best * (1 + 1e-9) + 1e-9 * lengths[seed] ** 2:
            best, best_sites = strength, sites
    return best_sites


def _shared(words: _Words, stretches: NDArray[np.float64], letters: int) -> NDArray[np.float64]:
    """For each column, the products between different sites, summed and over their number."""
    all_pairs = (_totals(words, stretches, letters) ** 2).sum(axis=1)
    return np.asarray((all_pairs - (stretches**2).sum(axis=0)) / len(words))


def _extent(words: _Words, stretches: NDArray[np.float64], letters: int) -> slice:
    """From the first to the last column that matters, or in which the sites clearly agree."""
    shared, commonest = _shared(words, stretches, letters), _totals(words, None, letters).max(1)
    surprising = binom.sf(commonest - 1, len(words), _COMMON_LETTER / letters) < _CHANCE
    agreeing = surprising & (_above_chance(commonest / len(words), 1 / letters) >= _CLEAR)
    first, last = np.flatnonzero((shared >= _FAINT * shared.max()) | agreeing)[[0, -1]]
    return slice(first, last + 1)


def _above_chance(share: Any, chance: float) -> Any:
    return (share - chance) / (1 - chance)


def _apart(sites: NDArray[np.intp], scores: NDArray[np.float64], width: int) -> NDArray[np.intp]:
    """The best sites that do not overlap, of those that are not far weaker than the rest."""
    kept: list[int] = []
    taken = np.zeros(len(scores) + width, bool)
    for site in sites[np.argsort(-scores[sites], kind="stable")].tolist():
        if kept and scores[site] < _FAINT * scores[kept[0]]:
            break
        if not (taken[site] or taken[site + width - 1]):
            kept.append(site)
            taken[site : site + width] = True
    return np.sort(kept)


def _totals(words: _Words, values: NDArray[np.float64] | None, letters: int) -> NDArray[np.float64]:
    """The values of each letter (columns) at each position, summed. With no values, its count."""
    cells = np.arange(words.shape[1]) * (letters + 1) + words
    weights = np.ones(words.size) if values is None else values.ravel()
    totals = np.bincount(cells.ravel(), weights, words.shape[1] * (letters + 1))
    return totals.reshape(-1, letters + 1)[:, :letters].astype(np.float64)
