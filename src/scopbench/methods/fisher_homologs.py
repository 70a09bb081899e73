"""The method `fisher-homologs`."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scopbench.hmm.from_homologs import build_homolog_hmms
from scopbench.homologs.alignment import distinct
from scopbench.methods.fisher import FisherSVM
from scopbench.methods.homologs import AddedHomologsMethod, with_added


class HomologFisherSVM(AddedHomologsMethod, FisherSVM):
    """SVM-Fisher as Jaakkola, Diekhans & Haussler (1999) ran it, with homologs at both stages.

    The HMMs are those of `hmm-homologs`, and homologs join the SVMs' training positives. The
    defaults of `sharpness` and `power` depart from the paper, where both are 1. They keep the
    few sequences that fit a model closely from drowning the weak signal of the remote ones.
    """

    def __init__(
        self,
        *,
        homologs: str | Path | None = None,
        added: int = 1000,
        guides: int = 8,
        combine: str = "average",
        C: float = 1.0,
        bias: bool = True,
        sharpness: float = 0.7,
        power: float = 0.25,
    ) -> None:
        super().__init__(
            guides=guides, combine=combine, C=C, bias=bias, sharpness=sharpness, power=power
        )
        self.homologs = homologs
        self.added = added

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        alignments = self._align(sequences, positive)
        models, added = build_homolog_hmms(tuple(alignments), self.guides), self._thin(alignments)
        self.homologs_ = distinct([*added, *models.homologs])
        examples = with_added(added, sequences, positive)
        self.experts_ = [self._train(hmm, *examples) for hmm in models.hmms]
