"""The method `profile-alignment`."""

from pathlib import Path

from scopbench.methods.svm import KernelSVM
from scopbench.representations.homologs import HomologSearch
from scopbench.representations.profile_alignment import ProfileAlignmentGram
from scopbench.representations.profiles import Profiles


class ProfileAlignmentSVM(KernelSVM):
    """An SVM on the local-alignment kernel between profiles, as ln K and cosine-normalised.

    K is 1 plus the total weight of all local alignments. Two positions with the probabilities f
    and g weigh `pair` times the sum over a of f(a) g(a) / background(a), and a gap of length n
    weighs `gap_open` * `gap_extend` ^ (n - 1). A pair of profiles costs O(length x length).
    """

    def __init__(
        self,
        *,
        homologs: str | Path | None = None,
        pair: float = 0.95,
        gap_open: float = 0.02,
        gap_extend: float = 0.7,
        C: float = 1.0,
    ) -> None:
        self.homologs = homologs
        self.pair = pair
        self.gap_open = gap_open
        self.gap_extend = gap_extend
        self.C = C

    def representation(self) -> ProfileAlignmentGram:
        profiles = Profiles(HomologSearch(self.homologs))
        return ProfileAlignmentGram(self.pair, self.gap_open, self.gap_extend, profiles)
