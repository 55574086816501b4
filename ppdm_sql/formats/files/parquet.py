"""Parquet files."""

from pathlib import Path

import duckdb

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats.files import typed
from ppdm_sql.formats.files.grid import Grid
from ppdm_sql.formats.files.text import literal
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

OPTIONS = ()


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    return typed.to_grid(str(path), "parquet", _table(engine, path), loading)


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    return typed.regrid(str(path), _table(engine, path), schema)


def _table(engine: LocalEngine, path: Path) -> Table:
    try:
        table = engine.view("formats/files/parquet:parquet", path=literal(path))
        # pandas stores the row labels of a filtered frame as a column of this name.
        names = [n for n in typed.types_of(table) if not n.startswith("__index_level_")]
        return typed.selected(table, map(Sql.name, names)).store()
    except (duckdb.Error, UnicodeError) as fault:
        if isinstance(fault, duckdb.OutOfMemoryException | duckdb.InterruptException):
            raise
        raise InputError(f"{path} is not a whole Parquet file. Copy or export it again.") from None


def write(rows: Rows, path: Path) -> None:
    table = typed.to_table(rows, _held_by_parquet)
    rows.engine.local.run(
        "formats/files/parquet:write_parquet", source=table, path=str(path.absolute())
    )


def _held_by_parquet(kind: str) -> str:
    """DuckDB would write 128-bit integers as doubles, and intervals to the millisecond."""
    if kind in ("HUGEINT", "UHUGEINT"):
        return "DECIMAL(38, 0)"
    return "VARCHAR" if kind == "INTERVAL" else typed.without_enum(kind)
