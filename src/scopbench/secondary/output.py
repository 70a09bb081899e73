"""Predictions as text."""

from collections.abc import Callable
from functools import cache
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import PROTEIN, Alphabet
from scopbench.fasta import MAX_LENGTH, Record
from scopbench.secondary.predictor import Prediction
from scopbench.secondary.states import CLASSES
from scopbench.tables import as_cell

_STEPS = 1000  # of confidence
_STRUCTURES = Alphabet(CLASSES, "?")


def _residues(record: Record, prediction: Prediction) -> str:
    """Joined from ready-made pieces, since formatting each row is slower than predicting."""
    positions, endings = _pieces()
    residues, classes = (
        PROTEIN.encode([record.sequence]),
        _STRUCTURES.encode([prediction.structure]),
    )
    own = endings[
        residues.codes, classes.codes, (prediction.confidence * _STEPS).round().astype(int)
    ]
    return "".join(
        chain.from_iterable(zip(repeat(as_cell(record.id)), positions, own.tolist(), strict=False))
    )


@cache
def _pieces() -> tuple[list[str], NDArray[np.object_]]:
    shares = [f"{step / _STEPS:.3f}\n" for step in range(_STEPS + 1)]
    endings = [[[f"{a}\t{b}\t{c}" for c in shares] for b in CLASSES] for a in PROTEIN.letters + "X"]
    return [f"\t{n}\t" for n in range(1, MAX_LENGTH + 1)], np.array(endings, object)


def _segments(record: Record, prediction: Prediction) -> str:
    name, segments = as_cell(record.id), prediction.segments()
    return "".join(f"{name}\t{a + 1}\t{b}\t{kind}\t{whole:.3g}\n" for kind, a, b, whole in segments)


def _fasta(record: Record, prediction: Prediction) -> str:
    tenths = (
        ((prediction.confidence * 10).clip(max=9).astype(np.uint8) + ord("0")).tobytes().decode()
    )
    header = f">{record.id} {record.description}".rstrip()
    return f"{header}\n{record.sequence}\n{prediction.structure}\n{tenths}\n"


# Each with its header.
FORMATS: dict[str, tuple[str, Callable[[Record, Prediction], str]]] = {
    "table": ("id\tposition\tresidue\tstate\tconfidence\n", _residues),
    "segments": ("id\tstart\tend\tstate\tprobability\n", _segments),
    "fasta": ("", _fasta),
}
