"""Parquet files."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats.files import arrow, typed
from ppdm_sql.formats.files.columns import checked_names
from ppdm_sql.formats.files.grid import Grid
from ppdm_sql.formats.files.text import literal
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

OPTIONS = ()


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    table, kept = scanned(engine, path, loading.ignore)
    grid = typed.to_grid(str(path), "parquet", table, loading)
    return grid.styled(arrow=kept) if kept else grid


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    # Without kept types DuckDB wrote the file, and it alone reads all of its types back.
    with _whole(path):
        table = scanned(engine, path)[0] if schema.style.get("arrow") else _by_duckdb(engine, path)
    return typed.regrid(str(path), table, schema)


def scanned(
    engine: LocalEngine, path: Path, ignored: Collection[str] = ()
) -> tuple[Table, dict[str, list[Any]]]:
    """The file's columns, and the types to keep. Some types are only in Arrow's metadata."""
    with _whole(path), path.open("rb") as file:
        parquet = pq.ParquetFile(file)
        checked_names(str(path), parquet.schema_arrow.names)
        if not arrow.needs_arrow(parquet.schema_arrow):
            return _by_duckdb(engine, path), {}
        table = parquet.read(_own(parquet.schema_arrow.names))
        return arrow.scanned(engine, str(path), table, ignored)


def _by_duckdb(engine: LocalEngine, path: Path) -> Table:
    table = engine.view("formats/files/parquet:read", path=literal(path))
    return typed.selected(table, map(Sql.name, _own(typed.types_of(table)))).store()


def _own(names: Collection[str]) -> list[str]:
    """pandas stores the row labels of a filtered frame as a column of its own."""
    return [name for name in names if not name.startswith("__index_level_")]


@contextmanager
def _whole(path: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.OutOfMemoryException, duckdb.InterruptException, MemoryError):
        raise
    except (duckdb.Error, pa.ArrowException, OSError, UnicodeError):
        raise InputError(f"{path} is not a whole Parquet file. Copy or export it again.") from None


def write(rows: Rows, path: Path) -> None:
    if rows.schema.style.get("arrow"):
        with path.open("wb") as file:
            pq.write_table(arrow.to_arrow(rows), file)
    else:
        table = typed.to_table(rows, arrow.held_by_arrow)
        rows.engine.local.run(
            "formats/files/parquet:write", source=table, path=str(path.absolute())
        )
