"""Appending to, reading and clearing the workspace's tables, whose rows all have an owner."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from ppdm_sql.engine import LocalEngine, Sql, Table


def append(engine: LocalEngine, target: str, source: Table | None = None, /, **owner: Any) -> None:
    """Add the rows of `source` with the owner's values beside them, or those values as one row."""
    values = {name: _stored(value) for name, value in owner.items()}
    one_row = Sql(", ".join(f'${name} AS "{name}"' for name in values), values)
    slots = {"target": _name(target), "owner": one_row}
    if source is None:
        engine.run("store/tables:append_values", **slots)
    else:
        engine.run("store/tables:append", source=engine.take(source), **slots)


def owned(engine: LocalEngine, target: str, /, **owner: Any) -> Table:
    ((column, value),) = owner.items()
    return engine.view("store/tables:owned", target=_name(target), owner=_name(column), id=value)


def forget(engine: LocalEngine, target: str | None = None, /, **owner: int | str) -> None:
    """Delete an owner's rows from one table, or from all that have such a column."""
    ((column, value),) = owner.items()
    kind = "VARCHAR" if isinstance(value, str) else "INTEGER"
    everywhere = engine.view("store/tables:owned_tables", owner=column, type=kind)
    for table in [target] if target else everywhere.column():
        engine.run("store/tables:forget", target=_name(table), owner=_name(column), id=value)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def _stored(value: Any) -> Any:
    return json.dumps(value, default=str) if isinstance(value, dict) else value


def _name(name: str) -> Sql:
    """A name of the schema's own. Users' names never come here."""
    if not re.fullmatch(r"[a-z_.]+", name):
        raise ValueError(f"not a name in the workspace: {name!r}")
    return Sql(name)
