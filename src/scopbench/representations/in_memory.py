"""Scores against a fixed set of sequences, kept in memory as they are asked for."""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from scopbench.representations.base import Representation
from scopbench.representations.pairwise import Pairwise, Rows
from scopbench.representations.store import Store
from scopbench.representations.symmetric import Cosines, Symmetric


class MemoryStore(Store):
    """Lets many models that are trained on the same sequences, or score them, share their rows."""

    def __init__(self, sequences: Iterable[str]) -> None:
        self._sequences = sorted(set(sequences))
        self._opened: dict[Representation, Any] = {}

    def open[Kind: Representation](self, representation: Kind) -> Kind:
        if not isinstance(representation, Pairwise):
            return representation
        if representation not in self._opened:
            kind = _KeptSymmetric if isinstance(representation, Symmetric) else _Kept
            self._opened[representation] = kind(representation, self._sequences)
        return cast(Kind, self._opened[representation])


class _Kept:
    def __init__(self, source: Any, references: list[str]) -> None:
        self._source, self._references = source, references
        self._column = {sequence: column for column, sequence in enumerate(references)}
        self._rows: dict[str, NDArray[np.float64]] = {}

    def against(self, references: list[str]) -> Rows:
        return self._reader(references) or cast(Rows, self._source.against(references))

    def _reader(self, references: list[str]) -> Rows | None:
        if not all(sequence in self._column for sequence in references):
            return None
        columns = np.array([self._column[sequence] for sequence in references], np.intp)

        def rows(queries: list[str]) -> NDArray[np.float64]:
            if new := sorted({query for query in queries if query not in self._rows}):
                self._rows.update(zip(new, self._compute(new), strict=True))
            block = [self._rows[query].take(columns) for query in queries]
            return np.array(block).reshape(len(queries), len(columns))

        return rows

    @cached_property
    def _compute(self) -> Rows:
        return cast(Rows, self._source.against(self._references))


class _KeptSymmetric(Cosines, _Kept):
    def __init__(self, source: Any, references: list[str]) -> None:
        super().__init__(source, references)
        self._diagonal: dict[str, float] = {}

    def between(self, queries: list[str], references: list[str]) -> NDArray[np.float64]:
        rows = self._reader(references)
        return rows(queries) if rows else np.asarray(self._source.between(queries, references))

    def diagonal(self, sequences: list[str]) -> NDArray[np.float64]:
        if new := sorted({x for x in sequences if x not in self._diagonal}):
            self._diagonal.update(zip(new, self._source.diagonal(new), strict=True))
        return np.array([self._diagonal[sequence] for sequence in sequences])

    @cached_property
    def _compute(self) -> Rows:
        return self._new_rows

    def _new_rows(self, queries: list[str]) -> NDArray[np.float64]:
        """A pair that is in an earlier row is read from there."""
        mirrored = self._column.keys() >= set(queries)
        known = np.array([mirrored and x in self._rows for x in self._references], bool)
        block = np.empty((len(queries), len(known)))
        earlier, others = (list(compress(self._references, x)) for x in (known, ~known))
        block[:, ~known] = self._source.between(queries, others)
        if earlier:
            block[:, known] = self.between(earlier, queries).T
        return block
