"""The substitution matrix, gap costs and background that our alignments share."""

from functools import cache

import numpy as np
import pyopal
from numpy.typing import NDArray
from pyhmmer.easel import Alphabet
from pyhmmer.plan7 import Background
from scoring_matrices import ScoringMatrix

from scopbench.alphabet import AMINO_ACIDS

LETTERS = AMINO_ACIDS + "X"  # in the order of their codes


@cache
def blosum62() -> NDArray[np.float64]:
    """In half bits (Henikoff & Henikoff 1992)."""
    return np.array(ScoringMatrix.from_name("BLOSUM62").shuffle(LETTERS), np.float64)


@cache
def background() -> NDArray[np.float64]:
    """The frequencies of the 20 amino acids, as HMMER holds them."""
    return np.array(Background(Alphabet.amino()).residue_frequencies, np.float64)


def aligner(scores: NDArray[np.float64], unit: int = 1) -> pyopal.Aligner:
    """With BLAST's gap costs, 11 + n for a gap of length n, times `unit`."""
    matrix = ScoringMatrix(scores.tolist(), alphabet=LETTERS)
    return pyopal.Aligner(matrix, gap_open=12 * unit, gap_extend=unit)
