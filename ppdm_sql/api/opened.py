"""A workspace's file while it is open: all that its data sets and releases need of it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import duckdb

from ppdm_sql.api.sources import Source, open_source
from ppdm_sql.api.undo import Snapshot
from ppdm_sql.model.errors import InputError, PpdmError
from ppdm_sql.model.resources import Resources, seconds_to_wait
from ppdm_sql.store.database import default_path, open_workspace


class OpenWorkspace:
    def __init__(
        self,
        path: str | Path | None = None,
        *,
        read_only: bool = False,
        memory_limit: str | None = None,
        threads: int | None = None,
        wait: float | str | None = None,
    ) -> None:
        given = Path(path or default_path())
        self.path = None if str(given) == ":memory:" else given.expanduser()
        resources = Resources.parse({"memory_limit": memory_limit, "threads": threads})
        self.records_changes = not read_only
        self.engine = open_workspace(
            self.path, read_only=read_only, resources=resources, wait=seconds_to_wait(wait)
        )
        self._snapshots: dict[str, Snapshot] | None = None
        self._open = ExitStack()
        self._open.callback(self.engine.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open.close()

    def open_source(self, given: Any) -> Source:
        source = open_source(self.engine, given)
        self._open.callback(source.close)
        return source

    def require_writable(self) -> None:
        if not self.records_changes:
            raise InputError("The workspace is open read-only.")

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block fails in any way, its loads and minings are undone."""
        if self._snapshots is not None:
            yield
            return
        self._snapshots = {}
        try:
            yield
        except BaseException:
            # With the disk full this fails too, and the first failure is the one to tell.
            with suppress(PpdmError, duckdb.Error, OSError):
                self.undo()
            raise
        finally:
            self._snapshots = None

    def before_changing(self, name: str) -> None:
        """Call it before a name's versions or mining are replaced."""
        if self._snapshots is not None and name not in self._snapshots:
            self._snapshots[name] = Snapshot(self.engine, name)

    def undo(self) -> None:
        """Take back the loads and minings of the present `all_or_nothing` block."""
        while self._snapshots:
            self._snapshots.popitem()[1].restore()
