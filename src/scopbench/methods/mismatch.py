"""The method `mismatch`."""

from scopbench.methods.svm import KernelSVM
from scopbench.representations.mismatch import MismatchGram


class MismatchSVM(KernelSVM):
    """An SVM on the cosine-normalised mismatch kernel (Leslie, Eskin, Weston & Noble 2002).

    See `scopbench.kernels.mismatch_kernel` for the kernel and its cost. The SVM is LIBSVM's,
    with the soft-margin cost `C`.

    >>> svm = MismatchSVM().fit(["GPSGSGKSTL", "MKVWEEHHRD"], [1, 0])
    >>> svm.predict(["GPSGAGKSTL", "MKVWEDHHRD"])
    array([1, 0])
    """

    def __init__(self, *, k: int = 5, m: int = 1, C: float = 1.0) -> None:
        self.k = k
        self.m = m
        self.C = C

    def representation(self) -> MismatchGram:
        return MismatchGram(self.k, self.m)
