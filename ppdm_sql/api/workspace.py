"""The owner's workspace: one DuckDB file of data sets, releases and secrets."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ppdm_sql.api import lookup
from ppdm_sql.api.data import as_frame
from ppdm_sql.api.dataset import Dataset
from ppdm_sql.api.loading import Reading
from ppdm_sql.api.opened import OpenWorkspace
from ppdm_sql.api.options import gather
from ppdm_sql.api.querying import run_query
from ppdm_sql.api.release import Release
from ppdm_sql.api.summary import Summary
from ppdm_sql.api.verifying import verify
from ppdm_sql.engine import Table
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options.commands import LOAD
from ppdm_sql.store import datasets, releases

if TYPE_CHECKING:
    from pandas import DataFrame


class Workspace(OpenWorkspace):
    """Opens `path`, else `$PPDM_DB`, else `./ppdm.duckdb`. `":memory:"` keeps nothing."""

    def load(self, source: Any, name: str | None = None, **options: Any) -> Dataset:
        """Bring in a file, a frame, a list of baskets or a database table."""
        self.require_writable()
        reading = Reading.of(self.open_source(source), gather(options, LOAD))
        mark = datasets.fingerprint(reading.raw, reading.prepared)
        if not name:
            name = reading.source.name(reading.loading) or f"data-{mark[:8]}"
            # A released file often bears its release's name.
            name += "-file" if releases.records(self.engine, name) else ""
        if releases.records(self.engine, name):
            raise InputError(f"{name} is the name of a release. Load the data with another --name.")
        self.before_changing(name)
        record = datasets.reuse(self.engine, name, mark, str(reading.source))
        content = None if record and not record.remote else reading.keyed()
        if content and not record:
            record = datasets.save(self.engine, name, content, str(reading.source), reading.options)
        assert record
        if content and not record.remote:
            content = datasets.read(self.engine, record, content.star)
        loaded = Dataset(self, record, reading.source, content)
        loaded.loaded_with = reading.options
        return loaded

    def data(self, data: Any, **options: Any) -> Dataset | Release:
        """The data set or release of that name, or else the source, loaded."""
        given = gather(options, LOAD)
        if (found := self.find(data)) is None:
            return self.load(data, **given)
        found.require_loaded_with(given)
        if isinstance(found, Dataset) and not found.is_at_hand:
            return self.load(found.record.source, found.name, **found.record.options)
        return found

    def find(self, data: Any) -> Dataset | Release | None:
        """What `data` names in this workspace, or None if it is a source."""
        return lookup.find(self, data)

    def __getitem__(self, name: str) -> Dataset | Release:
        return lookup.named(self, name)

    def show(self, name: str) -> dict[str, Any]:
        """The summary of a data set or a release."""
        return self[name].summary

    def get_release(self, name: str) -> Release:
        if isinstance(found := self[name], Dataset):
            raise InputError(f"{name} is a data set, not a release. ppdm list shows the releases.")
        return found

    def export(self, name: str, out: Any = None, **options: Any) -> None:
        self.get_release(name).export(out, **options)

    def restore(self, name: str, out: Any = None, **options: Any) -> "DataFrame | None":
        return self.get_release(name).restore(out, **options)

    def verify(
        self,
        *data: Any,
        against: Any = None,
        risky_rows: str | Path | None = None,
        force: bool = False,
        **options: Any,
    ) -> Summary:
        """Check any data, whoever made it. The summary's `passed` is the verdict."""
        return verify(self, data, against, options, risky_rows, force)

    def loss_from_dropping(self, name: str) -> str | None:
        """What would be lost for good with a release that was exported."""
        found = self[name]
        if isinstance(found, Dataset) or not (sent := releases.exports(self.engine, found.record)):
            return None
        keyed = any(export["key"] and Path(export["key"]).is_file() for export in sent)
        return (
            f"{name} was exported to {sent[-1]['destination']}. Once it is dropped, later releases "
            "are planned without it and may undo its hiding."
            + ("" if keyed else " No key of it is known, so nothing else can restore it.")
        )

    def drop(self, name: str, *, force: bool = False) -> None:
        """Forget a release, or every version of a data set that has no releases."""
        self.require_writable()
        if not force and (loss := self.loss_from_dropping(name)):
            raise InputError(f"{loss} To drop it all the same, add --force.")
        if not isinstance(found := self[name], Dataset):
            return releases.drop(self.engine, found.record)
        ids = {record.id for record in datasets.versions(self.engine, name)}
        if names := [r.name for r in releases.records(self.engine) if r.dataset in ids]:
            raise InputError(f"{name} has releases. Drop them first: {', '.join(names)}.")
        return datasets.drop(self.engine, datasets.versions(self.engine, name))

    def sql(self, query: str, *, write: bool = False) -> "DataFrame":
        """Query the workspace. Only with `write` may the query change anything."""
        if write:
            self.require_writable()
        return as_frame(run_query(self.engine, query, write))

    def source_files(self) -> list[Path]:
        """The files that its data sets were loaded from."""
        loaded = [Dataset(self, record) for record in datasets.versions(self.engine, None)]
        return [file for one in loaded for file in (Path(one.record.source), *one.inputs()) if file]

    def overview(self) -> Table:
        return self.engine.view("store/releases:overview")

    def list(self) -> "DataFrame":
        """Every data set and release."""
        return as_frame(self.overview())
