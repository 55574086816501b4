"""SPSS and Stata files, through pyreadstat. A cell holds a code, and the style its label."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, time
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.files.columns import checked_names
from ppdm_sql.formats.files.grid import Grid, put_rows, step
from ppdm_sql.formats.files.kinds import extension
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import Style, Variable

try:
    import pyreadstat
except ImportError:
    raise InputError("SPSS and Stata files need an extra: pip install 'ppdm-sql[stats]'") from None

OPTIONS = ("encoding",)

_MOMENTS: dict[str, type[date | time]] = {"TIMESTAMP": datetime, "DATE": date, "TIME": time}
_EXTENDED_MISSING = re.compile(r"\.[a-z]")
_MOST_MISSING_CODES = 3

Cells = Sequence[str | None]


def _is_stata(path: Path) -> bool:
    return extension(path) == ".dta"


def _program(path: Path) -> str:
    return "stata" if _is_stata(path) else "spss"


@contextmanager
def _explaining(failure: str) -> Iterator[None]:
    try:
        yield
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as fault:
        raise InputError(f"{failure} ({str(fault).strip()})") from None


def _parsed(path: Path, encoding: str | None) -> tuple[dict[str, list[Any]], Any]:
    """Each variable's values, with None for a system-missing one, and the file's dictionary."""
    reader = pyreadstat.read_dta if _is_stata(path) else pyreadstat.read_sav
    kind = "Stata" if _is_stata(path) else "SPSS"
    with _explaining(f"{path} is not a whole {kind} file, or needs another --encoding."):
        found, meta = reader(path, user_missing=True, encoding=encoding, output_format="dict")
    data: Any = found
    return {name: [v if v == v else None for v in values] for name, values in data.items()}, meta


def _spelled(value: Any, kind: str) -> str | None:
    """A value as DuckDB spells it in this type. Both programs hold every number as a double."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, date | time):
        return re.sub(r"(\.\d*?)0+$", r"\1", str(value))
    if decimal := re.fullmatch(r"DECIMAL\(\d+,(\d+)\)", kind):
        return f"{value:.{decimal[1]}f}"
    is_whole = kind not in ("DOUBLE", "FLOAT") and value % 1 == 0 and abs(value) <= 2**53
    return str(int(value)) if is_whole else repr(float(value))


def _cells(values: Sequence[Any], kind: str, is_text: bool) -> Cells:
    """In a Stata variable of numbers, pyreadstat gives the missing value `.a` as `a`."""
    spell = cache(partial(_spelled, kind=kind))
    return [f".{v}" if isinstance(v, str) and not is_text else spell(v) for v in values]


def _type_of(values: Sequence[Any]) -> str:
    present = set(values) - {None}
    if any(isinstance(value, str) for value in present):
        return "VARCHAR"
    for kind, moment in _MOMENTS.items():
        if any(isinstance(value, moment) for value in present):
            return kind
    return "BIGINT" if all(v % 1 == 0 and abs(v) <= 2**53 for v in present) else "DOUBLE"


def _is_text(meta: Any, name: str) -> bool:
    return bool(meta.readstat_variable_types[name] == "string")


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    data, meta = _parsed(path, loading.encoding)
    names, types = checked_names(str(path), list(data)), tuple(map(_type_of, data.values()))
    columns, variables = [], {}
    for (name, values), kind in zip(data.items(), types, strict=True):
        columns.append(_cells(values, kind, _is_text(meta, name)))
        variables[name] = _variable(meta, name, kind, columns[-1], values)
    style: Style = {
        "type": _program(path),
        "variables": variables,
        "notes": [meta.file_label or "", *meta.notes],
    }
    return Grid(str(path), put_rows(engine, zip(*columns, strict=True)), style, names, types)


def _variable(meta: Any, name: str, kind: str, cells: Cells, values: Sequence[Any]) -> Variable:
    """What the dictionary says of a variable, with each value spelled as its cells are."""
    is_text, ranges = _is_text(meta, name), meta.missing_ranges.get(name, [])
    labels, counts = meta.variable_value_labels.get(name, {}), Counter(cells)
    seen = dict(zip(cells, values, strict=True))
    by_cell = dict(zip(map(str, _cells(list(labels), kind, is_text)), labels.values(), strict=True))
    missing = [
        cell
        for cell, value in seen.items()
        if cell
        and isinstance(value, str | int | float)
        and (
            any(bounds["lo"] <= value <= bounds["hi"] for bounds in ranges)
            or (isinstance(value, str) and not is_text)
        )
    ]
    return {
        "label": meta.column_names_to_labels.get(name),
        "is_text": is_text,
        "format": meta.original_variable_types[name],
        "measure": meta.variable_measure.get(name, "unknown"),
        "value_labels": by_cell,
        "counts": {cell: counts[cell] for cell in by_cell if kind != "VARCHAR"},
        "all_labelled": all(cell in by_cell for cell in seen if cell and cell not in missing),
        "missing_ranges": [[bounds["lo"], bounds["hi"]] for bounds in ranges],
        "missing": missing,
    }


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    data, meta = _parsed(path, None)
    was = dict(zip(schema.columns, schema.types, strict=True))
    types = tuple(was.get(name) or _type_of(values) for name, values in data.items())
    columns = [
        _cells(values, kind, _is_text(meta, name))
        for (name, values), kind in zip(data.items(), types, strict=True)
    ]
    return Grid(str(path), put_rows(engine, zip(*columns, strict=True)), {}, tuple(data), types)


def _values(cells: Cells, kind: str, is_stata: bool) -> dict[str, Any] | None:
    """Each cell's number or moment, if every one of them reads back as its cell."""
    moment = _MOMENTS.get(kind)
    parse: Callable[[str], Any] = moment.fromisoformat if moment else float
    values = {}
    with suppress(ValueError):
        for cell in filter(None, set(cells)):
            if is_stata and _EXTENDED_MISSING.fullmatch(cell):
                values[cell] = cell[1]
            elif _spelled(value := parse(cell), kind) != cell or cell.endswith(("inf", "nan")):
                return None
            else:
                values[cell] = value
        return values
    return None


def _value_labels(variable: Variable, cells: Cells, kind: str, restored: bool) -> dict[str, str]:
    """A release labels only the values that it holds, so that no label names a hidden one."""
    labels, present = variable["value_labels"], Counter(filter(None, cells))
    if restored:
        return labels
    # Among codes that all have a label, a dummy item would be the one without.
    unlabelled = present.keys() - {*labels, *variable["missing"]}
    if variable["all_labelled"] and any(cell.isalnum() for cell in unlabelled):
        return {}
    # A hierarchy may number its groups as the values were numbered. Then some code has gained rows.
    if kind == "VARCHAR" and any(present[cell] > n for cell, n in variable["counts"].items()):
        return {}
    return {cell: label for cell, label in labels.items() if cell in present}


def _described(
    variable: Variable, cells: Cells, kind: str, is_text: bool, schema: SourceSchema, path: Path
) -> dict[str, Any]:
    """A variable's part of each of pyreadstat's arguments. Generalising may have made it text."""
    is_stata, is_as_it_was = _is_stata(path), is_text == variable["is_text"]
    labels: dict[Any, str] = _value_labels(
        variable, cells, kind, bool(schema.style.get("restored"))
    )
    if not is_text:
        codes = _values(list(labels), kind, is_stata) or {}
        labels = {code: labels[cell] for cell, code in codes.items() if kind not in _MOMENTS}
    if is_stata:
        # Stata labels only whole numbers and its missing values.
        labels = {
            code if isinstance(code, str) else int(code): label
            for code, label in labels.items()
            if not is_text and (isinstance(code, str) or code.is_integer())
        }
    found: dict[str, Any] = {"column_labels": variable["label"], "variable_value_labels": labels}
    if is_as_it_was and not is_text and schema.style.get("type") == _program(path):
        found["variable_format"] = variable["format"]
    if not is_stata:
        ranges = [lo if lo == hi else {"lo": lo, "hi": hi} for lo, hi in variable["missing_ranges"]]
        if not (is_as_it_was and ranges):
            ranges = [code for code in variable["missing"] if is_text and code in cells]
        found["missing_ranges"] = ranges[:_MOST_MISSING_CODES]
        found["variable_measure"] = variable["measure"] if is_as_it_was else "nominal"
    return found


def write(rows: Rows, path: Path) -> None:
    schema, is_stata = rows.schema, _is_stata(path)
    if not schema.layout.has_columns:
        raise InputError(f"{extension(path)} holds columns, and baskets have none. Write .csv.")
    table = step("formats/files/grid:head", rows.table, most=2**62).column()
    columns, options = {}, defaultdict[str, Any](dict)
    for at, (name, kind) in enumerate(zip(schema.columns, schema.types, strict=True)):
        cells, variable = [row[at] for row in table], schema.style.get("variables", {}).get(name)
        values = None if variable and variable["is_text"] else _values(cells, kind, is_stata)
        if values is None:
            if not is_stata and any(cell and cell.endswith(" ") for cell in cells):
                raise InputError(f"SPSS would drop the spaces that end a value of {name!r}.")
            columns[name] = pd.Series([cell or "" for cell in cells], dtype=object)
        else:
            dtype = object if values else float
            columns[name] = pd.Series([values.get(cell or "") for cell in cells], dtype=dtype)
            if letters := sorted(v for v in values.values() if isinstance(v, str)):
                options["missing_user_values"][name] = letters
        if variable:
            described = _described(variable, cells, kind, values is None, schema, path)
            for option, part in described.items():
                options[option] |= {name: part} if part else {}
    label, *notes = schema.style.get("notes", [""]) if schema.style.get("restored") else [""]
    with _explaining(f"These rows do not fit a {extension(path)} file. Write .csv or .parquet."):
        if is_stata:
            pyreadstat.write_dta(pd.DataFrame(columns), path, label, version=14, **options)
        else:
            pyreadstat.write_sav(pd.DataFrame(columns), path, label, note=notes or None, **options)
    _without_timestamp(path)


def _without_timestamp(path: Path) -> None:
    """A fixed date in the header, so that the same rows give the same bytes."""
    with path.open("r+b") as file:
        if _is_stata(path):
            file.seek(file.read(1024).rindex(b"</timestamp>") - 17)
            file.write(b"01 Jan 2000 00:00")
        else:
            file.seek(92)
            file.write(b"01 Jan 0000:00:00")
