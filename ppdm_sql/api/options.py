"""Keyword options, laid over those of a policy file."""

import os
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Secrets
from ppdm_sql.model.options.commands import EVERYTHING, Takes
from ppdm_sql.model.options.group import parsed
from ppdm_sql.model.options.kinds import FILE
from ppdm_sql.model.options.tables import HIERARCHY_KINDS

Passphrase = str | Callable[[], str] | None

_PATHS = ("hide_file", "dummy_items", "out", "key")
_RIVALS = {"min_support", "min_count"}, {"out", "into"}, {"table", "query"}
_CONDITIONS = {"hide_where": "OR", "where": "AND"}
# Every other list adds to the policy file's, so that naming one more secret lifts none.
_REPLACED = ("basket", "columns", "keep", "dimension", "on", "label")


def gather(options: Mapping[str, Any], takes: Takes) -> dict[str, Any]:
    """A command's options. A policy file may also hold those of other commands."""
    given = typed(options)
    takes.refuse_others(given)
    if options.get("policy") is None:
        return given
    filed = _read_policy(FILE.parse(options["policy"]))
    displaced = {name for rivals in _RIVALS if any(map(given.get, rivals)) for name in rivals}
    filed = {name: filed[name] for name in filed.keys() & (takes.filed - displaced)}
    both = {name: _combined(name, filed[name], given[name]) for name in filed.keys() & given}
    return filed | given | both


def typed(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that the caller gave, without those of the policy file."""
    given = {n: value for n, value in options.items() if value is not None and n != "policy"}
    if "with" in given:
        also = given.pop("with")
        given["with_"] = _combined("with_", given.get("with_", ()), also)
    return given


def files_named(options: Mapping[str, Any]) -> list[Path]:
    """The policy file, and the files that it or the options name as input."""
    every = [typed(options)]
    files = [FILE.parse(options["policy"])] if options.get("policy") else []
    every += map(_read_policy, list(files))
    for given in every:
        named = [name for _, name in _parsed("hierarchy", given.get("hierarchy", ()))]
        for value in map(given.get, ("hide_file", "dummy_items", "dimension")):
            named += value if isinstance(value, list | tuple) else [value]
        files += [Path(name).expanduser() for name in named if isinstance(name, str | Path)]
    return files


def passphrase_for(options: Mapping[str, Any], given: Passphrase) -> Passphrase:
    """A policy file cannot hold the passphrase, but it can insist on one."""
    if given or not options.get("policy"):
        return given
    if not _read_policy(FILE.parse(options["policy"])).get("passphrase"):
        return None
    if not (found := os.environ.get("PPDM_PASSPHRASE")):
        raise InputError(
            "The policy asks for a passphrase. Add --passphrase, or set PPDM_PASSPHRASE."
        )
    return found


def ask(passphrase: Passphrase) -> str | None:
    """The passphrase that opens a key: as given, or else from the environment."""
    given = passphrase() if callable(passphrase) else passphrase
    return given or os.environ.get("PPDM_PASSPHRASE")


def implied_layout(given: Mapping[str, Any]) -> dict[str, str]:
    """Anonymity with nothing to hide, and no word on the layout, is about a table."""
    is_open = not given.keys() & {"layout", "basket", "item"} and not Secrets.parse(given).is_set
    return {"layout": "table"} if is_open and given.keys() & {"quasi", "noise"} else {}


def _parsed(name: str, value: Any) -> Any:
    return parsed(EVERYTHING.members[name], value)


def _combined(name: str, filed: Any, given: Any) -> Any:
    if name in _CONDITIONS:
        return f"({_parsed(name, filed)}\n) {_CONDITIONS[name]} ({_parsed(name, given)}\n)"
    kind = EVERYTHING.members[name].metadata["kind"]
    if name in _REPLACED or not kind.repeatable:
        return given
    both = (*_parsed(name, filed), *_parsed(name, given))
    return dict(both) if kind.is_mapping else list(dict.fromkeys(both))


def _read_policy(path: Path) -> dict[str, Any]:
    from ppdm_sql.formats.files import read_text

    try:
        written = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as fault:
        raise InputError(f"{path} is not valid TOML: {fault}. Text goes in quotes.") from None
    policy: dict[str, Any] = {}
    for key, value in written.items():
        name = "with_" if key.lower() == "with" else key.lower().replace("-", "_")
        if name in policy:
            raise InputError(f"{path} sets {key} twice, in two spellings.")
        policy[name] = value
    if not isinstance(policy.get("passphrase", False), bool):
        raise InputError(f"In {path}, passphrase is true or false. Never write one in a file.")
    EVERYTHING.refuse_others(policy.keys() - {"passphrase"}, f" in {path}")
    for name in policy.keys() & {"query", "force"}:
        raise InputError(f"{path} sets {name}, which only the command itself may: use --{name}.")
    return {name: _beside(path.parent, name, value) for name, value in policy.items()}


def _beside(folder: Path, name: str, value: Any) -> Any:
    """A path in a policy file starts from the file's own folder."""

    def place(text: Any) -> Any:
        if not (text and isinstance(text, str)):
            return text
        path = folder / Path(text).expanduser()
        # A dimension that is no file is a table.
        return text if name == "dimension" and not path.is_file() else str(path)

    if name == "hierarchy":
        pairs = _parsed(name, value)
        return {column: file if file in HIERARCHY_KINDS else place(file) for column, file in pairs}
    if name in (*_PATHS, "dimension"):
        return [place(part) for part in value] if isinstance(value, list) else place(value)
    return value
