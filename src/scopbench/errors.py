"""The one error that users are meant to see."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path


class InputError(ValueError):
    """A fault in a user's file or setting. Its message is complete without a traceback."""

    @classmethod
    def at(cls, path: Path, line: int, problem: str) -> InputError:
        return cls(f"{path}, line {line}: {problem}")


def listing(names: Iterable[object], most: int = 60) -> str:
    """Join names for a message, cutting a long list short."""
    shown = [str(name) for name in islice(names, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
