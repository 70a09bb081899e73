"""A class and its settings as plain data, which a workflow can compare and hand to a job."""

from pkgutil import resolve_name
from typing import Any, TypedDict

from scopbench.fingerprint import fingerprint


class Recipe(TypedDict):
    path: str
    settings: dict[str, Any]
    parts: dict[str, Recipe]  # the settings that are themselves made from recipes
    code: str  # changes with the class's module and all that it imports


def recipe_for(kind: type, settings: dict[str, Any], parts: dict[str, Recipe]) -> Recipe:
    return Recipe(
        path=f"{kind.__module__}:{kind.__qualname__}",
        settings={name: value for name, value in settings.items() if name not in parts},
        parts=parts,
        code=fingerprint(kind.__module__),
    )


def make(recipe: Recipe) -> Any:
    parts = {name: make(part) for name, part in recipe["parts"].items()}
    return resolve_name(recipe["path"])(**recipe["settings"], **parts)
