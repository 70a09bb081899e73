"""Domains, and the tasks that are set on them."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scopbench.files import atomic

_AUTOMATED = re.compile(r"[a-z](\.\d+){1,2}\.0")


class Role(IntEnum):
    """A domain's part in a task. 0 to 4 are the codes of the published membership table."""

    UNUSED = 0
    TRAIN_POSITIVE = 1
    TRAIN_NEGATIVE = 2
    TEST_POSITIVE = 3
    TEST_NEGATIVE = 4
    TEST_UNLABELLED = 5


# Each task needs all four.
ROLE_NAMES = {
    Role.TRAIN_POSITIVE: "training positives",
    Role.TRAIN_NEGATIVE: "training negatives",
    Role.TEST_POSITIVE: "test positives",
    Role.TEST_NEGATIVE: "test negatives",
}
# By split, and by whether a sequence is positive.
ROLES = {
    "train": {True: Role.TRAIN_POSITIVE, False: Role.TRAIN_NEGATIVE},
    "test": {True: Role.TEST_POSITIVE, False: Role.TEST_NEGATIVE},
}


class Domain(NamedTuple):
    id: str
    sequence: str
    family: str = ""  # a code that ends in fold.superfamily.family, or empty if unknown
    description: str = ""


def above(code: str, levels: int) -> str:
    """The group so many levels up, or else the topmost. A classification may have any depth."""
    return code.rsplit(".", levels)[0]


def fold_of(family: str) -> str:
    return above(family, 2)


def superfamily_of(family: str) -> str:
    return above(family, 1)


def is_automated(code: str) -> bool:
    """SCOPe files automated matches under the number 0. They may belong to any of its siblings."""
    return _AUTOMATED.fullmatch(code) is not None


def natural_order(code: str) -> list[str]:
    """A sort key that puts a.2 before a.10."""
    return [part.zfill(9) for part in code.split(".")]


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    family: str  # the withheld group; tasks that share it are averaged before all else
    roles: NDArray[np.uint8]  # one for each domain of the dataset

    def having(self, *roles: Role) -> NDArray[np.intp]:
        return np.flatnonzero(np.isin(self.roles, roles))

    @property
    def train(self) -> NDArray[np.intp]:
        return self.having(Role.TRAIN_POSITIVE, Role.TRAIN_NEGATIVE)

    @property
    def test(self) -> NDArray[np.intp]:
        return self.having(Role.TEST_POSITIVE, Role.TEST_NEGATIVE, Role.TEST_UNLABELLED)

    def labels(self, domains: NDArray[np.intp]) -> NDArray[np.int8]:
        roles = self.roles[domains]
        if (roles == Role.TEST_UNLABELLED).any():
            raise ValueError(f"the test labels of task {self.name} are withheld")
        return np.isin(roles, (Role.TRAIN_POSITIVE, Role.TEST_POSITIVE)).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Dataset:
    domains: list[Domain]
    tasks: list[Task]
    names: dict[str, str] = field(default_factory=dict)  # of families and the like, by code
    # The ids and the tasks of the source that are not used. Users' files may still name them.
    left_out: frozenset[str] = frozenset()

    def sequences(self, domains: NDArray[np.intp]) -> list[str]:
        return [self.domains[index].sequence for index in domains.tolist()]

    def ids(self, domains: NDArray[np.intp]) -> list[str]:
        return [self.domains[index].id for index in domains.tolist()]

    def distinct(self, *roles: Role) -> list[str]:
        """The sequences in order, each once: all, or those that have one of the roles in a task."""
        if not roles:
            return sorted({domain.sequence for domain in self.domains})
        having = np.unique(np.concatenate([task.having(*roles) for task in self.tasks]))
        return sorted(set(self.sequences(having)))

    def families(self) -> list[str]:
        return list(dict.fromkeys(task.family for task in self.tasks))

    def compact(self) -> Self:
        """Without the domains that no task uses, and sorted by id."""
        used = np.flatnonzero(np.any([task.roles for task in self.tasks], axis=0))
        order = sorted(used.tolist(), key=lambda index: self.domains[index].id)
        return type(self)(
            [self.domains[index] for index in order],
            [replace(task, roles=task.roles[order]) for task in self.tasks],
            self.names,
        ).taken_from(self.domains, self.left_out)

    def taken_from(self, domains: list[Domain], others: Iterable[str] = ()) -> Self:
        """With the ids of those `domains` that it lacks, and the other names, as left out."""
        lacking = {domain.id for domain in domains} - {domain.id for domain in self.domains}
        return replace(self, left_out=self.left_out.union(lacking, others))

    def blind(self) -> Self:
        """What a method may see: no test labels, and no headers that would give them away."""
        tasks = [replace(task, roles=task.roles.copy()) for task in self.tasks]
        for task in tasks:
            task.roles[task.test] = Role.TEST_UNLABELLED
        domains = [Domain(domain.id, domain.sequence) for domain in self.domains]
        return type(self)(domains, tasks, left_out=self.left_out)

    def save(self, path: Path) -> None:
        tasks = [(task.name, task.family, _digits(task.roles)) for task in self.tasks]
        with atomic(path) as partial:
            saved = {"domains": self.domains, "tasks": tasks, "names": self.names}
            partial.write_text(json.dumps({**saved, "left_out": sorted(self.left_out)}))

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = json.loads(path.read_text())
        return cls(
            [Domain(*fields) for fields in saved["domains"]],
            [Task(name, family, _roles(digits)) for name, family, digits in saved["tasks"]],
            saved["names"],
            frozenset(saved["left_out"]),
        )


def _digits(roles: NDArray[np.uint8]) -> str:
    return (roles + np.uint8(ord("0"))).tobytes().decode()


def _roles(digits: str) -> NDArray[np.uint8]:
    return np.frombuffer(digits.encode(), np.uint8) - np.uint8(ord("0"))
