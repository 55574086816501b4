"""Where data comes from and goes to: files, frames, and database servers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppdm_sql.engine import Engine, LocalEngine
from ppdm_sql.formats import files, remote
from ppdm_sql.formats.destination import Destination, check_writable
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery, Loading
from ppdm_sql.model.sheet import Sheet
from ppdm_sql.release.delivery import Outputs

FRAME = "(frame)"


@dataclass(frozen=True)
class Source:
    """A place that rows are read from, with the engine that works on them."""

    given: Any
    engine: Engine

    @classmethod
    def open(cls, local: LocalEngine, given: Any) -> "Source":
        return cls(given, remote.connect(local, given) if remote.is_remote(given) else local)

    @property
    def is_remote(self) -> bool:
        return self.engine is not self.engine.local

    @property
    def path(self) -> Path | None:
        is_path = isinstance(self.given, str | Path) and not self.is_remote
        return Path(self.given).expanduser() if is_path and self.given != FRAME else None

    def __str__(self) -> str:
        """What the workspace records. It holds no password."""
        if self.is_remote:
            return remote.redact(self.given)
        return str(self.path.absolute()) if self.path else FRAME

    def name(self, loading: Loading) -> str | None:
        """The name that a data set from here takes unless it is given one."""
        if loading.table:
            return Path(loading.table).name.removesuffix(".parquet")
        if self.path:
            return Path(self.path.name.removesuffix(".gz")).stem
        return None

    def read(self, loading: Loading) -> Rows:
        if self.is_remote:
            return remote.read(self.engine, loading)
        return files.read(self.engine.local, self.path or self.given, loading)

    def reread(self, sheet: Sheet, table: str | None, extract: bool = False) -> Rows:
        """Rows that a release wrote here."""
        if not self.is_remote:
            return files.reread(self.engine.local, self.path or self.given, sheet, extract)
        if not table:
            raise InputError("Name the released table with --table.")
        return remote.reread(self.engine, table, sheet, extract)

    def outputs(
        self,
        delivery: Delivery,
        table: str | None,
        inputs: Iterable[Path | None],
        passphrase: str | Callable[[], str] | None = None,
    ) -> Outputs:
        """Refuses, before any work, what could not be written. `inputs` are never overwritten."""
        precious = [self.path, *inputs]
        if delivery.key:
            check_writable(delivery.key, delivery.force, delivery.out, *precious)
        elif passphrase:
            raise InputError("A passphrase encrypts the key. Add --key to say where that goes.")
        destination = self._destination(delivery, table, precious)
        return Outputs(
            destination, delivery.key, passphrase() if callable(passphrase) else passphrase
        )

    def close(self) -> None:
        if self.is_remote:
            self.engine.close()

    def _destination(
        self, delivery: Delivery, table: str | None, precious: list[Path | None]
    ) -> Destination | None:
        if delivery.out:
            check_writable(delivery.out, delivery.force, *precious)
        if self.is_remote and (found := remote.destination(self.engine, delivery, table)):
            return found
        if delivery.into:
            raise InputError("--into writes a table beside a source table. For a file, use --out.")
        return files.FileDestination(delivery.out) if delivery.out else None
