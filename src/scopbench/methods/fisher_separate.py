"""The method `fisher-separate`."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from scopbench.datasets.splits import shuffled
from scopbench.errors import InputError
from scopbench.hmm.build import build_hmms, usable
from scopbench.methods.fisher import FisherSVM


class SeparateFisherSVM(FisherSVM):
    """SVM-Fisher in which no SVM trains on a positive that its HMM was built from.

    An HMM fits its own sequences better than it will fit new ones, which may mislead the SVM: the
    allocation problem of Jaakkola et al. (1999). Here the positives are dealt into two halves. The
    HMMs of each half get SVMs that train on the other, so the cost is twice that of `fisher`.
    """

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        members = shuffled(usable(compress(sequences, positive)), "allocation")
        if len(members) < 2:
            raise InputError("separate training data needs at least 2 distinct training positives")
        self.experts_ = []
        for half in (set(members[::2]), set(members[1::2])):
            kept = ~positive | np.array([sequence not in half for sequence in sequences])
            examples = list(compress(sequences, kept)), positive[kept]
            self.experts_ += [self._train(hmm, *examples) for hmm in build_hmms(half, self.guides)]
