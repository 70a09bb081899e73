"""What a representation is."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

from scopbench.datasets.dataset import Dataset
from scopbench.files import atomic, short_name

# The metadata of a field that says where something is, and not what is computed.
PLACE = {"place": True}
_CHECKSUM_BYTES, _BLOCK = 4, 2**20


@dataclass(frozen=True)
class Representation(ABC):
    """Computed on demand, or once for a dataset, in tiles. Its fields are its settings.

    A field may be another representation, which this one is computed from.
    """

    name: ClassVar[str]
    # Whether one tile uses all cores, so that the tiles are computed one at a time.
    threaded: ClassVar[bool] = False

    def tile_count(self, shards: int) -> int:
        """Into how many jobs to divide the work, in a run of this many shards."""
        return shards

    def write_tile(self, dataset: Dataset, tile: int, tiles: int, path: Path) -> None:
        """Its content is followed by a checksum."""
        with atomic(path) as partial, partial.open("w+b") as file:
            self._write(dataset, tile, tiles, file)
            file.write(_checksum(file, file.tell()))

    @abstractmethod
    def _write(self, dataset: Dataset, tile: int, tiles: int, file: BinaryIO) -> None: ...

    @abstractmethod
    def read_tiles(self, dataset: Dataset, paths: Sequence[Path]) -> Any:
        """An object that answers as this representation would, from the tiles."""

    def settings(self) -> dict[str, Any]:
        settings = {field.name: getattr(self, field.name) for field in fields(self)}
        if vars(self).keys() - settings.keys():  # which a job would be made without
            raise TypeError(f"{type(self).__name__} must be a dataclass of all its settings")
        return settings

    def parts(self) -> dict[str, Representation]:
        return {name: x for name, x in self.settings().items() if isinstance(x, Representation)}

    def places(self) -> list[str]:
        """The files and folders that it reads."""
        return [str(getattr(self, f.name)) for f in fields(self) if f.metadata == PLACE]

    @property
    def key(self) -> str:
        """A file name that equal representations share."""
        values = self.settings() | {name: part.key for name, part in self.parts().items()}
        named = (f"{f.name}={values[f.name]}" for f in fields(self) if f.metadata != PLACE)
        return short_name("-".join([self.name, *named]))


def tile_and_row(sequences: list[str], tiles: int) -> dict[str, tuple[int, int]]:
    """Where each sequence is, if tile t holds `sequences[t::tiles]`."""
    return {x: (number % tiles, number // tiles) for number, x in enumerate(sequences)}


def is_whole(tile: Path) -> bool:
    with tile.open("rb") as file:
        return _checksum(file, tile.stat().st_size - _CHECKSUM_BYTES) == file.read()


def _checksum(file: BinaryIO, size: int) -> bytes:
    """Of the file's first bytes, after which it is left."""
    file.seek(0)
    crc = 0
    for start in range(0, size, _BLOCK):
        crc = zlib.crc32(file.read(min(_BLOCK, size - start)), crc)
    return crc.to_bytes(_CHECKSUM_BYTES)
