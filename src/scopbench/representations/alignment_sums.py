"""What the Gram matrices of the kernels that sum over local alignments have in common."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from scopbench.alignment.chains import Chains, Scoring
from scopbench.alignment.sums import log_self_sums, log_sums
from scopbench.representations.symmetric import Symmetric


class AlignmentSums(Symmetric):
    """ln K, where K is 1 plus the total weight of all local alignments of two chains."""

    @abstractmethod
    def chains(self, sequences: list[str]) -> Chains: ...

    @abstractmethod
    def scoring(self) -> Scoring: ...

    def between(self, queries: list[str], references: list[str]) -> NDArray[np.float64]:
        return log_sums(queries, references, self.chains, self.scoring())

    def diagonal(self, sequences: list[str]) -> NDArray[np.float64]:
        return log_self_sums(sequences, self.chains, self.scoring())
