"""The scores that a method gives to unrelated sequences which it has not trained on."""

from collections.abc import Callable, Sequence
from copy import copy
from itertools import compress, cycle

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components
from sklearn.base import clone
from sklearn.utils import gen_batches

from scopbench.alphabet import PROTEIN
from scopbench.datasets.splits import deal
from scopbench.kernels.mismatch import MismatchIndex
from scopbench.methods.base import Method
from scopbench.progress import track
from scopbench.representations.in_memory import MemoryStore
from scopbench.representations.store import Store

FOLDS, _RUNS = 5, 100
_ENOUGH = 15_000  # scores, after which the other folds are skipped
_FRAGMENTS, _CHAINS = 200, 8  # in each fold
_FRAGMENT_LENGTHS, _CHAIN_LENGTHS = (5, 50), (500, 2500)
_PROBES = 200
_RELATED = 0.06  # the cosine of 5-mer spectra from which two negatives stay in one fold


def held_out_scores(
    trained: Method,
    positives: list[str],
    negatives: list[str],
    groups: Sequence[str] | None,
    store: Store,
) -> tuple[list[str], NDArray[np.float64]]:
    """Sequences and their scores, by cross-validation over the negatives, with each group whole."""
    random = RandomState(0)  # whose stream is the same from release to release
    proteins = trained.alphabet is PROTEIN
    rescaled = _Rescaler(trained, negatives, random) if proteins else None
    folds = _folds(negatives, groups, _clusters if proteins else _runs)
    sequences, scores = list[str](), []
    for fold in track(range(folds.max() + 1), "calibrating", "folds"):
        kept = list(compress(negatives, folds != fold))
        model = clone(trained).use_store(store)
        model.fit(positives + kept, [1] * len(positives) + [0] * len(kept))
        held_out = sorted(set(compress(negatives, folds == fold)))
        made = _of_other_lengths(held_out, random) if proteins else []
        raw = np.concatenate([model.decision_function(some) for some in (held_out, made)])
        scores.append(rescaled(model, raw) if rescaled else raw)
        sequences += held_out + made
        if len(sequences) >= _ENOUGH:
            break
    return sequences, np.concatenate(scores)


class _Rescaler:
    """A model that has seen fewer negatives scores higher. Shuffled sequences, which are new to
    every model, show by how much."""

    def __init__(self, trained: Method, negatives: list[str], random: RandomState) -> None:
        distinct = sorted({negative for negative in negatives if negative.strip("X")})
        drawn = (distinct[number] for number in random.randint(len(distinct), size=_PROBES))
        self._probes = ["".join(random.permutation(list(sequence))) for sequence in drawn]
        self._store = MemoryStore(self._probes)
        self._wanted = self._probe(trained)

    def __call__(self, model: Method, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        wanted, found = self._wanted, self._probe(model)
        stretch = wanted.std() / found.std() if wanted.std() and found.std() else 1
        return np.asarray((scores - found.mean()) * stretch + wanted.mean())

    def _probe(self, model: Method) -> NDArray[np.float64]:
        return copy(model).use_store(self._store).decision_function(self._probes)


def _folds(
    negatives: list[str], groups: Sequence[str] | None, guess: Callable[[list[str]], list[str]]
) -> NDArray[np.intp]:
    """A relative in training would lower a negative's score, and so make E-values too small."""
    if groups is None or len(set(groups)) < FOLDS:
        groups = guess(negatives)
    if len(set(groups)) < 2:
        groups = negatives
    names, sizes = np.unique(groups, return_counts=True)
    hands = deal(dict(zip(names.tolist(), sizes.tolist(), strict=True)), "calibration", FOLDS)
    fold_of = {name: fold for fold, hand in enumerate(hands) for name in hand}
    return np.array([fold_of[name] for name in groups])


def _runs(windows: list[str]) -> list[str]:
    """Windows that follow one another in a file often overlap."""
    return [str(number * _RUNS // len(windows)) for number in range(len(windows))]


def _clusters(sequences: list[str]) -> list[str]:
    distinct = sorted(set(sequences))
    rows = MismatchIndex(distinct, 5, 0)
    batches = gen_batches(len(distinct), 256)
    links = vstack([csr_array(rows(distinct[batch]) >= _RELATED) for batch in batches])
    cluster = dict(zip(distinct, connected_components(links, directed=False)[1], strict=True))
    return [str(cluster[sequence]) for sequence in sequences]


def _of_other_lengths(sequences: list[str], random: RandomState) -> list[str]:
    """Pieces and chains, since negatives are seldom very short or long.

    A chain joins sequences of like composition, as the parts of a real protein tend to have.
    """
    likeness = MismatchIndex(sequences, 1, 0)
    made = []
    for count, (least, most) in ((_FRAGMENTS, _FRAGMENT_LENGTHS), (_CHAINS, _CHAIN_LENGTHS)):
        lengths = np.exp(random.uniform(np.log(least), np.log(most), count)).astype(int)
        seeds = [sequences[number] for number in random.randint(len(sequences), size=count)]
        for length, row in zip(lengths, likeness(seeds), strict=True):
            chain, nearest = "", cycle(np.argsort(-row, kind="stable"))
            while len(chain) < length:
                chain += sequences[next(nearest)] or "X"
            start = random.randint(len(chain) - length + 1)
            made.append(chain[start : start + length])
    return made
