"""The development set: superfamilies that the benchmark does not test, for choosing settings."""

from collections import Counter

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from scopbench.datasets.dataset import Dataset, Domain, Role, fold_of, is_automated, superfamily_of
from scopbench.datasets.splits import deal, generate_tasks, groups_to_withhold, shuffled
from scopbench.identity import identities

HALVES = ("choosing", "confirming")
_SEED = "development"  # not the run's seed: what is held back must never change
_SIZE = 4000
_SAME_SUPERFAMILY = 0.5  # an identity that unrelated domains do not reach, small ones included
_CANDIDATES = 5


def development_set(domains: list[Domain], benchmark: Dataset, half: str) -> Dataset:
    """One half of the families that can be tested in `domains` and are not in the benchmark.

    The halves share no fold. Each holds its superfamilies whole, and is filled up with a seeded
    sample of the other domains.
    """
    tested = tested_superfamilies(domains, benchmark)
    free = [domain for domain in domains if superfamily_of(domain.family) not in tested]
    families = groups_to_withhold(free)
    folds = dict(zip(HALVES, deal(Counter(map(fold_of, families)), _SEED), strict=True))
    own_folds, [other_folds] = folds.pop(half), folds.values()
    own = {superfamily_of(family) for family in families if fold_of(family) in own_folds}

    members = [d for d in free if superfamily_of(d.family) in own and not is_automated(d.family)]
    rest = {
        domain.id: domain
        for domain in free
        if superfamily_of(domain.family) not in own and fold_of(domain.family) not in other_folds
    }
    chosen = members + [
        rest[name] for name in shuffled(rest, _SEED)[: max(_SIZE - len(members), 0)]
    ]
    return Dataset(chosen, generate_tasks(chosen)).compact().taken_from(domains)


def tested_superfamilies(domains: list[Domain], benchmark: Dataset) -> set[str]:
    """The superfamilies of `domains` that hold a close relative of a positive of the benchmark.

    Codes change between releases, and superfamilies split, so only sequences can tell.
    """
    queries = benchmark.distinct(Role.TRAIN_POSITIVE, Role.TEST_POSITIVE)
    domains = sorted(domains)
    likeness = cdist(queries, [d.sequence for d in domains], scorer=Indel.normalized_similarity)
    tested = set()
    for query, row in zip(queries, likeness, strict=True):
        nearest = [domains[index] for index in np.argsort(-row, kind="stable")[:_CANDIDATES]]
        identity = identities(query, [domain.sequence for domain in nearest])
        if identity.max() >= _SAME_SUPERFAMILY:
            tested.add(superfamily_of(nearest[identity.argmax()].family))
    return tested
