"""The ways in which people and spreadsheets save one table."""

import gzip
import re

import pytest


def _decimal_commas(text):
    return re.sub(r"(?<=\t)(-?\d+)\.(\d+(e[-+]\d+)?)(?=\t|\n)", r"\1,\2", text).replace("\t", ";")


_WAYS = {
    "clean": lambda text: text,
    "CSV": lambda text: text.replace("\t", ","),
    "quoted": lambda text: re.sub(r"[^\t\n]+", r'"\g<0>"', text).replace("\t", ", "),
    "decimal commas": _decimal_commas,
    "spaces": lambda text: text.replace("\t", "   "),
    "CRLF and a BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank rows": lambda text: text.replace("\n", "\t\t\n\t\t\n\n"),
    "a title": lambda text: "Our results, of 2027; final\n\n" + text,
    "upper case": str.upper,
}
each_way = pytest.mark.parametrize("way", [*_WAYS, "gzip"])


def saved(folder, text, way="clean"):
    """`text` is tab-separated."""
    path = folder / ("table.gz" if way == "gzip" else "table.txt")
    path.write_bytes(gzip.compress(text.encode()) if way == "gzip" else _WAYS[way](text).encode())
    return path
