"""What the network reads of each residue."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import UNKNOWN, encode
from scopbench.errors import InputError
from scopbench.esm import SMALL_MODEL, check_esm_is_installed, residue_states
from scopbench.jit import compiled

_AROUND = 60  # residues to either side
_LETTERS = UNKNOWN + 1


@dataclass(frozen=True)
class Features:
    """A residue and the composition around it, and by `extra` its "profile" or its "esm" state."""

    extra: str = ""
    homologs: str | Path | None = None
    esm: str = SMALL_MODEL

    def __call__(self, sequences: list[str]) -> NDArray[np.float32]:
        """A row for each residue of the standardized sequences."""
        plain = _of_residues(*encode(sequences))
        if self.extra == "esm":
            check_esm_is_installed()
            return np.hstack([plain, residue_states(sequences, self.esm)])
        return np.hstack([plain, self._log_odds(sequences)]) if self.extra else plain

    def _log_odds(self, sequences: list[str]) -> NDArray[np.float32]:
        from scopbench.blosum import background
        from scopbench.representations.homologs import HomologSearch
        from scopbench.representations.profiles import Profiles

        if self.homologs is None:
            raise InputError("this model reads profiles, so it needs a database of homologs")
        profiles = np.concatenate(Profiles(HomologSearch(self.homologs)).of(sequences))
        return np.log(profiles / background()).astype(np.float32)


@compiled
def _of_residues(codes: NDArray[np.uint8], offsets: NDArray[np.int64]) -> NDArray[np.float32]:
    out = np.zeros((len(codes), 2 * _LETTERS), np.float32)
    for chain in range(len(offsets) - 1):
        own, counts = codes[offsets[chain] : offsets[chain + 1]], np.zeros(_LETTERS, np.float32)
        for code in own[:_AROUND]:
            counts[code] += 1
        for at, code in enumerate(own):
            if at + _AROUND < len(own):
                counts[own[at + _AROUND]] += 1
            if at > _AROUND:
                counts[own[at - _AROUND - 1]] -= 1
            row = out[offsets[chain] + at]
            size = min(at + _AROUND + 1, len(own)) - max(at - _AROUND, 0)
            # Each letter's excess over an even share, in about its standard deviation by chance.
            even, unit = np.float32(size / UNKNOWN), np.float32(2 / np.sqrt(size + _AROUND))
            for letter in range(UNKNOWN):
                row[_LETTERS + letter] = (
                    counts[letter] - even * (1 - counts[UNKNOWN] / size)
                ) * unit
            row[code], row[-1] = 3, 1
    return out
