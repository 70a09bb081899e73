"""The representations that have been computed for a dataset."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from scopbench.datasets.dataset import Dataset
from scopbench.representations.base import Representation, is_whole


class Store(ABC):
    _memo: tuple[Hashable, dict[str, Any]] | None = None

    @abstractmethod
    def open[Kind: Representation](self, representation: Kind) -> Kind:
        """What answers as the representation would, and computes only what is not stored."""

    def memo(self, key: Hashable) -> dict[str, Any]:
        """For work that the next training may repeat. It lasts until another key is asked for."""
        if self._memo is None or self._memo[0] != key:
            self._memo = key, {}
        return self._memo[1]


class TileStore(Store):
    """Each tile's path ends in `<the representation's key>/<the tile's number>`."""

    def __init__(self, dataset: Dataset, tiles: Iterable[Path]) -> None:
        self._dataset = dataset
        self._tiles: dict[str, list[Path]] = {}
        self._opened: dict[str, Any] = {}
        for tile in sorted(set(tiles), key=lambda path: int(path.name)):
            self._tiles.setdefault(tile.parent.name, []).append(tile)

    def open[Kind: Representation](self, representation: Kind) -> Kind:
        key = representation.key
        if key not in self._tiles:
            return self._on_its_parts(representation)
        if key not in self._opened:
            paths = self._tiles[key]
            for tile, path in enumerate(paths):
                if not is_whole(path):
                    logging.getLogger(__name__).warning("%s is damaged. Computing it again.", path)
                    self._on_its_parts(representation).write_tile(
                        self._dataset, tile, len(paths), path
                    )
            self._opened[key] = representation.read_tiles(self._dataset, paths)
        return cast(Kind, self._opened[key])

    def _on_its_parts[Kind: Representation](self, representation: Kind) -> Kind:
        parts = {name: self.open(part) for name, part in representation.parts().items()}
        return replace(representation, **parts)
