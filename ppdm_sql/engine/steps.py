"""Steps: the named blocks of SQL in `sql/`.

The step `mining/rules:grow` is the block under `-- name: grow` in `sql/mining/rules.sql`. It is
written for DuckDB, with `$name` slots. A slot takes a value, which stays a parameter, or SQL that
an engine or sqlglot made: a table, a column list, a condition.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

SLOT = re.compile(r"\$([a-z_]\w*)")
_HEADING = re.compile(r"(?m)^-- name: (\w+)( \(portable\))?\n")

STEPS = Path(import_module("ppdm_sql.sql").__path__[0])


@dataclass(frozen=True)
class Block:
    text: str
    is_portable: bool
    """Whether it also runs on PostgreSQL and Spark."""


@cache
def read_blocks(file: str) -> dict[str, Block]:
    """The statements of a file in `sql/` by name. A file with no names is one block, ""."""
    parts = ["", None, *_HEADING.split((STEPS / f"{file}.sql").read_text(encoding="utf-8"))]
    return {
        name or "": Block(re.sub(r"(?m)^\s*--.*\n", "", text).strip(), bool(portable))
        for name, portable, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        if text
    }


def read_step(step: str) -> Block:
    file, _, name = step.partition(":")
    return read_blocks(file)[name]
