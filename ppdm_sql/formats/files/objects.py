"""The Python objects in a pandas column, as cells and back.

DuckDB would type such a column by a sample of its rows, and round or respell the others. Here each
value is spelled as text, and the column is refused unless each text gives its value back.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd

from ppdm_sql.model.style import Objects


@dataclass(frozen=True)
class _Kind:
    types: tuple[type, ...]
    parse: Callable[[str], Any]
    sql: str = "VARCHAR"
    spell: Callable[[Any], str] = str


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


# A subclass comes before its base: a bool is an int, and a datetime is a date.
_KINDS = {
    "bool": _Kind((bool,), lambda text: {"true": True, "false": False}[text.lower()], "BOOLEAN"),
    "int": _Kind((int,), int, "BIGINT"),
    "float": _Kind((float,), float, "DOUBLE"),
    "decimal": _Kind((Decimal,), Decimal, spell="{:f}".format),
    "timestamp": _Kind((pd.Timestamp,), pd.Timestamp, "TIMESTAMP"),
    "datetime": _Kind((datetime,), datetime.fromisoformat, "TIMESTAMP"),
    "date": _Kind((date,), date.fromisoformat, "DATE"),
    "time": _Kind((time,), time.fromisoformat, "TIME"),
    "timedelta": _Kind((timedelta,), pd.Timedelta, spell=lambda span: str(pd.Timedelta(span))),
    "uuid": _Kind((UUID,), UUID, "UUID"),
    "json": _Kind((dict, list), json.loads, "JSON", _json),
    "str": _Kind((str,), str),
}


def plain(value: Any) -> Any:
    """The value with Python's own types in place of NumPy's."""
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, list | np.ndarray):
        return list(map(plain, value))
    return value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value


def _kind_of(value: Any) -> str:
    for name, kind in _KINDS.items():
        if isinstance(value, kind.types):
            return name
    raise ValueError(f"it holds a {type(value).__name__}")


def spelled(values: Sequence[Any], *, checked: bool) -> tuple[list[str], str, Objects]:
    """The cells of values that are not missing, the SQL type that holds them, and the way back."""
    values = list(map(plain, values))
    names = list(map(_kind_of, values))
    try:
        cells = [_KINDS[name].spell(value) for name, value in zip(names, values, strict=True)]
    except TypeError as fault:
        raise ValueError(f"a nested value cannot be written as JSON ({fault})") from None
    kinds = sorted(set(names), key=list(_KINDS).index)
    parse = parser({"kinds": kinds, "texts": []})
    texts = {cell for cell, name in zip(cells, names, strict=True) if name == "str"}
    objects: Objects = {"kinds": kinds, "texts": sorted(t for t in texts if parse(t) is not t)}
    if checked:
        for value, name, again in zip(values, names, map(parser(objects), cells), strict=True):
            if _kind_of(again) != name:
                raise ValueError(f"{value!r:.40} is spelled like a {type(again).__name__} in it")
            if again != value and repr(again) != repr(value):
                raise ValueError(f"{value!r:.40} would come back as {again!r:.40}")
    return cells, _sql_type(kinds, values), objects


def _sql_type(kinds: list[str], values: list[Any]) -> str:
    """The type that holds every one of the values, which text always does."""
    if kinds == ["decimal"]:
        if not all(value.is_finite() for value in values):
            return "VARCHAR"
        scale = max(0, *(-value.as_tuple().exponent for value in values))
        digits = max(1, *(value.adjusted() + 1 for value in values)) + scale
        return f"DECIMAL({digits}, {scale})" if digits <= 38 else "VARCHAR"
    if kinds == ["int"] and (bits := max(map(int.bit_length, values))) > 63:
        return "HUGEINT" if bits < 128 else "VARCHAR"
    # One offset for each value, or nanoseconds, fit none of the types above.
    if len(kinds) != 1 or any(
        getattr(value, "tzinfo", None) or getattr(value, "nanosecond", 0) for value in values
    ):
        return "VARCHAR"
    return _KINDS[kinds[0]].sql


def parser(objects: Objects) -> Callable[[str], Any]:
    """From a cell to its value. A cell that is none of the kinds, such as `35-39`, stays text."""
    kinds, texts = [_KINDS[name] for name in objects["kinds"]], set(objects["texts"])

    def parse(cell: str) -> Any:
        for kind in () if cell in texts else kinds:
            with suppress(ValueError, KeyError, ArithmeticError):
                value = kind.parse(cell)
                # Among several kinds, only the one that spells the value so may claim it.
                if len(kinds) == 1 or (isinstance(value, kind.types) and kind.spell(value) == cell):
                    return value
        return cell

    return parse


def parsed(cells: "pd.Series[Any]", parse: Callable[[str], Any]) -> "pd.Series[Any]":
    values = [parse(cell) if isinstance(cell, str) else None for cell in cells]
    return pd.Series(values, cells.index, object)
