"""Tasks that withhold a family, by the protocol of Jaakkola, Diekhans & Haussler (1999)."""

import hashlib
from collections import Counter
from collections.abc import Iterable

import numpy as np

from scopbench.datasets.dataset import (
    Domain,
    Role,
    Task,
    above,
    fold_of,
    is_automated,
    natural_order,
)
from scopbench.errors import InputError

MIN_WITHHELD = 5
MIN_TRAINED = 10
# What is to be recognised: the withheld group's levels above a family, its name and its parent's.
LEVELS = {"superfamily": (0, "family", "superfamily"), "fold": (1, "superfamily", "fold")}


def generate_tasks(
    domains: list[Domain], *, level: str = "superfamily", seed: int = 0
) -> list[Task]:
    """Two tasks for each family that is large enough, with the negatives' halves swapped.

    The family is the test positives, and the rest of its superfamily the training positives.
    The other folds are the negatives, and each goes whole to training or to testing. At the
    `level` "fold", a superfamily is withheld from its fold in the same way.
    """
    height, withheld_name, _ = LEVELS[level]
    groups = np.array([above(domain.family, height) for domain in domains])
    parents = np.array([above(domain.family, height + 1) for domain in domains])
    folds = np.array([fold_of(domain.family) for domain in domains])
    fold_sizes = Counter(folds.tolist())
    curated = np.array([not is_automated(group) for group in groups.tolist()])

    tasks = []
    for group in groups_to_withhold(domains, height):
        parent = above(group, 1)
        own = above(group, 2 - height)
        others = {fold: size for fold, size in fold_sizes.items() if fold != own}
        if len(others) < 2:
            raise InputError(
                f"{withheld_name} {group} needs negatives from at least 2 other folds, one to "
                f"train on and one to test on, and there are {len(others)}"
            )
        halves = [np.isin(folds, half) for half in deal(others, f"{seed} {parent}")]
        for suffix, (train, test) in (("a", halves), ("b", halves[::-1])):
            roles = np.zeros(len(domains), np.uint8)
            roles[train] = Role.TRAIN_NEGATIVE
            roles[test] = Role.TEST_NEGATIVE
            roles[(parents == parent) & curated] = Role.TRAIN_POSITIVE
            roles[groups == group] = Role.TEST_POSITIVE
            tasks.append(Task(f"{group}-{suffix}", group, roles))
    return tasks


def groups_to_withhold(domains: list[Domain], height: int = 0) -> list[str]:
    """The families, or at height 1 the superfamilies, that are large enough to withhold."""
    groups = (above(domain.family, height) for domain in domains)
    sizes = Counter(group for group in groups if not is_automated(group))
    totals = Counter(above(group, 1) for group in sizes.elements())
    testable = [
        group
        for group, size in sizes.items()
        if size >= MIN_WITHHELD and totals[above(group, 1)] - size >= MIN_TRAINED
    ]
    return sorted(testable, key=natural_order)


def deal(sizes: dict[str, int], seed: str, count: int = 2) -> list[list[str]]:
    """Deal groups at random into hands of about equal size."""
    hands: list[list[str]] = [[] for _ in range(count)]
    totals = [0] * count
    for name in shuffled(sizes, seed):
        smallest = totals.index(min(totals))
        hands[smallest].append(name)
        totals[smallest] += sizes[name]
    return hands


def shuffled(names: Iterable[str], seed: str) -> list[str]:
    """A random order that depends on neither the given order nor any library's version."""
    return sorted(names, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest())
