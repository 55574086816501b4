"""Reading a source for the first time, and reading back what was written for a known schema."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.files import (
    baskets,
    columns,
    fill_down,
    frames,
    header,
    layout,
    parts,
    typed,
    wrapped,
)
from ppdm_sql.formats.files.grid import Grid, held, numbered
from ppdm_sql.formats.files.kinds import extension, file_type
from ppdm_sql.formats.files.text import check_readable
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Loading
from ppdm_sql.model.options.group import flag
from ppdm_sql.model.schema import SourceSchema

_TABLE = "The table"
_ONLY_FOR = {
    "separator": "delimited text",
    "encoding": "text files",
    "sheet": "workbooks",
    "header": "delimited text and workbooks",
    "skip_first": "delimited text and workbooks",
    "skip_last": "delimited text and workbooks",
}


def foreign_options(source: Any) -> set[str]:
    """The loading options that this file, frame or table has no use for."""
    if not isinstance(source, str | Path):
        return set(_ONLY_FOR)
    first, *_ = parts.parts_of(Path(source)) or [Path(source)]
    return set(_ONLY_FOR) - set(file_type(first).OPTIONS)


def refuse_options(name: str, loading: Loading, foreign: Collection[str]) -> None:
    """--header and a skip of 0 rows are true of any source that names its own columns."""
    for option, value in loading.given().items():
        if option in foreign and (value is False if option == "header" else value):
            spelled = "--no-header" if option == "header" else flag(option)
            advice = "Use --where instead" if option.startswith("skip") else "Leave it out"
            raise InputError(f"{spelled} is for {_ONLY_FOR[option]}, not for {name}. {advice}.")


def _grid(engine: LocalEngine, source: Any, loading: Loading) -> Grid:
    if isinstance(source, str | Path):
        if found := parts.parts_of(path := Path(source)):
            return parts.read(engine, path, found, loading)
        check_readable(path)
        return file_type(path).read(engine, path, loading).styled(extension=extension(path))
    if frames.is_frame(source):
        return frames.read(engine, source, loading)
    return frames.from_lists(engine, source)


def read(engine: LocalEngine, source: Any, loading: Loading) -> Rows:
    """The rows of a file, a frame or a list of baskets."""
    grid = _grid(engine, source, loading)
    refuse_options(grid.name, loading, foreign_options(source))
    used = grid.style.get("encoding")
    if loading.encoding and used and used.removesuffix("-sig") not in loading.encoding:
        notice(f"The byte order mark of {grid.name} says {used}, which overrules --encoding.")
    return layout.settle(grid, loading)


def from_table(engine: LocalEngine, table: Table, loading: Loading) -> Rows:
    """The rows of a query with named, typed columns."""
    refuse_options("a table", loading, _ONLY_FOR)
    return layout.settle(typed.to_grid(_TABLE, "table", engine.take(table), loading), loading)


def read_table(engine: LocalEngine, source: Any, header: bool | None = None) -> Table:
    """A file or frame as named columns. Without a header they are column1, column2 and so on."""
    loading = Loading(layout="table", header=header, skip_first=0, skip_last=0, include_hidden=True)
    grid = _grid(engine, source, loading)
    if grid.listed is not None:
        raise InputError(f"{grid.name} holds baskets, where a table with columns is needed.")
    return typed.to_table(layout.settle(grid, loading, lookup=True))


def reread(engine: LocalEngine, source: Any, schema: SourceSchema, extract: bool = False) -> Rows:
    """The cells of a file, frame or table that was written for `schema`. Nothing is guessed.

    An extract may have more columns, which then follow the schema's own.
    """
    if isinstance(source, str | Path):
        check_readable(path := Path(source))
        grid = file_type(path, schema).reread(engine, path, schema)
    elif isinstance(source, Table):
        grid = typed.regrid(_TABLE, engine.take(source), schema)
    elif frames.is_frame(source):
        grid = frames.reread(engine, source, schema)
    else:
        grid = frames.from_lists(engine, source)
    if not schema.layout.has_columns:
        return Rows(schema, _baskets_again(baskets.unpadded(grid, schema.style.get("pad"))))
    if grid.listed is not None:
        raise InputError(f"{grid.name} holds baskets, but the release has columns.")
    return _columns_again(grid, schema, extract)


def restored(rows: Rows) -> Rows:
    """An original's rows, ready to be written with what loading had skipped or filled in."""
    schema = replace(rows.schema, style=rows.schema.style | {"restored": True})
    return fill_down.undo(replace(rows, schema=schema))


def _baskets_again(grid: Grid) -> Table:
    if grid.listed is not None:
        unused = list(range(1, len(grid.columns or ()) + 1))
    else:
        unused = [1] if grid.style.get("counted") else []
        grid = grid.below_header() if grid.style.get("header") else grid
        if "wrapped" in grid.style:
            grid = replace(grid, table=wrapped.split(grid.table, grid.style["wrapped"]))
    return baskets.items_of(grid.name, grid.table, unused)


def _columns_again(grid: Grid, schema: SourceSchema, extract: bool) -> Rows:
    names, headed = list(grid.columns or ()), schema.style.get("header", True)
    if grid.columns is None:
        grid = replace(grid, table=grid.table.store())
        if headed and grid.head:
            names, grid = list(grid.head[0]), grid.below_header()
        elif not headed:
            more = header.usual_width(grid.head) - len(schema.columns)
            names = [*schema.columns, *[""] * more * extract]
        if grid.style.get("trailing") and len(names) > len(schema.columns) and not names[-1]:
            names.pop()
        if names:
            columns.check_widths(grid, len(names))
    elif not names and grid.table.is_empty():
        names = list(schema.columns)
    elif not headed and set(map(fold, names)).isdisjoint(map(fold, schema.columns)):
        names[: len(schema.columns)] = schema.columns[: len(names)]
    unnamed = iter(
        name
        for name, spelled in schema.style.get("spelled", {}).items()
        if not held([spelled]) and name in schema.columns
    )
    names = list(columns.checked_names(grid.name, [n.strip() or next(unnamed, "") for n in names]))
    places = {fold(name): at for at, name in enumerate(names, 1)}
    if lacking := [name for name in schema.columns if fold(name) not in places]:
        raise InputError(
            f"{grid.name} lacks the release's column {lacking[0]!r}. "
            "Check that this is the released file, with its header."
        )
    own = [places.pop(fold(name)) for name in schema.columns]
    extra = tuple(names[at - 1] for at in places.values())
    if extra and not extract:
        raise InputError(
            f"{grid.name} has a column {extra[0]!r} that the release did not have. "
            "To restore a file that was worked on, add --partial."
        )
    kinds = tuple(grid.types[at - 1] if grid.types else "VARCHAR" for at in places.values())
    schema = replace(schema, columns=schema.columns + extra, types=schema.types + kinds)
    positions = [*own, *places.values()]
    if grid.columns is not None and positions == list(range(1, len(grid.columns) + 1)):
        return Rows(schema, grid.table)
    return Rows(schema, numbered(columns.picked(grid.table, positions, len(names), schema.layout)))
