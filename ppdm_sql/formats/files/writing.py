"""A file as the destination of rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from ppdm_sql.formats.destination import Staged, publish, staging
from ppdm_sql.formats.files import skipped, spmf
from ppdm_sql.formats.files.kinds import file_type, is_compressed
from ppdm_sql.formats.files.reading import reread
from ppdm_sql.formats.files.text import compress
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.schema import SourceSchema


@dataclass(frozen=True)
class FileDestination:
    path: Path

    def __post_init__(self) -> None:
        file_type(self.path, writing=True)

    def __str__(self) -> str:
        return str(self.path)

    def sorts_items(self, schema: SourceSchema) -> bool:
        """A release in SPMF's format is sorted. A restored file is as it was."""
        writer: object = file_type(self.path, schema, writing=True)
        return writer is spmf and not schema.style.get("restored")

    @contextmanager
    def stage(self, rows: Rows) -> Iterator[Staged]:
        engine = rows.engine.local
        writer = file_type(self.path, rows.schema, writing=True)
        order = spmf.order(rows) if self.sorts_items(rows.schema) else None
        in_file = spmf.in_order(rows, order) if order else rows
        has_skipped = any(row["cells"] for _, row in skipped.to_restore(rows.schema))
        if has_skipped and "skip_first" not in writer.OPTIONS:
            notice(
                f"{self.path} has no place for the rows that loading skipped. Text and .xlsx have."
            )

        def read_back() -> Rows:
            found = replace(reread(engine, staged, rows.schema), ordered=rows.ordered)
            return spmf.as_before(found, order) if order else found

        with staging(self.path) as staged:
            try:
                writer.write(in_file.at_hand(), staged)
                if is_compressed(staged):
                    compress(staged)
            except (OSError, duckdb.IOException) as fault:
                raise InputError(f"Cannot write {self.path}: {fault}") from None
            yield Staged(read_back, lambda: publish(staged, self.path), file=staged)
