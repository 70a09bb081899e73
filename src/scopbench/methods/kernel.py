"""What the methods that train a learner on a kernel have in common."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from scopbench.learners.expansion import Expansion, KernelRows
from scopbench.methods.base import PairwiseMethod, State, SupportMethod
from scopbench.representations.pairwise import Rows


class ExpansionMethod(SupportMethod):
    """Its score is a weighted sum of kernels with its support."""

    def _keep(self, expansion: Expansion, sequences: list[str]) -> None:
        self.expansion_ = expansion
        self.support_ = [sequences[index] for index in expansion.support]

    def state(self) -> State:
        return super().state() | self.expansion_.state()

    def restore(self, state: State) -> None:
        super().restore(state)
        self.expansion_ = Expansion.from_state(state, len(self.support_))


class KernelMethod(ExpansionMethod, PairwiseMethod):
    @abstractmethod
    def _learn(self, kernel_rows: KernelRows, positive: NDArray[np.bool_]) -> Expansion: ...

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        rows = by_number(self._similarity().against(sequences), sequences)
        self._keep(self._learn(rows, positive), sequences)

    def _score(self, sequences: list[str]) -> NDArray[np.float64]:
        return self.expansion_(self._similarity().against(sequences)(self.support_))


def by_number(rows: Rows, sequences: list[str]) -> KernelRows:
    """A learner knows the training sequences only by their numbers."""
    return lambda numbers: rows([sequences[number] for number in numbers])
