"""Reading tasks from labelled FASTA files: `<task>.train.fasta` and `<task>.test.fasta`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from scopbench.datasets.dataset import ROLES, Dataset, Domain, Role, Task, natural_order
from scopbench.errors import InputError
from scopbench.fasta import Record, stream_proteins

_SUFFIXES = r"(?:\.(?:fasta|faa?|fas|txt))+(?:\.(?:gz|bz2|xz))?"
_MEANT_AS_A_TASK = re.compile(rf"(?:[^.].*)?(?:train|test).*{_SUFFIXES}", re.IGNORECASE)
_FILE_NAME = re.compile(
    rf"(?:(?P<task>.+)[ ._-])?(?P<split>train|test)(?:ing)?{_SUFFIXES}", re.IGNORECASE
)
_LABEL = re.compile(r"(?:label=)?(?:(?P<positive>\+?1)|0|-1)", re.IGNORECASE)


def labelled_files(folder: Path) -> list[Path]:
    """The sequence files of a folder that have "train" or "test" in their names."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    files = sorted(path for path in folder.iterdir() if _MEANT_AS_A_TASK.fullmatch(path.name))
    if not files:
        raise InputError(f"{folder} has no files named <task>.train.fasta and <task>.test.fasta")
    return files


def read_labelled(files: Iterable[Path]) -> Dataset:
    """A task for each pair of files. A header is a label, 1 or 0, or an id and then the label."""
    domains: dict[str, Domain] = {}
    roles_of: dict[str, dict[str, Role]] = {}
    for task, splits in _pairs(files).items():
        roles = roles_of[task] = {}
        for split, path in splits.items():
            for record, positive in labelled_records(
                path, stream_proteins(path), f"{task}.{split}"
            ):
                if record.id in roles:
                    first = splits["train" if roles[record.id] <= Role.TRAIN_NEGATIVE else "test"]
                    problem = f"duplicate id {record.id!r}, first used in {first.name}"
                    raise InputError.at(path, record.line, problem)
                domain = Domain(record.id, record.sequence, description=record.description)
                if domains.setdefault(record.id, domain).sequence != record.sequence:
                    problem = f"the id {record.id!r} has another sequence in another task"
                    raise InputError.at(path, record.line, problem)
                roles[record.id] = ROLES[split][positive]
    tasks = [
        Task(task, task, np.array([roles.get(name, Role.UNUSED) for name in domains], np.uint8))
        for task, roles in roles_of.items()
    ]
    return Dataset(list(domains.values()), tasks).compact()


def _pairs(files: Iterable[Path]) -> dict[str, dict[str, Path]]:
    pairs: dict[str, dict[str, Path]] = {}
    for path in files:
        name = _FILE_NAME.fullmatch(path.name)
        if name is None:
            raise InputError(f"{path} is not named <task>.train.fasta or <task>.test.fasta")
        other = pairs.setdefault(name["task"] or "task", {}).setdefault(name["split"].lower(), path)
        if other != path:
            raise InputError(f"{other} and {path} are the same part of one task; keep only one")
    for splits in pairs.values():
        for split in ROLES.keys() - splits.keys():
            raise InputError(f"{next(iter(splits.values()))} has no {split} file beside it")
    return {task: pairs[task] for task in sorted(pairs, key=natural_order)}


def labelled_records(
    path: Path, records: Iterable[Record], prefix: str = ""
) -> Iterator[tuple[Record, bool]]:
    """Each record and whether it is positive. One that has no id is numbered."""
    labels = set()
    for number, record in enumerate(records, start=1):
        *words, last = f"{record.id} {record.description}".split()
        label = _LABEL.fullmatch(last)
        if label is None:
            problem = f"the header ends in {last!r}, not in a label: write '>1', '>0' or '>id 1'"
            raise InputError.at(path, record.line, problem)
        name, *description = words or [f"{prefix}.{number}"]
        labels.add(bool(label["positive"]))
        yield record._replace(id=name, description=" ".join(description)), bool(label["positive"])
    if len(labels) < 2:
        raise InputError(f"{path} has no {'negatives (0)' if labels.pop() else 'positives (1)'}")
