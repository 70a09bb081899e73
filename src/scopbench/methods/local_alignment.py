"""The method `local-alignment`."""

from scopbench.methods.svm import KernelSVM
from scopbench.representations.local_alignment import LocalAlignmentGram


class LocalAlignmentSVM(KernelSVM):
    """An SVM on the cosine-normalised local-alignment kernel (Saigo, Vert, Ueda & Akutsu 2004).

    See `scopbench.kernels.local_alignment_kernel` for the kernel and its cost. The logarithm of a
    kernel can have negative eigenvalues, which the paper shifts away. LIBSVM needs no such repair.
    """

    def __init__(
        self, *, beta: float = 0.5, gap_open: float = 11, gap_extend: float = 1, C: float = 1.0
    ) -> None:
        self.beta = beta
        self.gap_open = gap_open
        self.gap_extend = gap_extend
        self.C = C

    def representation(self) -> LocalAlignmentGram:
        return LocalAlignmentGram(self.beta, self.gap_open, self.gap_extend)
