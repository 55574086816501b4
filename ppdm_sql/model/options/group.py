"""A group of options, defined once for the command line, the API and the policy file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.options.kinds import Kind


def option(kind: Kind, help: str, default: Any = None) -> Any:
    return field(default=default, metadata={"kind": kind, "help": help})


def flag(name: str) -> str:
    """
    >>> flag("min_support"), flag("with_")
    ('--min-support', '--with')
    """
    return "--" + name.rstrip("_").replace("_", "-")


@dataclass(frozen=True)
class Group:
    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """Read this group's options out of `given`. None stands for an option not given."""
        values = {}
        for member in fields(cls):
            if (value := given.get(member.name)) is not None:
                try:
                    values[member.name] = member.metadata["kind"].parse(value)
                except ValueError as fault:
                    raise InputError(f"{flag(member.name)} {fault}") from None
        return cls(**values)

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {m.name: v for m in fields(self) if not _is(v := getattr(self, m.name), m.default)}


def _is(value: Any, default: Any) -> bool:
    # A DataFrame may be a value, and comparing one gives no truth value.
    return type(value) is type(default) and bool(value == default)


def refuse_unknown(names: Iterable[str], groups: Iterable[type[Group]], where: str = "") -> None:
    known = [member.name for group in groups for member in fields(group)]
    for name in names:
        if name not in known:
            raise InputError(f"Unknown option {name!r}{where}.{suggestion(name, known)}")
