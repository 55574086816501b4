"""A folder or glob of Parquet or delimited files, read as one source."""

import glob
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats.files import baskets, columns, skipped
from ppdm_sql.formats.files.grid import Grid, held, step, without_blank_rows
from ppdm_sql.formats.files.kinds import extension, file_type
from ppdm_sql.formats.files.text import check_readable
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import LAYOUTS
from ppdm_sql.model.options import Loading
from ppdm_sql.model.style import SkippedRow

_EXTENSIONS = (".parquet", ".pq", ".csv", ".tsv", ".txt", ".dat")
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_BELOW_ALL_ROWS = 2**36


def root(path: Path) -> Path:
    """The folder itself, or the deepest one that a glob names in full."""
    if path.is_dir():
        return path
    return Path(*takewhile(lambda name: glob.escape(name) == name, path.parts))


def _has_parts(path: Path) -> bool:
    return path.is_dir() or (root(path) != path and not path.exists())


def name_of(path: Path) -> str:
    """The name that a data set takes from its file, or from the folder of its parts."""
    return Path((root(path).resolve() if _has_parts(path) else path).name.removesuffix(".gz")).stem


def parts_of(path: Path) -> list[Path]:
    """The data files of a folder or glob, with `part-2` before `part-10`. One file has none."""
    if not _has_parts(path):
        return []
    top = root(path)
    matches = [top] if top == path else top.glob(str(path.relative_to(top)))
    found = {part for one in matches for part in (one.rglob("*") if one.is_dir() else [one])}
    if any("_delta_log" in part.parts for part in found):
        raise InputError(
            f"{path} is a Delta table, whose folder also holds deleted rows. Export it to Parquet."
        )
    # Spark and Hive mark their own files, such as _SUCCESS and checksums, by the first character.
    parts = [
        part
        for part in found
        if not (part.is_dir() or any(_is_marked(name) for name in part.relative_to(top).parts))
    ]
    kinds = sorted({extension(part) or "no extension" for part in parts})
    if len(kinds) != 1 or kinds[0] not in _EXTENSIONS:
        held_there = f"files with {', '.join(kinds)}" if kinds else "no files"
        raise InputError(
            f"{path} has {held_there}. Parts must be all Parquet or all delimited text. Name one "
            f"file, or pick the parts with a pattern in quotes, such as '{top / '*.csv'}'."
        )
    return sorted(parts, key=_natural_order)


def _is_marked(name: str) -> bool:
    return name.startswith((".", "_")) and "=" not in name


def _natural_order(path: Path) -> tuple[list[str], Path]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), name) for name in path.parts], path


def _partition(part: Path, top: Path) -> dict[str, str | None]:
    """The values of Hive's `store=007` folders above a part. They stay text as spelled."""
    pairs = (name.partition("=") for name in part.relative_to(top).parent.parts)
    return {unquote(key): None if v == _NO_VALUE else unquote(v) for key, sign, v in pairs if sign}


def read(engine: LocalEngine, path: Path, parts: Sequence[Path], loading: Loading) -> Grid:
    grids = {}
    for part in parts:
        check_readable(part)
        grid = file_type(part).read(engine, part, loading)
        if any(map(held, grid.head)) or (grid.columns is not None and grid.head):
            grids[part] = _with_columns(grid, _partition(part, root(path)), loading)
    if not grids:
        raise InputError(f"{path} is empty: its parts hold no baskets or rows.")
    first, *others = grids.values()
    if first.columns is None:
        if keys := sorted({key for part in grids for key in _partition(part, root(path))}):
            notice(f"Baskets have no columns, so the partition values of {path} are left behind.")
            first = first.styled(unloaded=keys)
        tables = [first.table, *(_without_header(grid, loading) for grid in others)]
    else:
        tables = [first.table, *(_aligned(grid, first) for grid in others)]
    numbered = [step("formats/files/parts:of_part", t, part=n) for n, t in enumerate(tables)]
    table = step("formats/files/parts:end_to_end", engine.union(numbered)).store()
    types = _usual_types(first, list(grids.values()))
    whole = Grid(str(path), table, first.style, first.columns, types, first.listed)
    whole = replace(whole, cell_names=first.columns or ()) if first.cell_names else whole
    if first.cell_names and (rows := _skipped_rows(grids.values())):
        whole = whole.styled(skipped=rows)
    return whole.styled(extension=extension(parts[0]), files=[str(p.absolute()) for p in parts])


def _skipped_rows(grids: Iterable[Grid]) -> list[SkippedRow]:
    """The parts are restored as one table, with their titles above it and their totals below."""
    rows = [row for grid in grids for row in skipped.style_of(grid, grid.table).get("skipped", [])]
    for row in rows:
        row.pop("text", None)
        row["after"] = -1 if row["after"] < 0 else _BELOW_ALL_ROWS
    return sorted((row for row in rows if held(row["cells"])), key=lambda row: row["after"])


def _with_columns(grid: Grid, partition: Mapping[str, str | None], loading: Loading) -> Grid:
    """A part with its own columns named and then those of its folders, unless it holds baskets."""
    if grid.columns is None:
        layout = LAYOUTS.get(loading.layout or ("long" if loading.basket or loading.item else ""))
        if layout is None or not layout.has_columns:
            return grid
        # --columns also names the partition's columns, which the part itself lacks.
        own = tuple(name for name in loading.columns if fold(name) not in map(fold, partition))
        grid = columns.named(grid, replace(loading, layout=layout.name, columns=own))
        # Beside its partition's values, an empty row would no longer look empty.
        if partition and (loading.basket or not layout.keeps_empty_baskets):
            grid = replace(grid, table=without_blank_rows(grid.table))
    names = grid.columns or ()
    added = {key: value for key, value in partition.items() if fold(key) not in map(fold, names)}
    slots = {"width": Sql(str(len(names))), "values": list(added.values())}
    return replace(
        grid,
        table=step("formats/files/parts:with_partition", grid.table, **slots).store(),
        columns=(*names, *added),
        types=(*grid.types, *["VARCHAR"] * len(added)),
    )


def _without_header(grid: Grid, loading: Loading) -> Table:
    """A later part of baskets. The first part's header stands for all."""
    at = baskets.header_row(grid, loading)
    return grid.table if at is None else grid.after(at + 1)


def _aligned(grid: Grid, first: Grid) -> Table:
    """A part's cells in the order of the first part's columns."""
    wanted, own = ([fold(name) for name in one.columns or ()] for one in (first, grid))
    if set(wanted) != set(own) or grid.listed != first.listed:
        raise InputError(
            f"The parts must have the same columns, but {first.name} has "
            f"{', '.join(first.columns or ())} and {grid.name} has {', '.join(grid.columns or ())}."
        )
    if grid.style.get("arrow") != first.style.get("arrow"):
        raise InputError(
            f"{first.name} and {grid.name} differ in a column's time zone, unit or precision. "
            "Export the parts with one schema."
        )
    positions = [own.index(name) + 1 for name in wanted]
    return step("formats/files/parts:reordered", grid.table, positions=positions)


def _usual_types(first: Grid, grids: Sequence[Grid]) -> tuple[str, ...]:
    """Each column's commonest type. Writers fall back to text where it does not hold every cell."""
    seen: dict[str, Counter[str]] = {fold(name): Counter() for name in first.columns or ()}
    for grid in grids:
        for name, kind in zip(grid.columns or (), grid.types, strict=True):
            seen[fold(name)][kind] += kind != '"NULL"'
    return tuple(kinds.most_common(1)[0][0] for kinds in seen.values())
