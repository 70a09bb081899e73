"""Checking the workflow's configuration."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators

from scopbench.datasets.prepare import FILE_KINDS
from scopbench.errors import InputError, listing
from scopbench.pipeline import WORKFLOW
from scopbench.registry import DNA_METHODS, METHODS

DEMO, CUSTOM = "demo", "custom"
_ALWAYS_TEXT = ("column", "ids")  # settings of supplied methods
_NAMES = {"outdir", "homologs", "families", "featured", "labelled", *FILE_KINDS}
_LITERALS = {"true": True, "false": False, "null": None}
_EXPONENT = re.compile(r"[-+]?[\d.]+[eE][-+]?\d+")
# To jsonschema 3.0 is an integer too, but it cannot end a slice.
_TYPES = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, x: type(x) is int)
_Validator = validators.extend(Draft202012Validator, type_checker=_TYPES)  # type: ignore[no-untyped-call]


def with_defaults(given: Mapping[str, Any]) -> dict[str, Any]:
    """The files of config/ that are always read, under what is given."""
    config: dict[str, Any] = {}
    for name in ("releases", "signals", "secondary", "config"):
        config |= yaml.safe_load((WORKFLOW / "config" / f"{name}.yaml").read_text("utf-8"))
    return _merged(config, given)


def _merged(defaults: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    for key, value in given.items():
        nested = isinstance(value, Mapping) and isinstance(defaults.get(key), dict)
        defaults[key] = _merged(defaults[key], value) if nested else value
    return defaults


def checked_config(given: Mapping[str, Any], typed: Sequence[str] = ()) -> dict[str, Any]:
    """The configuration with its values in their proper types, or an `InputError`.

    `typed` is each KEY=VALUE of the command line.
    """
    config = _as_meant(given, dict(pair.partition("=")[::2] for pair in typed))
    schema = yaml.safe_load(files(__package__).joinpath("config.schema.yaml").read_text())
    releases = config.get("releases")
    datasets = [*(releases if isinstance(releases, dict) else ()), DEMO]
    has_own = "fasta" in config or "labelled" in config
    schema["$defs"]["dataset"]["enum"] = datasets + [CUSTOM] * has_own
    schema["$defs"]["method"]["enum"] = list(METHODS)
    schema["$defs"]["dna_method"]["enum"] = list(DNA_METHODS)
    for error in _Validator(schema).iter_errors(config):
        raise InputError(f"in the configuration, {_explain(error)}")
    _check_files(config, "in the configuration")
    for name, release in config["releases"].items():
        _check_release(release, f"in the release '{name}'", config["releases"])
    _check_outdir(config["outdir"])
    return config


def settings_as_meant(pairs: list[str]) -> dict[str, Any]:
    """A method's settings, from the command line's KEY=VALUE."""
    if faulty := [pair for pair in pairs if "=" not in pair]:
        raise InputError(f"write a setting as KEY=VALUE, such as C=10, and not as {faulty[0]!r}")
    parts = (map(str.strip, pair.split("=", 1)) for pair in pairs)
    return {key: _with_literals(value) for key, value in parts}


def _check_files(entry: Mapping[str, Any], place: str) -> None:
    kinds = [repr(kind) for kind in ("fasta", "labelled", "development") if kind in entry]
    if len(kinds) > 1:
        raise InputError(f"{place}, give only one of {listing(kinds)}")
    for kind in FILE_KINDS:
        if kind in entry and "fasta" not in entry and not (kind == "names" and kinds):
            raise InputError(f"{place}, '{kind}' needs a 'fasta' beside it")
    if "membership" in entry and "tasks" in entry:
        raise InputError(f"{place}, give only one of 'membership', 'tasks'")
    if "family_level" in entry and "classification" not in entry:
        raise InputError(f"{place}, 'family_level' needs a 'classification' beside it")


def _check_release(entry: Mapping[str, Any], place: str, releases: Mapping[str, Any]) -> None:
    _check_files(entry, place)
    if not entry.keys() & {"fasta", "labelled", "development"}:
        raise InputError(f"{place}, one of 'fasta', 'labelled' and 'development' is needed")
    for key in ("of", "apart_from") if "development" in entry else ():
        if "fasta" not in releases.get(entry["development"][key], ()):
            raise InputError(f"{place}, '{key}' must name a release that has a 'fasta'")


def _check_outdir(outdir: str) -> None:
    if set(outdir) & set("{}"):
        raise InputError("'outdir' cannot hold braces, which Snakemake reads as wildcards")
    folder = Path(outdir).expanduser()
    for part in (folder, *folder.parents):
        if part.is_file():
            raise InputError(f"'outdir' must be a folder, and {part} is a file")


def _as_meant(given: Mapping[str, Any], typed: Mapping[str, str]) -> dict[str, Any]:
    """Undo what `--config` does: it makes numbers of lone values, and text of nested ones."""
    config: dict[str, Any] = _with_share(given)
    for key in config.keys() & typed.keys() & _NAMES:
        if isinstance(config[key], int | float):  # it reads 2027_01 as 202701, and 1.10 as 1.1
            config[key] = typed[key].strip("'\"")
    config["settings"] = _with_literals(config.get("settings") or {})
    config["signals"] = signals = config.get("signals") or {}
    if isinstance(signals, dict):
        config["signals"] = {name: _with_literals_in(x, "methods") for name, x in signals.items()}
    if "secondary" in config:
        config["secondary"] = _with_literals_in(config["secondary"], "most_chains")
    config["own_methods"] = own = config.get("own_methods") or {}
    if isinstance(own, dict):
        config["own_methods"] = {
            name: _with_typed_settings(x, "own_methods" in typed) for name, x in own.items()
        }
    if isinstance(config.get("releases"), dict):
        config["releases"] = {name: _with_share(x) for name, x in config["releases"].items()}
    for key in ("datasets", "methods", "families"):
        if isinstance(config.get(key), str):
            config[key] = [name.strip() for name in config[key].split(",")]
    if isinstance(config.get("featured"), list) and len(config["featured"]) == 1:
        [config["featured"]] = config["featured"]
    return config


def _with_share(entry: Any) -> Any:
    """With `identity` as a share, whether it was typed as 0.9, 90 or 90%."""
    if not isinstance(entry, Mapping):
        return entry
    entry = _with_literals_in(dict(entry), "sample")
    if "identity" in entry:
        text = entry["identity"] = str(entry["identity"]).lower()
        with suppress(ValueError):
            number = float(text.removesuffix("%"))
            entry["identity"] = number / 100 if number > 1 or text.endswith("%") else number
    return entry


def _with_typed_settings(entry: Any, typed: bool) -> Any:
    """In a file, what is quoted for a user's class stays text. YAML also takes 1e-3 for text."""
    only = _EXPONENT if isinstance(entry, dict) and "class" in entry and not typed else None
    return _with_literals_in(entry, "settings", "grid", only=only)


def _with_literals_in(entry: Any, *keys: str, only: re.Pattern[str] | None = None) -> Any:
    """What is no table is left for the schema to refuse."""
    if not isinstance(entry, dict):
        return entry
    return entry | {key: _with_literals(entry[key], only) for key in keys if key in entry}


def _with_literals(value: Any, only: re.Pattern[str] | None = None) -> Any:
    if isinstance(value, dict):
        return {k: x if k in _ALWAYS_TEXT else _with_literals(x, only) for k, x in value.items()}
    if isinstance(value, list):
        return [_with_literals(inner, only) for inner in value]
    if isinstance(value, str) and (only is None or only.fullmatch(value)):
        for kind in (int, float):
            with suppress(ValueError):
                return kind(value)
        return _LITERALS.get(value.lower(), value)
    return value


def _explain(error: ValidationError) -> str:
    place = ".".join(part for part in error.absolute_path if isinstance(part, str))
    schema: Any = error.schema
    instance: Any = error.instance
    if error.validator == "additionalProperties":
        unknown = [repr(key) for key in instance if key not in schema["properties"]]
        problem = f"unknown key {listing(unknown)}. The valid keys are"
        problem += f": {listing(schema['properties'])}"
    elif error.validator == "enum":
        problem = f"unknown {schema['title']} {instance!r}. Choose from: {listing(schema['enum'])}"
    elif instance is None:
        return f"'{place}' has no value"
    elif "description" in schema:
        problem = f"the value must be {schema['description']}"
    elif (error.validator_value == "string" or place == "families") and isinstance(
        instance, int | float
    ):
        problem = f"{instance} was read as a number. To keep a name as text, put it in quotes"
    else:
        problem = error.message
    return f"under '{place}', {problem}" if place else problem
