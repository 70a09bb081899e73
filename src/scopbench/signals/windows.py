"""Windows of DNA, all of one length, as the rows of a matrix."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scopbench.alphabet import DNA
from scopbench.errors import InputError

BASES = N = len(DNA.letters)  # the code of N is their number


def as_windows(sequences: list[str], length: int | None = None) -> NDArray[np.uint8]:
    codes, offsets = DNA.encode(sequences)
    lengths = np.diff(offsets)
    length = int(lengths.max(initial=0)) if length is None else length
    if len(others := lengths[lengths != length]):
        raise InputError(f"the windows must have one length, not {length} and {others[0]} bases")
    return codes.reshape(len(sequences), length).copy()


def as_text(windows: Iterable[NDArray[np.uint8]]) -> list[str]:
    letters = np.frombuffer((DNA.letters + DNA.wildcard).encode(), np.uint8)
    return [letters[window].tobytes().decode() for window in windows]


def reverse_complement(windows: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.array([3, 2, 1, 0, N], np.uint8)[windows[..., ::-1]]


def base_shares(background: ArrayLike | None) -> NDArray[np.float64]:
    shares = np.asarray(np.ones(BASES) if background is None else background, np.float64)
    if shares.shape != (BASES,) or not ((shares >= 0).all() and 0 < shares.sum() < np.inf):
        raise InputError("the background must be 4 shares, of A, C, G and T")
    return np.asarray(shares / shares.sum())
