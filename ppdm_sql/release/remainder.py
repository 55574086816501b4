"""What was loaded and did not leave: the columns and rows that a key holds beside the edits."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.engine import LocalEngine, Sql
from ppdm_sql.formats.destination import private_folder
from ppdm_sql.formats.dimension import added_columns
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.feedback import counted, notice
from ppdm_sql.model.options import flag
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.model.style import without
from ppdm_sql.store import datasets
from ppdm_sql.store.releases import ReleaseRecord

# The load options that keep part of a source out of its data set, and what they keep out.
_FILTERS = {"ignore": "columns", "where": "rows", "sample": "baskets"}


@dataclass(frozen=True)
class Remainder:
    sheet: SourceSchema
    digest: str
    """Both are of all that was loaded."""
    rows: int
    """How many rows stayed behind."""
    filters: dict[str, str]
    remote: bool
    cells: bytes = b""
    """A Parquet file. A slim key has none, nor has the key of a source on a server."""

    @classmethod
    def of(cls, engine: LocalEngine, release: ReleaseRecord, *, slim: bool) -> "Remainder":
        (dataset,) = datasets.versions(engine, None, release.dataset)
        rows = release.summary.get("rows_left_behind", 0)
        sheet, filters = SourceSchema.from_json(dataset.sheet), filters_of(dataset.options)
        bare = cls(sheet, dataset.digest, rows, filters, dataset.remote)
        released = tuple(release.source_sheet["columns"])
        if slim or dataset.remote or (released == sheet.columns and not rows):
            return bare
        content = datasets.read(engine, dataset)
        carried = content.star.counted if rows else content.source.table
        behind = [at for at, name in enumerate(sheet.columns, 1) if name not in released]
        with _parquet_file() as path:
            engine.run(
                "release/remainder:write",
                source=content.source.table,
                carried=carried,
                columns=Sql("".join(f", source.cells[{at}] AS c{at}" for at in behind)),
                path=str(path),
            )
            return replace(bare, cells=path.read_bytes())

    def completed(self, restored: Rows) -> Rows:
        """All that was loaded, from the restored rows and columns of the release."""
        engine = restored.engine.local
        places = {name: at for at, name in enumerate(restored.schema.columns, 1)}
        cells = (
            f"restored.cells[{places[name]}]" if name in places else f"CAST(rest.c{at} AS VARCHAR)"
            for at, name in enumerate(self.sheet.columns, 1)
        )
        with _parquet_file() as path:
            path.write_bytes(self.cells)
            try:
                table = engine.make(
                    "release/remainder:completed",
                    path=str(path),
                    restored=restored.table,
                    cells=Sql(", ".join(cells)),
                    rows=restored.table.count() + self.rows,
                )
            except duckdb.OutOfMemoryException:
                raise
            except duckdb.Error as fault:
                raise ValueError("no Parquet file of what stayed behind") from fault
        return Rows(self.sheet, table)

    def without_cells(self, restored: Rows) -> Rows:
        """If rows are lacking, what --fill-down filled stays so: it is recorded by row number."""
        style = without(restored.schema.style, *["filled_down"] * bool(self.rows))
        return replace(restored, schema=replace(restored.schema, style=style))

    def notice_lacking(self, restored: SourceSchema) -> None:
        """For a key without cells."""
        needless = {*restored.columns, *added_columns(self.sheet)}
        columns = [name for name in self.sheet.columns if name not in needless]
        lacking = [f"{counted(len(columns), 'column')} ({', '.join(columns)})"] * bool(columns)
        lacking += [f"{counted(self.rows, 'row')} without a basket id or an item"] * bool(self.rows)
        if lacking:
            where = (
                "A key holds none of that when the source is on a server."
                if self.remote
                else "This is a slim key. For all of it, restore by name from the workspace."
            )
            notice(f"Not restored, since they stayed behind: {' and '.join(lacking)}. {where}")


def filters_of(options: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: ",".join(value) if isinstance(value, list | tuple) else str(value)
        for name in _FILTERS
        if (value := options.get(name))
    }


def notice_filters(filters: Mapping[str, str]) -> None:
    for name, value in filters.items():
        notice(
            f"The {_FILTERS[name]} that {flag(name)} {value!r} left out were never loaded, so they "
            "are not restored."
        )


@contextmanager
def _parquet_file() -> Iterator[Path]:
    with private_folder(Path(tempfile.gettempdir())) as folder:
        yield folder / "remainder.parquet"
