"""Data in memory: pandas, Polars and Arrow frames, and lists of baskets."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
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

_PLAIN_CATEGORIES = ("string", "integer", "floating", "boolean")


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


def _has_plain_categories(kind: Any) -> bool:
    return kind.name == "category" and kind.categories.inferred_type in _PLAIN_CATEGORIES


def style_of(frame: Any) -> dict[str, Any]:
    """The categories of a pandas frame's columns, where they are texts, numbers or truth values."""
    categories = {
        str(name).strip(): {"values": kind.categories.tolist(), "ordered": bool(kind.ordered)}
        for name, kind in (frame.dtypes.items() if "pandas" in _library(frame) else ())
        if _has_plain_categories(kind)
    }
    return {"categories": categories} if categories else {}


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
        elif _has_plain_categories(column.dtype):
            # Beside a missing value, pandas would spell the category 2 as 2.0.
            column = column.cat.rename_categories(str).astype("string")
        elif isinstance(column.dtype, pd.CategoricalDtype | pd.PeriodDtype | pd.IntervalDtype):
            column = column.astype("string")
        elif column.dtype == object:
            column = _of_one_type(column)
        columns[name] = column.reset_index(drop=True)
    return pd.DataFrame(columns)


def _of_one_type(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Mixed values become text. DuckDB would type them by a sample, and read `007` as 7."""
    import pandas as pd

    if not pd.api.types.infer_dtype(column).startswith("mixed"):
        return column
    values = column.dropna()
    if values.map(_is_basket).all():
        with suppress(InputError):
            return column.map(_labels, na_action="ignore")
    nested = values.map(lambda value: isinstance(value, Iterable) and not isinstance(value, str))
    return column if nested.all() else column.map(str, na_action="ignore")


def _is_basket(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping)


def _is_missing(value: Any) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT"))


def _label(item: Any) -> str | None:
    if isinstance(item, str):
        return item
    if isinstance(item, Iterable) or str(item) in ("True", "False"):
        raise InputError(
            f"An item must be a label, not {item!r:.40}. Give one-hot data as a frame with names."
        )
    return None if _is_missing(item) else str(item)


def _labels(basket: Any) -> list[str | None]:
    if _is_basket(basket):
        labels = list(map(_label, basket))
        # A set's order changes from run to run.
        return sorted(labels, key=str) if isinstance(basket, set | frozenset) else labels
    if _is_missing(basket):
        return []
    raise InputError(
        f"A basket must be a list of items, such as ['tea', 'jam'], not {basket!r:.40}."
    )


def from_lists(engine: LocalEngine, baskets: Any) -> Grid:
    if not _is_basket(baskets):
        raise InputError(
            f"Cannot read a {type(baskets).__name__}. Give a path, a pandas, Polars or Arrow "
            "frame, or a list of baskets."
        )
    if hasattr(baskets, "to_pylist"):
        baskets = baskets.to_pylist()
    try:
        table = put_rows(engine, map(_labels, baskets))
    except duckdb.InvalidInputException:
        raise InputError("A label in the list of baskets is not valid Unicode text.") from None
    return Grid("The list of baskets", table, {"type": "list"}, columns=(), listed="items")


def to_frame(rows: Rows) -> "pd.DataFrame":
    """The rows as a pandas frame. Baskets are one column of lists."""
    table = typed.to_table(rows.at_hand(), _held_by_pandas)
    frame = rows.engine.local.run("engine/base:everything", source=table).df()
    if not rows.schema.layout.has_columns:
        frame[frame.columns[0]] = frame.iloc[:, 0].map(lambda basket: basket.tolist())
    # Only an original gets its categories back: they list the labels that a release hides.
    if rows.schema.style.get("restored"):
        for name, kind in rows.schema.style.get("categories", {}).items():
            if name in rows.schema.columns:
                frame[name] = _categorical(frame[name], kind["values"], kind["ordered"])
    return frame


def _categorical(column: "pd.Series[Any]", values: list[Any], ordered: bool) -> "pd.Series[Any]":
    import pandas as pd

    texts = pd.CategoricalDtype(list(map(str, values)), ordered)
    if not column.dropna().isin(texts.categories).all():
        return column
    return column.astype(texts).cat.rename_categories(values)


def _held_by_pandas(kind: str) -> str:
    """DuckDB hands wide numbers to pandas as doubles, which would round them."""
    if kind in ("HUGEINT", "UHUGEINT"):
        return "BIGINT"
    wide = kind.startswith("DECIMAL(") and int(kind[8:].partition(",")[0]) > 15
    return "DOUBLE" if wide else typed.without_enum(kind)
