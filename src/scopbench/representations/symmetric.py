"""Symmetric scores between sequences, of which a dataset needs only half computed."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import shortest_first
from scopbench.datasets.dataset import Dataset
from scopbench.kernels.cosines import to_cosines
from scopbench.representations.pairwise import Pairwise, Rows, StoredMatrix


class Cosines:
    @abstractmethod
    def between(self, queries: list[str], references: list[str]) -> NDArray[np.float64]:
        """The scores as they are."""

    @abstractmethod
    def diagonal(self, sequences: list[str]) -> NDArray[np.float64]:
        """Each sequence's score with itself."""

    def against(self, references: list[str]) -> Rows:
        """The scores, cosine-normalised."""
        norms = self.diagonal(references)

        def rows(queries: list[str]) -> NDArray[np.float64]:
            block = self.between(queries, references)
            to_cosines(block, self.diagonal(queries), norms)
            return block

        return rows


class Symmetric(Cosines, Pairwise):
    """Its tiles hold the upper triangle, with the sequences shortest first."""

    batch_size = 64  # pairs within a batch's span are computed twice

    def _write(self, dataset: Dataset, tile: int, tiles: int, file: BinaryIO) -> None:
        sequences = shortest_first(dataset.distinct())

        def rows(queries: list[str]) -> NDArray[np.float64]:
            first = sequences.index(queries[0])
            return np.pad(self.between(queries, sequences[first:]), ((0, 0), (first, 0)))

        self._write_rows(rows, sequences[tile::tiles], len(sequences), file)

    def read_tiles(self, dataset: Dataset, paths: Sequence[Path]) -> Any:
        return _StoredTriangle(shortest_first(dataset.distinct()), paths)


class _StoredTriangle(Cosines):
    def __init__(self, sequences: list[str], paths: Sequence[Path]) -> None:
        self._rank = {sequence: rank for rank, sequence in enumerate(sequences)}
        self._upper = StoredMatrix(sequences, sequences, paths)
        self._diagonal = np.array([self._upper.against([x])([x]).item() for x in sequences])

    def between(self, queries: list[str], references: list[str]) -> NDArray[np.float64]:
        above = self._ranks(queries)[:, None] <= self._ranks(references)
        upper, lower = self._upper.against(references), self._upper.against(queries)
        return np.where(above, upper(queries), lower(references).T)

    def diagonal(self, sequences: list[str]) -> NDArray[np.float64]:
        return self._diagonal[self._ranks(sequences)]

    def _ranks(self, sequences: list[str]) -> NDArray[np.intp]:
        return np.array([self._rank[sequence] for sequence in sequences], np.intp)
