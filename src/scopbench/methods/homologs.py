"""What the methods that learn from a database have in common."""

from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scopbench.homologs.alignment import Alignment, Homolog
from scopbench.homologs.thinning import thin_homologs
from scopbench.methods.base import Method
from scopbench.representations.base import Representation
from scopbench.representations.homologs import HomologSearch
from scopbench.settings import check_whole


class HomologMethod(Method):
    """Searches the database `homologs` with its training positives, and with nothing else."""

    homologs: str | Path | None

    def representations(self) -> list[Representation]:
        return [HomologSearch(self.homologs)]

    def check_settings(self) -> None:
        super().check_settings()
        HomologSearch(self.homologs)

    def _align(self, sequences: list[str], positive: NDArray[np.bool_]) -> list[Alignment]:
        queries = list(dict.fromkeys(compress(sequences, positive)))
        return self._open(HomologSearch(self.homologs)).align(queries)


class AddedHomologsMethod(HomologMethod):
    """Adds up to `added` homologs to the training positives."""

    added: int

    def check_settings(self) -> None:
        check_whole("added", self.added, least=0)
        super().check_settings()

    def _thin(self, alignments: list[Alignment]) -> list[Homolog]:
        return thin_homologs(alignments, self.added)


def with_added(
    homologs: list[Homolog], sequences: list[str], positive: NDArray[np.bool_]
) -> tuple[list[str], NDArray[np.bool_]]:
    segments = [homolog.segment for homolog in homologs]
    return sequences + segments, np.append(positive, np.ones(len(segments), bool))
