"""JSON Lines, or one JSON array: each record is an object of columns, or a list of items."""

import re
from pathlib import Path

import duckdb

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats.files import typed
from ppdm_sql.formats.files.grid import Grid, step
from ppdm_sql.formats.files.kinds import extension
from ppdm_sql.formats.files.text import Text, read_text, write_lines
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

OPTIONS = ("encoding",)

_TYPES = {
    "BOOLEAN": {"BOOLEAN"},
    "BIGINT": {"WHOLE", "LONG"},
    "DOUBLE": {"WHOLE", "DOUBLE"},
    "BIGINT[]": {"NUMBERS"},
    "VARCHAR[]": {"NUMBERS", "ARRAY"},
}


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    table, bare = _table(engine, path, loading.encoding)
    return typed.to_grid(str(path), "json", table, loading).styled(bare=bare)


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    table, _ = _table(engine, path, None)
    if table.is_empty():
        return Grid(
            str(path),
            step("formats/files/jsonl:no_cells", table),
            {},
            columns=schema.columns,
            types=schema.types,
        )
    return typed.regrid(str(path), table, schema)


def _records(engine: LocalEngine, path: Path, encoding: str | None) -> Table:
    """(line) for each record, stored in order."""
    if extension(path) == ".json":
        document = read_text(path, encoding)
        if document.lstrip().startswith("[") and engine.value(
            "formats/files/jsonl:json_valid", text=document
        ):
            return engine.make("formats/files/jsonl:json_elements", text=document)
    lines = Text.scan(path, encoding).lines(engine)
    for (line,) in step("formats/files/jsonl:json_invalid", lines).rows():
        raise InputError(
            f"{path} has a line that is not a whole JSON object or array: {line[:60]!r}. "
            "Write one record a line, or one array of records in a .json file."
        )
    return lines


def _table(engine: LocalEngine, path: Path, encoding: str | None) -> tuple[Table, bool]:
    """The records as typed columns, and whether they were bare lists.

    DuckDB's own JSON reader would turn text that looks like a date or a UUID into one.
    """
    records = _records(engine, path, encoding)
    shapes = {shape for (shape,) in step("formats/files/jsonl:json_shapes", records).rows()}
    if shapes <= {"ARRAY"}:
        records = step("formats/files/jsonl:json_wrapped", records).store()
    elif shapes != {"OBJECT"}:
        raise InputError(f"The records in {path} must be all objects, or all lists of items.")
    columns = []
    for key, kinds in step("formats/files/jsonl:json_keys", records).rows() or [
        ("items", ["ARRAY"])
    ]:
        pointer = "/" + key.replace("~", "~0").replace("/", "~1")
        kind = _type(set(kinds) - {"NULL"})
        fragment = (
            "formats/files/jsonl:json_list"
            if kind.endswith("]")
            else "formats/files/jsonl:json_value"
        )
        columns.append(
            engine.compose(
                fragment,
                pointer=pointer,
                type=typed.type_of(records, kind),
                name=Sql.name(key or "column1"),
            )
        )
    try:
        return step(
            "formats/files/jsonl:json_columns", records, columns=typed.listing(columns)
        ).store(), "ARRAY" in shapes
    except (duckdb.ConversionException, duckdb.InvalidInputException) as fault:
        raise InputError(f"Cannot read {path}: {str(fault).splitlines()[0]}") from None


def _type(kinds: set[str]) -> str:
    """The first type that holds all these kinds of value. Nested values stay JSON text."""
    return next((name for name, held in _TYPES.items() if kinds and kinds <= held), "VARCHAR")


def write(rows: Rows, path: Path) -> None:
    table = typed.to_table(rows, _held_by_json).store()
    record = (
        "formats/files/jsonl:json_bare"
        if not rows.schema.layout.has_columns and rows.schema.style.get("bare")
        else "formats/files/jsonl:json_record"
    )
    lines = step(record, table)
    if extension(path) == ".json":
        write_lines(path, step("formats/files/jsonl:json_array", lines), {}, ["["])
    else:
        write_lines(path, lines, {})


def _held_by_json(kind: str) -> str:
    if re.fullmatch(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?", kind):
        return "BIGINT"
    if kind in ("FLOAT", "DOUBLE") or re.fullmatch(r"DECIMAL\(.*\)", kind):
        return "DOUBLE"
    return kind if kind == "BOOLEAN" else "VARCHAR"
