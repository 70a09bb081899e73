"""Reading users' sequences as a method needs them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from scopbench.alphabet import DNA, PROTEIN
from scopbench.conservation import Tracks
from scopbench.errors import InputError
from scopbench.fasta import Record, stream_fasta, stream_proteins
from scopbench.methods.base import Method


class Reader:
    """For methods of one alphabet. Windows must have their length, or else that of the first."""

    def __init__(self, methods: Iterable[Method], conservation: Path | None = None) -> None:
        methods = list(methods)
        self.alphabet = methods[0].alphabet
        self._equal = [getattr(x, "length_", 0) for x in methods if x.equal_lengths]
        self._tracks = None
        if conservation:
            if not (takers := [method for method in methods if method.takes_conservation]):
                raise InputError("--conservation goes with regulatory-modules and fused-dna")
            if not any(getattr(method, "conserved_", True) for method in takers):
                raise InputError("this model was trained without --conservation")
            self._tracks = Tracks(conservation)

    def __call__(self, path: Path, *, strict: bool = False) -> Iterator[Record]:
        """`strict` is that of `stream_proteins`."""
        if self.alphabet is PROTEIN:
            return stream_proteins(path, strict=strict)
        return (self._checked(path, record) for record in stream_fasta(path, DNA))

    def _checked(self, path: Path, record: Record) -> Record:
        length = len(record.sequence)
        self._equal = [wanted or length for wanted in self._equal]
        for wanted in set(self._equal) - {length}:
            problem = f"this window has {length} bases, but all must have one length, here {wanted}"
            raise InputError.at(path, record.line, problem)
        return self._tracks.added_to(record) if self._tracks else record
