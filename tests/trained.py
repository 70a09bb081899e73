"""Detectors of the demo's EF-hands, trained once for all tests."""

from functools import cache

from samples import demo
from typer.testing import CliRunner

from scopbench.cli import app
from scopbench.datasets.dataset import Role
from scopbench.detectors import Detector


@cache
def task_sets(family="1.41.1.5"):
    """A task's sequences by role, with a third of its training negatives."""
    task = next(task for task in demo().tasks if task.family == family)
    sets = {role: demo().sequences(task.having(role)) for role in Role}
    return sets | {Role.TRAIN_NEGATIVE: sets[Role.TRAIN_NEGATIVE][::3]}


def training_set(family="1.41.1.5"):
    positives, negatives = (
        task_sets(family)[x] for x in (Role.TRAIN_POSITIVE, Role.TRAIN_NEGATIVE)
    )
    return positives + negatives, [1] * len(positives) + [0] * len(negatives)


def withheld(family="1.41.1.5"):
    return task_sets(family)[Role.TEST_POSITIVE] + task_sets(family)[Role.TEST_NEGATIVE][::8]


@cache
def detector(method="mismatch", family="1.41.1.5"):
    return Detector(method, name=f"{method} {family}").fit(*training_set(family))


def write_fasta(path, sequences, prefix="s"):
    path.write_text("".join(f">{prefix}{n}\n{sequence}\n" for n, sequence in enumerate(sequences)))
    return path


def command(words, *more, status=0):
    result = CliRunner().invoke(app, [*words.split(), *map(str, more)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(text):
    header, *body = (line.split("\t") for line in text.splitlines())
    return [dict(zip(header, cells, strict=True)) for cells in body]
