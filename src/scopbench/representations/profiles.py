"""Each sequence's profile, from its homologs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from scopbench.alphabet import UNKNOWN
from scopbench.datasets.dataset import Dataset
from scopbench.homologs.profile import profile_of
from scopbench.progress import track
from scopbench.representations.base import Representation
from scopbench.representations.homologs import HomologSearch


@dataclass(frozen=True)
class Profiles(Representation):
    name = "profiles"

    search: HomologSearch

    def of(self, sequences: list[str]) -> list[NDArray[np.float64]]:
        return list(map(profile_of, self.search.align(sequences)))

    def _write(self, dataset: Dataset, tile: int, tiles: int, file: BinaryIO) -> None:
        """Write every `tiles`-th sequence's profile, end to end in the .npy format."""
        sequences, profiles = dataset.distinct()[tile::tiles], [np.empty((0, UNKNOWN))]
        for start in track(range(0, len(sequences), 256), f"profiles, tile {tile}", "batches"):
            profiles += self.of(sequences[start : start + 256])
        np.save(file, np.concatenate(profiles))

    def read_tiles(self, dataset: Dataset, paths: Sequence[Path]) -> _StoredProfiles:
        return _StoredProfiles(dataset.distinct(), paths)


class _StoredProfiles:
    def __init__(self, sequences: list[str], paths: Sequence[Path]) -> None:
        self._profiles: dict[str, NDArray[np.float64]] = {}
        for tile, path in enumerate(paths):
            own, rows = sequences[tile :: len(paths)], np.asarray(np.load(path, mmap_mode="r"))
            ends = np.cumsum([len(sequence) for sequence in own], dtype=np.intp)
            self._profiles.update(zip(own, np.split(rows, ends)[:-1], strict=True))

    def of(self, sequences: list[str]) -> list[NDArray[np.float64]]:
        return [self._profiles[sequence] for sequence in sequences]
