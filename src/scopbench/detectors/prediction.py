"""Scoring a FASTA file of any size in constant memory."""

import logging
from collections.abc import Iterable, Iterator
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from scopbench.detectors.library import Library
from scopbench.fasta import Record, batches
from scopbench.jit import overlapping
from scopbench.tables import RowWriter, guarded

_BATCH_RESIDUES = 2_000_000


def write_predictions(
    library: Library,
    records: Iterable[Record],
    out: TextIO,
    database_size: float,
    max_evalue: float,
    every_model: bool,
) -> None:
    """In the file's order. A library gives each sequence's best model, unless `every_model`."""
    names = [guarded(name) for name in library.names]
    width = 3 if len(library) == 1 else 4
    table = RowWriter(out, ["id", "score", "evalue", "model"][:width])

    def score(batch: list[Record]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return library.score_standardized([record.sequence for record in batch])

    for batch, (scores, p_values) in overlapping(score, counted_batches(records, database_size)):
        evalues = p_values * database_size
        shown = evalues <= max_evalue
        if not every_model:
            shown &= np.arange(len(library)) == evalues.argmin(axis=1)[:, None]
        rows, models = (indices.tolist() for indices in np.nonzero(shown))
        columns = (
            [guarded(batch[row].id) for row in rows],
            [f"{score:.8g}" for score in scores[shown].tolist()],
            [f"{evalue:.3g}" for evalue in evalues[shown].tolist()],
            [names[model] for model in models],
        )
        table.write(zip(*columns[:width], strict=True))


def counted_batches(records: Iterable[Record], database_size: float) -> Iterator[list[Record]]:
    count = 0
    for batch in batches(records, _BATCH_RESIDUES):
        count += len(batch)
        yield batch
    if count > database_size:
        message = "The E-values are for %s sequences. For this file's, add --database-size %d"
        logging.getLogger(__name__).warning(message, f"{database_size:,.10g}", count)
