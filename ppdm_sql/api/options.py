"""Keyword options, laid over those of a policy file."""

import os
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import ALL_GROUPS, Anonymity, Group, Secrets, refuse_unknown
from ppdm_sql.model.options.kinds import FILE, several
from ppdm_sql.model.options.tables import HIERARCHY_KINDS

Passphrase = str | Callable[[], str] | None

_PATHS = ("hide_file", "dummy_items", "out", "key")
_RIVALS = {"min_support": "min_count", "min_count": "min_support"}
_SECRETS = ("hide", "hide_file", "hide_item", "protect", "never_edit")


def gather(options: Mapping[str, Any], *groups: type[Group]) -> dict[str, Any]:
    """The options of these groups. A policy file may also hold those of other commands."""
    given = {name: value for name, value in options.items() if value is not None}
    if "with" in given:
        given["with_"] = given.pop("with")
    policy = given.pop("policy", None)
    refuse_unknown(given, groups)
    if policy is None:
        return given
    filed = only(_read_policy(FILE.parse(policy)), groups)
    for name in given.keys() & _RIVALS.keys():
        filed.pop(_RIVALS[name], None)
    # Naming one more secret must not lift those that the file names.
    both: dict[str, Any] = {
        n: several(filed[n]) + several(given[n]) for n in _SECRETS if n in filed and n in given
    }
    if "hide_where" in filed and "hide_where" in given:
        both["hide_where"] = f"({filed['hide_where']}\n) OR ({given['hide_where']}\n)"
    return filed | given | both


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


def implied_layout(given: Mapping[str, Any]) -> dict[str, str]:
    """Anonymity with nothing to hide, and no word on the layout, is about a table."""
    is_open = not given.keys() & {"layout", "basket", "item"} and not Secrets.parse(given).is_set
    return {"layout": "table"} if is_open and given.keys() & {"quasi", "noise"} else {}


def only(given: Mapping[str, Any], groups: Iterable[type[Group]]) -> dict[str, Any]:
    names = {member.name for group in groups for member in fields(group)}
    return {name: value for name, value in given.items() if name in names}


def _read_policy(path: Path) -> dict[str, Any]:
    from ppdm_sql.formats.files import read_text

    try:
        written = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as fault:
        raise InputError(f"{path} is not valid TOML: {fault}. Text goes in quotes.") from None
    policy: dict[str, Any] = {}
    for key, value in written.items():
        name = "with_" if key == "with" else key.lower().replace("-", "_")
        if name in policy:
            raise InputError(f"{path} sets {key} twice, in two spellings.")
        policy[name] = value
    if not isinstance(policy.get("passphrase", False), bool):
        raise InputError(f"In {path}, passphrase is true or false. Never write one in a file.")
    refuse_unknown(policy.keys() - {"passphrase"}, ALL_GROUPS, f" in {path}")
    for name in policy.keys() & {"query", "force"}:
        raise InputError(f"{path} sets {name}, which only the command itself may: use --{name}.")
    return {name: _beside(path.parent, name, value) for name, value in policy.items()}


def _beside(folder: Path, name: str, value: Any) -> Any:
    """A path in a policy file starts from the file's own folder."""

    def place(text: Any) -> Any:
        return str(folder / Path(text).expanduser()) if isinstance(text, str) and text else text

    if name == "hierarchy":
        pairs = Anonymity.parse({name: value}).hierarchy
        return {column: file if file in HIERARCHY_KINDS else place(file) for column, file in pairs}
    if name in _PATHS or (name == "dimension" and Path(place(str(value))).is_file()):
        return [place(part) for part in value] if isinstance(value, list) else place(value)
    return value
