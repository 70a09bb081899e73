"""Progress as plain log lines, which stay readable when several jobs share a terminal."""

import logging
import time
from collections.abc import Iterator, Sequence

_SECONDS_BETWEEN_LINES = 10


def track[Item](items: Sequence[Item], label: str, unit: str) -> Iterator[Item]:
    start = last_line = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        now = time.monotonic()
        if now - last_line >= _SECONDS_BETWEEN_LINES and done < len(items):
            left = (now - start) / done * (len(items) - done)
            message = "%s: %d of %d %s done, about %.0f s left"
            logging.getLogger(__name__).info(message, label, done, len(items), unit, left)
            last_line = now
