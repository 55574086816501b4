"""Arrow tables, in and out, with the types that DuckDB lacks or would not give back.

The style keeps each such type as its name and arguments, such as `["duration", "ms"]`.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.files import typed
from ppdm_sql.formats.rows import Rows

_MOST_DIGITS = 38
_TYPES = {"decimal256": pa.decimal256, "duration": pa.duration, "timestamp": pa.timestamp}


def described(kind: pa.DataType) -> list[Any] | None:
    """The name and arguments of a type that would not come back from DuckDB's."""
    if pa.types.is_duration(kind):
        return ["duration", kind.unit]
    if pa.types.is_timestamp(kind) and kind.tz and (kind.unit, kind.tz) != ("us", "UTC"):
        return ["timestamp", kind.unit, kind.tz]
    if pa.types.is_decimal(kind) and kind.precision > _MOST_DIGITS:
        return ["decimal256", kind.precision, kind.scale]
    return None


def _nested(kind: pa.DataType) -> Iterator[pa.DataType]:
    for at in range(kind.num_fields):
        yield kind.field(at).type
        yield from _nested(kind.field(at).type)


def _nests_a_lost_type(kind: pa.DataType) -> bool:
    return any(described(part) and not pa.types.is_timestamp(part) for part in _nested(kind))


def needs_arrow(schema: pa.Schema) -> bool:
    """Whether DuckDB alone would lose a type, and read a duration as a bare number, say."""
    return any(described(field.type) or _nests_a_lost_type(field.type) for field in schema)


def scannable(column: Any) -> Any:
    """An array in a type that DuckDB reads exactly. A ValueError says why there is none."""
    kind = column.type
    if _nests_a_lost_type(kind):
        raise ValueError(f"its type, {kind}, nests a duration or a very wide decimal")
    if pa.types.is_decimal(kind):
        if kind.precision <= _MOST_DIGITS:
            return column.cast(pa.decimal128(kind.precision, kind.scale))
        # Arrow's own cast would spell small values with an exponent.
        return pa.array([v if v is None else f"{v:f}" for v in column.to_pylist()], pa.string())
    if pa.types.is_duration(kind):
        with suppress(pa.ArrowInvalid):
            return column.cast(pa.duration("us"))
        raise ValueError("it holds a duration that is no whole number of microseconds")
    if pa.types.is_timestamp(kind) and kind.tz and kind.unit == "ns":
        with suppress(pa.ArrowInvalid):
            return column.cast(pa.timestamp("us", "UTC"))
        texts = column.cast(pa.timestamp("ns", "UTC")).cast(pa.string())
        return pc.replace_substring_regex(texts, r"\.?0*Z$", "+00")
    return column.cast(pa.float32()) if pa.types.is_float16(kind) else column


def scanned(
    engine: LocalEngine, source: str, table: pa.Table, ignored: Collection[str] = ()
) -> tuple[Table, dict[str, list[Any]]]:
    """The table on the engine, and the types to keep in the style."""
    columns, kept = {}, {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        columns[name] = pa.nulls(len(column), pa.string())
        with typed.readable(source, name, ignored):
            columns[name] = scannable(column)
            if kind := described(column.type):
                kept[name.strip()] = kind
    return engine.put_object(pa.table(columns)), kept


def from_text(texts: Any, kind: list[Any]) -> Any:
    """An array of cells in a type that the style kept. Cells that it cannot hold stay text."""
    import pandas as pd

    wanted = _TYPES[kind[0]](*kind[1:])
    with suppress(ValueError):
        if pa.types.is_duration(wanted):
            return pa.array(pd.to_timedelta(texts.to_pylist())).cast(wanted)
        values = texts.cast(wanted)
        if pa.types.is_timestamp(wanted) or scannable(values).to_pylist() == texts.to_pylist():
            return values
    return texts


def kept_types(rows: Rows) -> Mapping[str, list[Any]]:
    """The types to give back. A moment without a zone of its own is in UTC, on any machine."""
    schema = rows.schema
    types = zip(schema.columns, schema.types, strict=True)
    kept = {name: ["timestamp", "us", "UTC"] for name, kind in types if kind == typed.ZONED}
    kept |= schema.style.get("arrow", {})
    return {name: kept[name] for name in schema.columns if name in kept}


def held_by_arrow(kind: str) -> str:
    """Arrow and Parquet have no 128-bit integer, and no interval as fine as DuckDB's."""
    if kind in ("HUGEINT", "UHUGEINT"):
        return "DECIMAL(38, 0)"
    return "VARCHAR" if kind == "INTERVAL" else typed.without_enum(kind)


def to_arrow(rows: Rows) -> pa.Table:
    """The rows as an Arrow table of the source's types. Baskets are one column of lists."""
    kept = kept_types(rows)
    table = typed.to_table(typed.as_text(rows.at_hand(), kept), held_by_arrow)
    result = typed.relation(table).to_arrow_table()
    for name, kind in kept.items():
        at = result.column_names.index(name)
        result = result.set_column(at, name, from_text(result[name], kind))
    return result
