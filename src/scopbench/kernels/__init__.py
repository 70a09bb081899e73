"""Exact kernels between sequences."""

from scopbench.kernels.local_alignment import local_alignment_kernel
from scopbench.kernels.mismatch import mismatch_kernel, spectrum_kernel

__all__ = ["local_alignment_kernel", "mismatch_kernel", "spectrum_kernel"]
