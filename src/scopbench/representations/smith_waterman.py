"""Smith-Waterman scores."""

from dataclasses import dataclass

import numpy as np
import pyopal
from numpy.typing import NDArray

from scopbench.blosum import aligner, blosum62
from scopbench.representations.symmetric import Symmetric


@dataclass(frozen=True)
class SmithWatermanScores(Symmetric):
    """With BLOSUM62 and BLAST's gap costs."""

    name = "smith-waterman"

    def between(self, queries: list[str], references: list[str]) -> NDArray[np.float64]:
        scores, opal = np.zeros((len(queries), len(references))), aligner(blosum62())
        columns = [column for column, reference in enumerate(references) if reference]
        database = pyopal.Database([references[column] for column in columns], opal.alphabet)
        for row, query in zip(scores, queries, strict=True):
            if query and columns:
                row[columns] = [result.score for result in opal.align(query, database)]
        return scores

    def diagonal(self, sequences: list[str]) -> NDArray[np.float64]:
        return np.array([self.between([x], [x]).item() for x in sequences])
