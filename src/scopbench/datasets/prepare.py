"""From a dataset's description in the configuration to its tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from scopbench.datasets.astral import read_astral
from scopbench.datasets.classification import read_names
from scopbench.datasets.dataset import Dataset, Domain, is_automated
from scopbench.datasets.development import development_set
from scopbench.datasets.download import locate
from scopbench.datasets.labelled import read_labelled
from scopbench.datasets.membership import read_membership
from scopbench.datasets.splits import LEVELS, MIN_TRAINED, MIN_WITHHELD, generate_tasks, shuffled
from scopbench.datasets.task_table import read_tasks
from scopbench.errors import InputError, listing
from scopbench.identity import thin

# A release's entry in the configuration, with the options of the run. See `pipeline.sources`.
type Source = Mapping[str, Any]
FILE_KINDS = ("fasta", "membership", "tasks", "classification", "names")


def prepare(source: Source, downloads: Path) -> Dataset:
    """Download what is needed, read or generate the tasks, and keep those that are wanted."""
    files: dict[str, Any] = {x: locate(source[x], downloads) for x in FILE_KINDS if x in source}
    names = read_names(files.pop("names")) if "names" in files else {}
    if "labelled" in source:
        dataset = read_labelled([locate(file, downloads) for file in source["labelled"]])
    elif "half" in source:
        domains = read_astral(files["fasta"], files.get("classification"))
        dataset = development_set(domains, prepare(source["apart_from"], downloads), source["half"])
    else:
        keys = ("family_level", "identity", "level", "seed")
        dataset = load_dataset(**files, **{key: source[key] for key in keys if key in source})

    dataset = replace(dataset, names=names | source.get("family_names", {}))
    if families := source.get("families"):
        dataset = keep_families(dataset, families)
    if "sample" in source:
        order = shuffled(dataset.families(), f"{source.get('seed', 0)} sample")
        order.sort(key=lambda family: family != source.get("featured"))
        dataset = keep_families(dataset, order[: source["sample"]])
    return dataset


def load_dataset(
    fasta: Path,
    membership: Path | None = None,
    classification: Path | None = None,
    *,
    tasks: Path | None = None,
    family_level: int | None = None,
    identity: float | None = None,
    level: str = "superfamily",
    seed: int = 0,
) -> Dataset:
    """The tasks of a table, or else tasks that are generated with these options."""
    classified = membership is None and tasks is None
    domains = read_astral(fasta, classification, classified=classified, family_level=family_level)
    if membership is not None:
        return Dataset(domains, read_membership(membership, domains)).compact()
    if tasks is not None:
        return Dataset(domains, read_tasks(tasks, domains)).compact()
    kept = domains if identity is None else without_redundancy(domains, identity)
    if generated := generate_tasks(kept, level=level, seed=seed):
        return Dataset(kept, generated).compact().taken_from(domains)
    _, withheld, parent = LEVELS[level]
    filtered = "" if identity is None else f", once filtered at {identity:.0%} identity"
    raise InputError(
        f"{fasta} has no {withheld} to withhold{filtered}: one needs at least {MIN_WITHHELD} "
        f"domains, and at least {MIN_TRAINED} more in the rest of its {parent}"
    )


def without_redundancy(domains: list[Domain], identity: float) -> list[Domain]:
    """Domains of which no two reach this identity, as in PDB90. Curated and long ones go first."""
    order = sorted(domains, key=lambda d: (is_automated(d.family), -len(d.sequence), d.id))
    return [order[index] for index in thin([domain.sequence for domain in order], identity)]


def keep_families(dataset: Dataset, families: Sequence[str]) -> Dataset:
    known = dataset.families()
    if unknown := [family for family in families if family not in known]:
        raise InputError(f"there is no test family {listing(unknown)}. There are {listing(known)}.")
    kept = replace(dataset, tasks=[task for task in dataset.tasks if task.family in families])
    return kept.compact().taken_from([], (t.name for t in dataset.tasks if t not in kept.tasks))
