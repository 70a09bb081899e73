"""Choosing a limited number of homologs that stand for them all."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

import numpy as np

from scopbench.alphabet import UNKNOWN
from scopbench.homologs.alignment import Alignment, Homolog
from scopbench.identity import close_matches

REDUNDANT = 0.9  # an identity, as in PDB90
_LEAST_COVERAGE = 0.5  # of the query


def thin_homologs(alignments: Sequence[Alignment], most: int) -> list[Homolog]:
    """Up to `most` homologs, of which none is 90% identical to another or to a query.

    The queries take turns, and each offers the homolog that is least like those it has offered.
    """
    kept: list[Homolog] = []
    sequences = [alignment.query for alignment in alignments if alignment.query]
    offered = set(sequences)
    for homolog in filter(None, chain.from_iterable(zip_longest(*map(most_novel, alignments)))):
        if len(kept) == most:
            break
        segment = homolog.segment
        if segment not in offered and not close_matches(segment, sequences, REDUNDANT):
            kept.append(homolog)
            sequences.append(segment)
        offered.add(segment)
    return kept


def most_novel(alignment: Alignment) -> Iterator[Homolog]:
    """Farthest first, by the share of a homolog's columns that equal those of an earlier one."""
    codes = alignment.codes()
    present = codes != UNKNOWN
    lengths = present.sum(axis=1)
    nearest = np.where(lengths >= _LEAST_COVERAGE * len(alignment.query), 0.0, 1.0)
    row = 0
    while True:
        identical = ((codes == codes[row]) & present).sum(axis=1)
        nearest = np.maximum(nearest, identical / lengths.clip(min=1))
        nearest[row] = 1
        row = int(nearest.argmin())
        if nearest[row] >= REDUNDANT:
            return
        yield alignment.homologs[row - 1]
