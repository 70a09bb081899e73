"""The method `spectrum`."""

from scopbench.methods.svm import KernelSVM
from scopbench.representations.mismatch import MismatchGram


class SpectrumSVM(KernelSVM):
    """An SVM on the cosine-normalised spectrum kernel (Leslie, Eskin & Noble 2002).

    The kernel is the dot product of k-mer counts, and costs one step for each pair of equal
    windows. The SVM is LIBSVM's, with the soft-margin cost `C`.
    """

    def __init__(self, *, k: int = 3, C: float = 1.0) -> None:
        self.k = k
        self.C = C

    def representation(self) -> MismatchGram:
        return MismatchGram(self.k, 0)
