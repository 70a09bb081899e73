"""A sequence and its homologs, aligned to it."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import AMINO_ACIDS, encode

_INSERTIONS = str.maketrans("", "", AMINO_ACIDS.lower() + "x")


class Homolog(NamedTuple):
    """The part of a protein that aligns to a query."""

    id: str  # the protein's id and the segment's coordinates, as in P01112/4-165
    row: str  # as in A3M: a capital or a dash for each residue of the query, insertions lower case

    @property
    def segment(self) -> str:
        return self.row.replace("-", "").upper()

    @property
    def columns(self) -> str:
        """The row without its insertions, and so as long as the query."""
        return self.row.translate(_INSERTIONS)


class Alignment(NamedTuple):
    query: str
    homologs: tuple[Homolog, ...] = ()  # the best first

    def codes(self) -> NDArray[np.uint8]:
        """A row for the query and for each homolog. A gap has the code of an unknown residue."""
        rows = [self.query, *(homolog.columns for homolog in self.homologs)]
        return encode(rows).codes.reshape(len(rows), len(self.query))

    def to_a3m(self) -> str:
        return "".join(f">{name}\n{row}\n" for name, row in [("query", self.query), *self.homologs])

    @classmethod
    def from_a3m(cls, text: str) -> Self:
        """Read what `to_a3m` wrote."""
        _, query, *lines = text.split("\n")[:-1]
        names = (header[1:] for header in lines[::2])
        return cls(query, tuple(map(Homolog, names, lines[1::2], strict=True)))


def distinct(homologs: Iterable[Homolog]) -> list[Homolog]:
    """The first homolog with each segment."""
    first: dict[str, Homolog] = {}
    for homolog in homologs:
        first.setdefault(homolog.segment, homolog)
    return list(first.values())
