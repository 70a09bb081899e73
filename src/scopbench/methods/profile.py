"""The method `profile`."""

from pathlib import Path

from scopbench.methods.svm import KernelSVM
from scopbench.representations.homologs import HomologSearch
from scopbench.representations.profile_kmers import ProfileKmerGram
from scopbench.representations.profiles import Profiles


class ProfileSVM(KernelSVM):
    """An SVM on the cosine-normalised profile kernel (Kuang et al. 2005).

    Each window of a sequence's profile counts the k-mers whose -ln P there is below `threshold`,
    and the kernel is the dot product of the counts. A window holds up to e^threshold k-mers. The
    paper's profiles were PSI-BLAST's; these come from MMseqs2's search of `homologs`.
    """

    def __init__(
        self,
        *,
        homologs: str | Path | None = None,
        k: int = 5,
        threshold: float = 7.5,
        C: float = 1.0,
    ) -> None:
        self.homologs = homologs
        self.k = k
        self.threshold = threshold
        self.C = C

    def representation(self) -> ProfileKmerGram:
        return ProfileKmerGram(self.k, self.threshold, Profiles(HomologSearch(self.homologs)))
