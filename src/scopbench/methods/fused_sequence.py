"""The method `fused-sequence`."""

from dataclasses import fields
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from scopbench.alignment.relatives import log_sums_with_profiles, profiles_of
from scopbench.alphabet import UNKNOWN, shortest_first
from scopbench.kernels.cosines import to_cosines
from scopbench.methods.base import State
from scopbench.methods.kernel import by_number
from scopbench.methods.svm import KernelSVM
from scopbench.representations.context_alignment import ContextAlignmentGram
from scopbench.settings import check_positive, check_whole

_ALIKE = 4  # the power of the cosine by which sequences count as copies of one another


class FusedSequenceSVM(KernelSVM):
    """An SVM on the local-alignment kernel, fused with hints of structure and with profiles.

    Two residues weigh `pair` times their odds by `matrix` to the power `sharpness`, times the
    factor of `scopbench.alignment.contexts`: they count more in a likely helix or strand and near
    an end of the domain, and more if their neighbourhoods agree. A gap of length n weighs
    `gap_open` * `gap_extend` ^ (n - 1). The kernel is the cosine of ln K to the `power`.

    Against any sequence but its fellows, a training positive is a profile: its own residues weigh
    `own`, and it borrows from up to `relatives` of the positives. No outside data is used. A pair
    costs O(length x length), and the profiles are aligned anew for each task.
    """

    profiles_: dict[str, NDArray[np.float64]]

    def __init__(
        self,
        *,
        matrix: str = "PFASUM43",
        sharpness: float = 0.8,
        pair: float = 0.95,
        gap_open: float = 0.012,
        gap_extend: float = 0.75,
        order: float = 0.2,
        ends: float = 0.45,
        like_order: float = 0.3,
        like_amphipathy: float = 0.15,
        relatives: int = 40,
        own: float = 1.5,
        power: float = 0.5,
        C: float = 100.0,
    ) -> None:
        self.matrix = matrix
        self.sharpness = sharpness
        self.pair = pair
        self.gap_open = gap_open
        self.gap_extend = gap_extend
        self.order = order
        self.ends = ends
        self.like_order = like_order
        self.like_amphipathy = like_amphipathy
        self.relatives = relatives
        self.own = own
        self.power = power
        self.C = C

    def representation(self) -> ContextAlignmentGram:
        return ContextAlignmentGram(
            **{field.name: getattr(self, field.name) for field in fields(ContextAlignmentGram)}
        )

    def check_settings(self) -> None:
        super().check_settings()
        check_whole("relatives", self.relatives, least=0)
        check_positive("own", self.own)
        check_positive("power", self.power)

    def _fit(self, sequences: list[str], positive: NDArray[np.bool_]) -> None:
        positives = list(compress(sequences, positive))
        across = self._make_profiles(positives, list(compress(sequences, ~positive)))
        in_class = np.where(positive, np.cumsum(positive), np.cumsum(~positive)) - 1
        plain = by_number(self._similarity().against(sequences), sequences)

        def rows(some: NDArray[np.intp]) -> NDArray[np.float64]:
            block, is_ = plain(some), positive[some]
            block[np.ix_(is_, ~positive)] = across[in_class[some[is_]]]
            block[np.ix_(~is_, positive)] = across[:, in_class[some[~is_]]].T
            return block**self.power

        self._keep(self._learn(rows, positive), sequences)
        self.is_profile_ = positive[self.expansion_.support]
        self.profiles_ = {x: self.profiles_[x] for x in compress(self.support_, self.is_profile_)}

    def _score(self, sequences: list[str]) -> NDArray[np.float64]:
        block, is_ = np.empty((len(self.support_), len(sequences))), self.is_profile_
        block[is_] = self._cosines(list(compress(self.support_, is_)), sequences)
        block[~is_] = self._similarity().against(sequences)(list(compress(self.support_, ~is_)))
        return self.expansion_(block**self.power)

    def state(self) -> State:
        profiles = [self.profiles_[x] for x in compress(self.support_, self.is_profile_)]
        return super().state() | {"is_profile": self.is_profile_, "profiles": np.vstack(profiles)}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.is_profile_ = np.asarray(state["is_profile"], bool).reshape(len(self.support_))
        positives = list(compress(self.support_, self.is_profile_))
        ends = np.cumsum([len(positive) for positive in positives])
        rows = np.asarray(state["profiles"], np.float64).reshape(ends[-1], UNKNOWN + 1)
        self.profiles_ = dict(zip(positives, np.split(rows, ends[:-1]), strict=True))

    def _make_profiles(self, positives: list[str], negatives: list[str]) -> NDArray[np.float64]:
        """And give their cosines with the negatives. Cross-validation repeats most of both."""
        key = self.representation(), self.relatives, self.own, *positives
        memo = self._store.memo(key) if self._store else {}
        self.profiles_ = memo.get("profiles") or self._profiles(shortest_first(positives))
        memo["profiles"], columns = self.profiles_, memo.setdefault("columns", {})
        if new := sorted(set(negatives) - columns.keys()):
            columns.update(zip(new, self._cosines(positives, new).T, strict=True))
        return np.column_stack([columns[negative] for negative in negatives])

    def _profiles(self, positives: list[str]) -> dict[str, NDArray[np.float64]]:
        """The lenders are spread over the lengths, and those that are alike share their weight."""
        count = min(self.relatives, len(positives))
        lenders = np.linspace(0, len(positives) - 1, count).round().astype(np.intp)
        cosines = self._similarity().against(positives)([positives[n] for n in lenders])
        shares, lent = 1 / (cosines**_ALIKE).sum(axis=0).clip(min=1), np.zeros(len(positives))
        lent[lenders] = shares[lenders]
        gram = self.representation()
        profiles = profiles_of(gram.chains(positives), gram.scoring(), lent, self.own * shares)
        return dict(zip(positives, profiles, strict=True))

    def _cosines(self, positives: list[str], others: list[str]) -> NDArray[np.float64]:
        """Of the positives' profiles (rows) with the others, normalised as their sequences are."""
        gram, stored = self.representation(), self._open(self.representation())
        if not self.relatives:
            return stored.against(others)(positives)
        profiles = [self.profiles_[positive] for positive in positives]
        block = log_sums_with_profiles(gram.chains(others + positives), profiles, gram.scoring())
        to_cosines(block, stored.diagonal(positives), stored.diagonal(others))
        return block
