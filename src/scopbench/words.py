"""Nouns in the plural, for messages, figures and the report."""


def plural(unit: str) -> str:
    return unit.removesuffix("y") + "ies" if unit.endswith("y") else unit + "s"


def counted(number: int, unit: str) -> str:
    return f"{number:,} {unit if number == 1 else plural(unit)}"
