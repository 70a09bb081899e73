"""Finding the motifs that are over-represented in some windows, on both strands."""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from scopbench.signals.sites import best_sites
from scopbench.signals.windows import BASES, N, reverse_complement

_SEED_LENGTHS, _SEEDS_OF_EACH = (6, 8), 4
_WIDEST, _WIDEST_GAP, _ROUNDS = 18, 5, 5
_FAINT = 0.15  # bits, below which an outer column is dropped
_SURE = 3.5  # standard deviations, by which a motif's windows must be commoner in the positives
_MOST_WINDOWS = 5000  # of each class

type _Windows = NDArray[np.uint8]


class _Candidate(NamedTuple):
    excess: float  # in standard deviations
    motif: NDArray[np.float64]
    threshold: float


def discover(positives: _Windows, negatives: _Windows, count: int) -> list[NDArray[np.float64]]:
    """Up to `count` tables of frequencies, and at least one.

    Motifs are sought by turns against the positives shuffled in blocks of three, so that richness
    in GC is no motif, and against the negatives. The commonest words seed tables, which are refined
    on each window's best site (as in STREME, Bailey 2021). A motif's sites are then masked.
    """
    positives, negatives = (
        x[:: -(-len(x) // _MOST_WINDOWS)].copy() for x in (positives, negatives)
    )
    controls, motifs = [_shuffled(positives), negatives], list[NDArray[np.float64]]()
    while controls and len(motifs) < count:
        control = controls.pop(0)
        # A table can be fitted to chance, so it is judged on windows that it was not made from.
        made, judged = zip(_halves(positives), _halves(control), strict=True)
        tables = [_refined(seed, *made).motif for seed in _seeds(*made)]
        best = max((_measured(x, *judged) for x in tables), key=lambda found: found.excess)
        if best.excess >= _SURE or not motifs:
            best = _refined(best.motif, positives, control)
            motifs.append(best.motif)
            controls.append(control)
            for windows in (positives, *controls):
                _mask(best, windows)
    return motifs


def _halves(windows: _Windows) -> tuple[_Windows, _Windows]:
    return windows[::2].copy(), windows[min(1, len(windows) - 1) :: 2].copy()


def _shuffled(windows: _Windows) -> _Windows:
    random, length = np.random.RandomState(0), windows.shape[1]
    blocks = (np.arange(length) + random.randint(3, size=(len(windows), 1))) // 3
    keys = np.take_along_axis(random.random_sample((len(windows), length + 1)), blocks, axis=1)
    return np.take_along_axis(windows, np.argsort(keys, axis=1, kind="stable"), axis=1)


def _seeds(positives: _Windows, controls: _Windows) -> list[NDArray[np.float64]]:
    seeds = []
    for k in {min(k, positives.shape[1]) for k in _SEED_LENGTHS}:
        counts = _holders(positives, k), _holders(controls, k)
        excess = _excess(*counts, len(positives), len(controls))
        for word in np.argsort(-excess, kind="stable")[:_SEEDS_OF_EACH]:
            seeds.append(0.1 + 0.6 * np.eye(BASES)[list(np.unravel_index(word, (BASES,) * k))])
    return seeds


def _holders(windows: _Windows, k: int) -> NDArray[np.int64]:
    """How many windows hold each word, which is counted under the lesser of its two readings."""
    words, digits = sliding_window_view(windows, k, axis=1), BASES ** np.arange(k)[::-1]
    ranks = np.minimum(words @ digits, reverse_complement(words) @ digits)
    ranks = np.sort(np.where((words == N).any(axis=2), BASES**k, ranks), axis=1)
    first = np.diff(ranks, axis=1, prepend=-1) != 0
    return np.bincount(ranks[first], minlength=BASES**k + 1)[:-1]


def _excess(
    positives: NDArray[np.int64], controls: NDArray[np.int64], of_positives: int, of_controls: int
) -> NDArray[np.float64]:
    """The z-score of the difference between two shares."""
    pooled = (positives + controls) / (of_positives + of_controls)
    variance = pooled * (1 - pooled) * (1 / of_positives + 1 / of_controls)
    return np.asarray(
        (positives / of_positives - controls / of_controls) / np.sqrt(variance + 1e-12)
    )


def _measured(motif: NDArray[np.float64], positives: _Windows, controls: _Windows) -> _Candidate:
    """At the threshold that tells them apart best."""
    cuts, others = (np.sort(best_sites(motif, windows).scores) for windows in (positives, controls))
    ours, theirs = (len(x) - np.searchsorted(x, cuts) for x in (cuts, others))
    excess = _excess(ours, theirs, len(cuts), len(others))
    return _Candidate(excess.max(), motif, cuts[excess.argmax()])


def _refined(motif: NDArray[np.float64], positives: _Windows, controls: _Windows) -> _Candidate:
    best = _Candidate(-np.inf, motif, np.inf)
    for _ in range(_ROUNDS):
        found, sites = _measured(motif, positives, controls), best_sites(motif, positives)
        best = found if found.excess >= best.excess else best
        flank = max(min(_WIDEST, positives.shape[1]) - len(motif), 0) // 2
        words = sites.words(positives, len(motif), flank)[sites.scores >= found.threshold]
        counts = np.eye(BASES + 1)[words].sum(axis=0)[:, :BASES] + 1
        counts += (len(words) + BASES - counts.sum(axis=1, keepdims=True)) / BASES  # for each N
        motif = _trimmed(counts / counts.sum(axis=1, keepdims=True), positives)
    return best


def _trimmed(motif: NDArray[np.float64], windows: _Windows) -> NDArray[np.float64]:
    """To the columns that differ from the windows as a whole."""
    counts = np.bincount(windows.ravel(), minlength=BASES)[:BASES] + 1
    around = (counts + counts[::-1]) / (2 * counts.sum())
    bits = (motif * np.log2(motif / around)).sum(axis=1)
    telling = np.flatnonzero(bits >= min(_FAINT, bits.max()))
    runs = np.split(telling, np.flatnonzero(np.diff(telling) > _WIDEST_GAP + 1) + 1)
    first, last = max(runs, key=lambda run: bits[run].sum())[[0, -1]]
    return motif[first : last + 1]


def _mask(found: _Candidate, windows: _Windows) -> None:
    """With random bases. A run of N would be a landmark, which a later motif could learn."""
    random = np.random.RandomState(zlib.crc32(windows.tobytes()))
    for _ in range(3):  # sites in a window
        sites = best_sites(found.motif, windows)
        rows = np.flatnonzero(sites.scores >= found.threshold)
        places = sites.starts[rows, None] + np.arange(len(found.motif))
        windows[rows[:, None], places] = random.randint(BASES, size=places.shape)
