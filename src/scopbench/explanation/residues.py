"""The importance of each residue: the score, less its mean when that residue is drawn anew."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import gen_batches

from scopbench.alignment.posteriors import pair_posteriors
from scopbench.alignment.relatives import log_sums_with_profiles
from scopbench.alphabet import AMINO_ACIDS, UNKNOWN, encode
from scopbench.jit import sharing_threads, thread_count
from scopbench.methods.kernel import KernelMethod
from scopbench.progress import track
from scopbench.representations.alignment_sums import AlignmentSums

_POSITIONS_AT_ONCE = 200

type Scorer = Callable[[list[str]], NDArray[np.float64]]


def by_substitution(
    score: Scorer,
    sequence: str,
    background: NDArray[np.float64],
    letters: str = AMINO_ACIDS,
    length: int | None = None,
) -> NDArray[np.float64]:
    """Exact for any method, at the cost of scoring each letter at each of the first positions."""
    means = np.empty(length or len(sequence))
    for batch in gen_batches(len(means), _POSITIONS_AT_ONCE):
        places = range(len(means))[batch]
        changed = [sequence[:n] + new + sequence[n + 1 :] for n in places for new in letters]
        means[batch] = score(changed).reshape(len(places), len(letters)) @ background
    return np.asarray(score([sequence]) - means)


def by_posteriors(
    method: KernelMethod, gram: AlignmentSums, sequences: list[str], background: NDArray[np.float64]
) -> list[NDArray[np.float64]]:
    """For an SVM on an alignment kernel, at the cost of one alignment with each support vector.

    An alignment holds a residue at most once, so K is linear in that residue's weights, and the
    pairs' posteriors give K after every substitution. The sequence's own norm and its contexts
    are held as they were.
    """
    scoring, power = gram.scoring(), getattr(method, "power", 1)
    partners, partner_norms = _partners(method), gram.diagonal(method.support_)

    def weigh(sequence: str) -> NDArray[np.float64]:
        norm = gram.diagonal([sequence])
        chains = gram.chains([sequence, *method.support_])
        log_sums = log_sums_with_profiles(chains, partners, scoring)[:, 0]
        factors = method.expansion_.weights / np.sqrt(norm * partner_norms) ** power
        codes, *_ = np.split(chains.rows, chains.offsets[1:2])
        own, *contexts = np.split(chains.contexts, chains.offsets[1:-1])
        importance = np.zeros(len(sequence))
        for partner, context, log_sum, factor in zip(
            partners, contexts, log_sums, factors, strict=True
        ):
            pairs = scoring.pairs @ partner.T
            weights = pairs[codes] * (own @ context.T if len(own) else 1)
            shares = pair_posteriors(weights, scoring.log_open, scoring.log_extend)
            unpaired = (1 - shares.sum(axis=1, keepdims=True)).clip(min=0)
            changed = log_sum + np.log(unpaired + shares / pairs[codes] @ pairs[:UNKNOWN].T)
            importance += factor * (log_sum**power - changed.clip(min=0) ** power @ background)
        return importance

    with sharing_threads(thread_count()) as pool:
        jobs = [pool.submit(weigh, sequence) for sequence in sequences]
        return [job.result() for job in track(jobs, "importances", "sequences")]


def _partners(method: KernelMethod) -> list[NDArray[np.float64]]:
    """Each support vector as a profile."""
    profiles = getattr(method, "profiles_", {})
    return [
        profiles[x] if weight > 0 and x in profiles else np.eye(UNKNOWN + 1)[encode([x]).codes]
        for x, weight in zip(method.support_, method.expansion_.weights, strict=True)
    ]
