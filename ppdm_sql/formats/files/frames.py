"""Data in memory: pandas, Polars and Arrow frames, and lists of baskets."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import duckdb

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.files import typed
from ppdm_sql.formats.files.columns import checked_names
from ppdm_sql.formats.files.grid import Grid, put_rows
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

NAME = "The frame"


def _library(source: Any) -> set[str]:
    return {kind.__module__.partition(".")[0] for kind in type(source).__mro__}


def is_frame(source: Any) -> bool:
    if "pandas" in _library(source):
        return hasattr(source, "columns")
    return bool(_library(source) & {"polars", "pyarrow"}) and (
        hasattr(source, "collect") or hasattr(source, "schema")
    )


def as_table(engine: LocalEngine, frame: Any) -> Table:
    if "pandas" in _library(frame):
        frame = _scannable(frame)
        names = list(frame.columns)
    else:
        frame = frame.collect() if hasattr(frame, "collect") else frame
        schema = frame.schema
        names = list(schema if isinstance(schema, Mapping) else schema.names)
    if not checked_names(NAME, names):
        raise InputError(f"{NAME} is empty: it has no columns.")
    try:
        return engine.put_object(frame)
    except (duckdb.Error, UnicodeError) as fault:
        raise InputError(f"{NAME} cannot be read: {str(fault).splitlines()[0]}") from None


def _scannable(frame: "pd.DataFrame") -> "pd.DataFrame":
    """A named index becomes columns; sparse columns, which DuckDB cannot scan, become dense."""
    import pandas as pd

    if levels := [n for n in frame.index.names if n is not None and n not in frame.columns]:
        frame = frame.reset_index(levels)
    names = checked_names(NAME, [str(name) for name in frame.columns])
    columns = {}
    for name, (_, column) in zip(names, frame.items(), strict=True):
        if isinstance(column.dtype, pd.SparseDtype):
            # mlxtend fills boolean columns with the number 0.
            column = pd.Series(column.to_numpy(dtype=column.dtype.subtype))
        elif isinstance(column.dtype, pd.CategoricalDtype | pd.PeriodDtype | pd.IntervalDtype):
            column = column.astype("string")
        elif column.dtype == object:
            column = column.map(_plain_value)
        columns[name] = column.reset_index(drop=True)
    return pd.DataFrame(columns)


def _plain_value(value: Any) -> Any:
    return _labels(value) if isinstance(value, list | tuple | set | frozenset) else value


def _labels(basket: Iterable[Any]) -> list[str | None]:
    labels = [None if _is_missing(item) else str(item) for item in basket]
    # A set's order changes from run to run.
    return sorted(labels, key=str) if isinstance(basket, set | frozenset) else labels


def _is_missing(item: Any) -> bool:
    if isinstance(item, list | tuple | set | frozenset | dict):
        raise InputError(f"An item must be a label, not {item!r:.40}.")
    return item is None or (not isinstance(item, str) and str(item) in ("nan", "<NA>", "NaT"))


def _basket(basket: Any) -> list[str | None]:
    if isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable):
        raise InputError(
            f"A basket must be a list of items, such as ['tea', 'jam'], not {basket!r:.40}."
        )
    return _labels(basket)


def from_lists(engine: LocalEngine, baskets: Any) -> Grid:
    if isinstance(baskets, bytes | Mapping) or not isinstance(baskets, Iterable):
        raise InputError(
            f"Cannot read a {type(baskets).__name__}. Give a path, a pandas, Polars or Arrow "
            "frame, or a list of baskets."
        )
    if hasattr(baskets, "to_pylist"):
        baskets = baskets.to_pylist()
    try:
        table = put_rows(engine, map(_basket, baskets))
    except duckdb.InvalidInputException:
        raise InputError("A label in the list of baskets is not valid Unicode text.") from None
    return Grid("The list of baskets", table, {"type": "list"}, columns=(), listed="items")


def to_frame(rows: Rows) -> "pd.DataFrame":
    """The rows as a pandas frame. Baskets are one column of lists."""
    table = typed.to_table(rows, _held_by_pandas)
    frame = rows.engine.local.run("engine/everything", source=table).df()
    if rows.sheet.layout == "baskets":
        frame[frame.columns[0]] = frame.iloc[:, 0].map(lambda basket: basket.tolist())
    return frame


def _held_by_pandas(kind: str) -> str:
    """DuckDB hands wide numbers to pandas as doubles, which would round them."""
    if kind in ("HUGEINT", "UHUGEINT"):
        return "BIGINT"
    wide = kind.startswith("DECIMAL(") and int(kind[8:].partition(",")[0]) > 15
    return "DOUBLE" if wide else typed.without_enum(kind)
