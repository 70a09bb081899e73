"""What the methods that train an SVM on a kernel have in common."""

import numpy as np
from numpy.typing import NDArray

from scopbench.learners.expansion import Expansion, KernelRows
from scopbench.learners.svm import train_svm
from scopbench.methods.kernel import KernelMethod
from scopbench.settings import check_positive


class KernelSVM(KernelMethod):
    C: float

    def check_settings(self) -> None:
        super().check_settings()
        check_positive("C", self.C)

    def _learn(self, kernel_rows: KernelRows, positive: NDArray[np.bool_]) -> Expansion:
        return train_svm(kernel_rows, positive, C=self.C)
