"""JSON Lines, or one JSON array: each record is an object of columns, or a list of items.

DuckDB's own JSON reader would turn text that looks like a date or a UUID into one, so the values
are typed here. A column that fits no one type, such as numbers among strings or nested objects, is
*mixed*: a string's cell is its content, and any other value's cell is its JSON.
"""

import json
import math
import re
from collections.abc import Collection
from decimal import Decimal
from pathlib import Path

import duckdb

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats.files import typed
from ppdm_sql.formats.files.columns import checked_names
from ppdm_sql.formats.files.grid import Grid, put_rows, step
from ppdm_sql.formats.files.kinds import extension
from ppdm_sql.formats.files.text import Text, read_text, write_lines
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import Style

OPTIONS = ("encoding",)

# Each type with the kinds of value that it holds, as the step `keys` names them.
_TYPES = {
    "VARCHAR": {"VARCHAR"},
    "BOOLEAN": {"BOOLEAN"},
    "BIGINT": {"WHOLE", "LONG"},
    "HUGEINT": {"WHOLE", "LONG", "HUGE"},
    "DOUBLE": {"WHOLE", "DOUBLE"},
    "VARCHAR[]": {"EMPTY", "TEXTS"},
    "BIGINT[]": {"EMPTY", "NUMBERS"},
}
_FLAT_LISTS = {"EMPTY", "TEXTS", "NUMBERS", "ARRAY"}
_DOUBLE_DIGITS = 17


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    records, bare = _records(engine, path, loading)
    table, style = _columns(str(path), records, loading)
    return typed.to_grid(str(path), "json", table, loading).styled(bare=bare, **style)


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    records, _ = _records(engine, path, Loading())
    if records.is_empty():
        return Grid(str(path), put_rows(engine, []), {}, schema.columns, schema.types)
    table, _ = _columns(str(path), records, Loading(layout=schema.layout.name), schema)
    return typed.regrid(str(path), table, schema)


def _records(engine: LocalEngine, path: Path, loading: Loading) -> tuple[Table, bool]:
    """(line) for each record as an object, stored in order, and whether they were bare lists."""
    document = read_text(path, loading.encoding) if extension(path) == ".json" else ""
    is_array = document.lstrip().startswith("[")
    if is_array and engine.value("formats/files/jsonl:is_valid", text=document):
        _refuse_rounding(str(path), engine.put({"line": "VARCHAR"}, [(document,)]), loading.ignore)
        lines = engine.make("formats/files/jsonl:elements", text=document)
    else:
        lines = Text.scan(path, loading.encoding).lines(engine)
    for line in step("formats/files/jsonl:first_invalid", lines).column():
        raise InputError(
            f"{path} has a line that is not a whole JSON object or array: {line[:60]!r}. "
            "Write one record a line, or one array of records in a .json file."
        )
    _refuse_rounding(str(path), lines, loading.ignore)
    shapes = set(step("formats/files/jsonl:shapes", lines).column())
    if shapes <= {"ARRAY"}:
        return step("formats/files/jsonl:as_objects", lines).store(), True
    if shapes != {"OBJECT"}:
        raise InputError(f"The records in {path} must be all objects, or all lists of items.")
    return lines, False


def _refuse_rounding(name: str, lines: Table, ignored: Collection[str]) -> None:
    """DuckDB reads a fraction as a double, so Python looks at those that may not fit one."""
    for line in step("formats/files/jsonl:long_numbers", lines).column():
        found = json.loads(line, parse_float=Decimal, parse_int=str, strict=False)
        for record in found if isinstance(found, list) else [found]:
            for key, value in record.items() if isinstance(record, dict) else [("items", record)]:
                with typed.readable(name, key, ignored):
                    json.dumps(value, default=_as_double)


def _as_double(number: Decimal) -> float:
    digits = len("".join(map(str, number.as_tuple().digits)).strip("0"))
    if digits > _DOUBLE_DIGITS or math.isinf(double := float(number)) or (number and not double):
        raise ValueError(f"{number} would be rounded")
    return double


def _columns(
    name: str, records: Table, loading: Loading, written: SourceSchema | None = None
) -> tuple[Table, Style]:
    """The records as typed columns, and how to write them again."""
    engine, mixed, optional, columns = records.engine, {}, [], []
    found = {key: facts for key, *facts in step("formats/files/jsonl:keys", records).rows()}
    for key in _optional(written) if written else ():
        found.setdefault(key, [[], True, False])
    found = found or {"items": [["EMPTY"], False, False]}
    for column, (key, facts) in zip(checked_names(name, list(found)), found.items(), strict=True):
        seen, is_optional, is_repeated = facts
        with typed.readable(name, column, loading.ignore):
            if is_repeated:
                raise ValueError("a record has this key twice")
        kinds = set(seen) - {"NULL"}
        kind = next((kind for kind, held in _TYPES.items() if kinds <= held), None)
        pointer = "/" + key.replace("~", "~0").replace("/", "~1")
        is_list = bool(kinds) and kinds <= _FLAT_LISTS
        if kind is None or (written and column in _mixed(written)):
            is_list = is_list and typed.may_hold_baskets(column, loading)
            kind = "VARCHAR[]" if is_list else "VARCHAR"
            texts = step("formats/files/jsonl:texts", records, pointer=pointer, is_list=is_list)
            mixed[column] = [] if written else texts.column()
        if is_optional and "NULL" not in seen:
            optional.append(column)
        slots = {"pointer": pointer, "type": Sql(kind), "name": Sql.name(column)}
        block = "formats/files/jsonl:list_column" if is_list else "formats/files/jsonl:value_column"
        columns.append(engine.compose(block, **slots))
    try:
        table = step("formats/files/jsonl:columns", records, columns=typed.listing(columns)).store()
    except (duckdb.ConversionException, duckdb.InvalidInputException) as fault:
        raise InputError(f"Cannot read {name}: {str(fault).splitlines()[0]}") from None
    style: Style = {"mixed": mixed} if mixed else {}
    return table, style | {"optional": optional} if optional else style


def _mixed(schema: SourceSchema) -> dict[str, list[str]]:
    """The columns whose cells may be JSON, each with the strings that only look like it."""
    types = zip(schema.columns, schema.types, strict=True)
    own = schema.style.get("mixed", {}) if schema.style.get("type") == "json" else {}
    return {column: [] for column, kind in types if kind == "JSON"} | own


def _optional(schema: SourceSchema) -> list[str]:
    return [column for column in schema.style.get("optional", ()) if column in schema.columns]


def write(rows: Rows, path: Path) -> None:
    schema, table = rows.schema, typed.to_table(rows, _held_by_json).store()
    engine, mixed, optional = table.engine, _mixed(schema), _optional(schema)
    members = []
    for column, kind in typed.types_of(table).items():
        value = engine.compose("formats/files/jsonl:typed_json", value=Sql.name(column))
        if column in mixed and kind in ("VARCHAR", "VARCHAR[]"):
            block = "formats/files/jsonl:mixed_json"
            block = "formats/files/jsonl:mixed_list_json" if kind.endswith("]") else block
            value = engine.compose(block, value=Sql.name(column), texts=mixed[column])
        key = json.dumps(column, ensure_ascii=False) + ":"
        null = None if column in optional else "null"
        members.append(
            engine.compose("formats/files/jsonl:member", key=key, value=value, null=null)
        )
    if schema.layout.has_columns or not schema.style.get("bare"):
        value = engine.compose("formats/files/jsonl:object", members=typed.listing(members))
    lines = step("formats/files/jsonl:lines", table, record=value)
    if extension(path) == ".json":
        write_lines(path, step("formats/files/jsonl:array_lines", lines), {}, ["["])
    else:
        write_lines(path, lines, {})


def _held_by_json(kind: str) -> str:
    """The type to write, if the values read back from JSON as they were. Otherwise text."""
    if whole := re.fullmatch(r"U?(?:TINY|SMALL|BIG|HUGE)?INT(?:EGER)?(\[\])?", kind):
        return "BIGINT[]" if whole[1] else "HUGEINT"
    if kind in ("FLOAT", "DOUBLE") or re.fullmatch(r"DECIMAL\(.*\)", kind):
        return "DOUBLE"
    return kind if kind in ("BOOLEAN", "VARCHAR[]") else "VARCHAR"
