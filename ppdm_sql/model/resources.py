"""How much of the machine a command may use."""

import os
import re
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options.group import Group, option
from ppdm_sql.model.options.kinds import Kind, whole

_MOST_THREADS = 1024
_LARGEST_FACTOR = 100


def _size(value: Any) -> str:
    size = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([MGT]i?)B?", str(value).strip(), re.I | re.ASCII)
    if not size or not float(size[1]):
        raise ValueError(f"takes a size such as 500MB or 4GB, not {value!r}.")
    return f"{size[1]}{size[2]}B"


def _threads(value: Any) -> int:
    return min(_MOST_THREADS, int(whole().parse(value)))


@dataclass(frozen=True)
class Resources(Group):
    memory_limit: str | None = option(
        Kind("SIZE", _size), "DuckDB's memory, such as 4GB. Larger work spills to disk."
    )
    threads: int | None = option(Kind("N", _threads), "DuckDB's threads; by default one a core.")
    size_factor: int | None = option(
        whole(), "Allow N times the longest line, largest basket and largest key."
    )


COMMAND_RESOURCES: ContextVar[Resources | None] = ContextVar("resources", default=None)
"""What the running command was given. It holds for every database that the command opens."""


def seconds_to_wait(given: float | str | None) -> float | None:
    if given is not None and not re.fullmatch(r"\d+(\.\d+)?", str(given), re.ASCII):
        raise InputError(f"--wait takes a number of seconds, such as 600, not {given!r}.")
    return None if given is None else float(given)


def size_limit(usual: int) -> int:
    """A limit on the size of input, times `--size-factor` or else `$PPDM_SIZE_FACTOR`."""
    given = (COMMAND_RESOURCES.get() or Resources()).size_factor
    factor = Resources.parse({"size_factor": given or os.environ.get("PPDM_SIZE_FACTOR") or 1})
    return usual * min(_LARGEST_FACTOR, factor.size_factor or 1)
