"""Printing rows as a table, CSV or JSON, to standard output or a file."""

import sys
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from ppdm_sql.cli.app import Call
from ppdm_sql.cli.console import printable, stop_progress
from ppdm_sql.formats.destination import check_writable, claiming, text_file
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.patterns import quote

if TYPE_CHECKING:
    from ppdm_sql.api.workspace import Workspace
    from ppdm_sql.engine import Table

_FORMATS = ("table", "csv", "json")
_BATCH = 50_000

Format = Annotated[
    str | None,
    typer.Option(
        "--format", metavar="|".join(_FORMATS), help="By default a table, or what --out says."
    ),
]
Out = Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Write the rows here.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")]


@dataclass(frozen=True)
class Printer:
    format: str
    out: Path | None

    @classmethod
    def of(
        cls, call: Call, format: str | None, out: Path | None, force: bool, *inputs: str | Path
    ) -> "Printer":
        """Refuses a bad format or file before any work. No input of the call is overwritten."""
        if out:
            from ppdm_sql.api.options import files_named
            from ppdm_sql.store.database import default_path

            call.resources.enter_context(claiming(out))
            read = [*files_named(call.options), *(Path(name).expanduser() for name in inputs)]
            check_writable(out, force, default_path(), call.db, *read)
        elif force:
            raise InputError("--force has nothing to overwrite. Add --out, or leave it out.")
        by_name = out and {".json": "json", ".txt": "table"}.get(out.suffix.lower(), "csv")
        if (format := (format or by_name or "table").lower()) not in _FORMATS:
            raise InputError(f"--format is one of {', '.join(_FORMATS)}, not {format!r}.")
        return cls(format, out)

    def spare_sources(self, workspace: "Workspace") -> None:
        """No listing replaces or joins the files that a data set was loaded from."""
        if out := self.out:
            held = [f for f in workspace.source_files() if out.exists() or f != out.absolute()]
            check_writable(out, True, *held)

    def print(self, table: "Table", *, private: bool = False) -> None:
        stop_progress()
        target = text_file(self.out, private=private) if self.out else nullcontext(sys.stdout)
        with target as stream:
            {"table": _table, "csv": _csv, "json": _json}[self.format](table, stream)


def _as_text(table: "Table") -> "Table":
    """The rows with their lists of labels written as in a pattern."""
    from ppdm_sql.engine import Sql

    local = table.engine.local
    for name, kind, *_ in local.run("engine/base:no_rows", source=table).description:
        if str(kind) == "VARCHAR[]":
            slots = {"source": table, "listed": Sql.name(name)}
            labels = local.view("cli/rows:distinct_labels", **slots).column()
            plain = all(quote(label) == label for label in labels if label)
            table = local.view("cli/rows:join_labels", plain=plain, **slots)
    return table


def _csv(table: "Table", stream: TextIO) -> None:
    with TemporaryDirectory(prefix="ppdm-") as folder:
        path = Path(folder, "rows.csv")
        table.engine.local.run("cli/rows:copy_csv", source=_as_text(table), path=str(path))
        with path.open(encoding="utf-8", newline="") as written:
            copyfileobj(written, stream)


def _json(table: "Table", stream: TextIO) -> None:
    result = table.engine.local.run("cli/rows:json_rows", source=table)
    separator = "[\n"
    for batch in iter(lambda: result.fetchmany(_BATCH), []):
        stream.write(separator + ",\n".join(text for (text,) in batch))
        separator = ",\n"
    stream.write("[]\n" if separator == "[\n" else "\n]\n")


def _table(table: "Table", stream: TextIO) -> None:
    result = table.engine.local.run("engine/base:everything", source=_as_text(table))
    names, rows = [column[0] for column in result.description], result.fetchall()
    columns = []
    for name, *values in zip(names, *rows, strict=True):
        cells = [printable(name), *map(_cell, values)]
        numeric = values and all(isinstance(value, int | float | None) for value in values)
        width = max(map(len, cells))
        columns.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
    stream.writelines("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    return "" if value is None else printable(str(value))
