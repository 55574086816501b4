"""Taking back the loads and minings of a command that fails later on.

A command cannot be one transaction: a release is committed before its files get their names.
"""

from ppdm_sql.engine import LocalEngine
from ppdm_sql.store import datasets, releases, results
from ppdm_sql.store.tables import append, forget, owned


class Snapshot:
    """The versions and the latest mining that the workspace has under one name."""

    def __init__(self, engine: LocalEngine, name: str) -> None:
        self.engine, self.name = engine, name
        self.versions = {record.id: record for record in datasets.versions(engine, name)}
        self.mined = {t: owned(engine, t, dataset=name).store() for t in results.TABLES}
        self.releases = self._releases()

    def restore(self) -> None:
        """Put them back, unless a release was recorded meanwhile and now depends on them."""
        engine = self.engine
        if self._releases() != self.releases:
            return
        with engine.transaction():
            for record in datasets.versions(engine, self.name):
                if not (was := self.versions.get(record.id)):
                    forget(engine, dataset=record.id)
                    forget(engine, "store.datasets", id=record.id)
                elif (was.version, was.source) != (record.version, record.source):
                    engine.run(
                        "store/datasets:promote", id=was.id, version=was.version, source=was.source
                    )
            for target, rows in self.mined.items():
                now = owned(engine, target, dataset=self.name)
                # A rerun leaves the workspace's file as it is.
                if not engine.view("api/undo:differences", then=rows, now=now).is_empty():
                    forget(engine, target, dataset=self.name)
                    append(engine, target, rows, dataset=self.name)

    def _releases(self) -> set[int]:
        return {record.id for record in releases.records(self.engine)}
