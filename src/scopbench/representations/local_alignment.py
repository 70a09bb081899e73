"""The Gram matrix of the local-alignment kernel."""

from dataclasses import dataclass

from scopbench.alignment.chains import Chains, Scoring
from scopbench.kernels.local_alignment import blosum_scoring
from scopbench.representations.alignment_sums import AlignmentSums


@dataclass(frozen=True)
class LocalAlignmentGram(AlignmentSums):
    name = "local-alignment"

    beta: float
    gap_open: float
    gap_extend: float

    def __post_init__(self) -> None:
        self.scoring()

    def chains(self, sequences: list[str]) -> Chains:
        return Chains.of_sequences(sequences)

    def scoring(self) -> Scoring:
        return blosum_scoring(self.beta, self.gap_open, self.gap_extend)
