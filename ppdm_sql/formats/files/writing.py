"""A file as the destination of rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from ppdm_sql.formats.destination import Staged, publish, staging
from ppdm_sql.formats.files.kinds import file_type, is_compressed
from ppdm_sql.formats.files.reading import reread
from ppdm_sql.formats.files.text import compress
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError


@dataclass(frozen=True)
class FileDestination:
    path: Path

    def __post_init__(self) -> None:
        file_type(self.path, writing=True)

    def __str__(self) -> str:
        return str(self.path)

    @contextmanager
    def stage(self, rows: Rows) -> Iterator[Staged]:
        engine = rows.engine.local
        with staging(self.path) as staged:
            try:
                writer = file_type(self.path, rows.schema, writing=True)
                writer.write(rows.at_hand(), staged)
                if is_compressed(staged):
                    compress(staged)
            except (OSError, duckdb.IOException) as fault:
                raise InputError(f"Cannot write {self.path}: {fault}") from None
            yield Staged(
                read_back=lambda: replace(
                    reread(engine, staged, rows.schema), ordered=rows.ordered
                ),
                publish=lambda: publish(staged, self.path),
            )
