"""A group of options, defined once for the command line, the API and the policy file."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, Self

from ppdm_sql.model.errors import InputError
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
        named = [member for member in fields(cls) if given.get(member.name) is not None]
        return cls(**{member.name: parsed(member, given[member.name]) for member in named})

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {m.name: v for m in fields(self) if not _is(v := getattr(self, m.name), m.default)}


def _is(value: Any, default: Any) -> bool:
    # A DataFrame may be a value, and comparing one gives no truth value.
    return type(value) is type(default) and bool(value == default)


def parsed(member: Field[Any], value: Any) -> Any:
    try:
        return member.metadata["kind"].parse(value)
    except ValueError as fault:
        raise InputError(f"{flag(member.name)} {fault}") from None
