"""A DuckDB instance: within its limits, off the network, and with nothing readable by others."""

import os
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.engine import LocalEngine, Sql
from ppdm_sql.engine.base import Row
from ppdm_sql.formats.destination import private_folder
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.resources import COMMAND_RESOURCES, Resources


def settings(resources: Resources | None = None) -> dict[str, Any]:
    """The configuration of any DuckDB that ppdm starts."""
    limits = (COMMAND_RESOURCES.get() or Resources()).given() | (resources or Resources()).given()
    limits.pop("size_factor", None)
    return {"autoinstall_known_extensions": False, "autoload_known_extensions": False, **limits}


def explained(fault: BaseException) -> InputError:
    """A failure of the machine, or of DuckDB, as a message."""
    reason = str(fault).partition("\n")[0]
    if isinstance(fault, MemoryError | duckdb.OutOfMemoryException):
        return InputError(
            f"Out of memory. {reason}\nRaise --memory-limit if the machine has more, and lower it "
            "if not. Fewer --threads and higher thresholds need less."
        )
    if isinstance(fault, duckdb.OperationalError | duckdb.FatalException):
        return InputError(
            f"{reason}\nCheck the free space on the disk. If the workspace is damaged, use a copy "
            "of it: exported files can still be restored with their keys."
        )
    return InputError(f"DuckDB failed: {reason}\n--show-sql shows at which step.")


class Instance:
    """Lives until its last engine is closed. Work that outgrows memory goes to its own folder."""

    def __init__(self, resources: Resources | None, spill_in: Path | None = None) -> None:
        self.log: Path | None = None
        """The write-ahead log of the file that is open for writing."""
        self.engines = 0
        self._held = ExitStack()
        self.close = weakref.finalize(self, self._held.close)
        spill = self._held.enter_context(private_folder(spill_in or Path(tempfile.gettempdir())))
        self.settings = settings(resources)
        config = self.settings | {
            "temp_directory": str(spill),
            # It groups bitmaps before they are joined, although their keys are distinct already.
            "disabled_optimizers": "partial_aggregate_pushdown",
        }
        self.connection = self._held.enter_context(duckdb.connect(config=config))

    def writes_to(self, path: Path) -> None:
        self.log = path.with_name(f"{path.name}.wal")
        self._held.callback(_remove_if_empty, self.log)
        self.prepare_log()

    def prepare_log(self) -> None:
        """DuckDB deletes the log at each checkpoint, and would make the next readable by all."""
        if self.log:
            os.close(os.open(self.log, os.O_CREAT | os.O_WRONLY, 0o600))


class InstanceEngine(LocalEngine):
    def __init__(self, instance: Instance) -> None:
        super().__init__(instance.connection.cursor())
        self._instance: Instance | None = instance
        instance.engines += 1

    def execute(self, statement: Sql) -> duckdb.DuckDBPyConnection:
        if self._instance and statement.step.startswith("store/"):
            self._instance.prepare_log()
        with _explaining(duckdb.OutOfMemoryException):
            return super().execute(statement)

    def fetch(self, query: Sql) -> list[Row]:
        with _explaining(duckdb.OutOfMemoryException):
            return super().fetch(query)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with _explaining(duckdb.OperationalError, duckdb.FatalException), super().transaction():
            yield

    def close(self) -> None:
        super().close()
        if instance := self._instance:
            self._instance = None
            instance.engines -= 1
            if not instance.engines:
                instance.close()


@contextmanager
def _explaining(*kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as fault:
        raise explained(fault) from None


def _remove_if_empty(log: Path) -> None:
    with suppress(OSError):
        if not log.stat().st_size:
            log.unlink()
