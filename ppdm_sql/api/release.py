"""A verified release."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ppdm_sql.api.data import Data
from ppdm_sql.api.options import Passphrase, gather, passphrase_for
from ppdm_sql.api.restoring import hand_back, place_of_original
from ppdm_sql.api.summary import Summary
from ppdm_sql.api.version import Version
from ppdm_sql.formats import files, remote
from ppdm_sql.formats.destination import Outputs, check_writable, claiming, text_file
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery
from ppdm_sql.model.options.commands import EXPORT, RESTORE_BY_NAME
from ppdm_sql.model.options.kinds import FILE
from ppdm_sql.release import delivery, recording, restore
from ppdm_sql.store import releases
from ppdm_sql.store.datasets import Content
from ppdm_sql.store.releases import ReleaseRecord
from ppdm_sql.store.star import Star, build_star

if TYPE_CHECKING:
    from pandas import DataFrame


class Release(Data):
    """The fields of `summary` are also attributes: `release.lost_rules`."""

    def __init__(self, dataset: Version, summary: Summary, record: ReleaseRecord | None) -> None:
        self.dataset, self.workspace, self.summary = dataset, dataset.workspace, summary
        self.name, self._record = summary["name"], record

    @classmethod
    def recorded(
        cls, dataset: Version, record: ReleaseRecord, outputs: Outputs | None = None
    ) -> "Release":
        written = {"out": outputs.destination, "key": outputs.key} if outputs else {}
        named = {name: str(place) for name, place in written.items() if place}
        return cls(dataset, Summary(record.summary, name=record.name, **named), record)

    @classmethod
    def rehearsed(cls, dataset: Version, summary: dict[str, Any], rows: Rows) -> "Release":
        release = cls(dataset, Summary(summary), None)
        vars(release)["rows"] = rows
        return release

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("summary", ()):
            raise AttributeError(name)
        return self.summary[name]

    def __str__(self) -> str:
        return str(self.summary)

    def __repr__(self) -> str:
        return f"<Release {self.name or '(dry run)'} of {self.dataset.name}>"

    def _repr_html_(self) -> str:
        return self.summary._repr_html_()

    @property
    def record(self) -> ReleaseRecord:
        if self._record is None:
            raise InputError("A dry run records no release. Run it again without dry_run.")
        return self._record

    @cached_property
    def rows(self) -> Rows:
        """The edited rows, before any cipher or shuffle."""
        return recording.edited_rows(self.record, self._content())

    @cached_property
    def star(self) -> Star:
        return build_star(self.rows, self._content().star.vocabulary)

    def require_loaded_with(self, given: Mapping[str, Any]) -> None:
        self.dataset.require_loaded_with(given)

    def explore(self, target: str, test: Any = None) -> dict[str, Any]:
        return self.dataset.explore_beside(self.rows, target, test)

    def export(self, out: Any = None, *, passphrase: Passphrase = None, **options: Any) -> None:
        """Write the release to `out` or `into`, its `key`, or both."""
        wanted = Delivery.parse(gather({"out": out, **options}, EXPORT))
        if not (wanted.out or wanted.into or wanted.key):
            raise InputError("Say what to write: --out FILE, --into TABLE or --key FILE.")
        self.workspace.require_writable()
        rows = self.rows if wanted.out or wanted.into else None
        passphrase = passphrase_for(options, passphrase)
        with claiming(wanted.out, wanted.key):
            outputs = self.dataset.outputs(wanted, options, passphrase, self.record.policy)
            delivery.export(self.workspace.engine, self.record, rows, outputs)

    def release(self, **options: Any) -> "Release":
        raise InputError(
            f"{self.name} is a release. Release its data set, {self.dataset.name}, again: what was "
            "exported before stays hidden."
        )

    def to_frame(self) -> "DataFrame":
        """The rows that `export` writes. They count as sent from now on."""
        return files.to_frame(self._handed_out())

    def to_arrow(self) -> Any:
        """As `to_frame`, but an Arrow table."""
        return files.to_arrow(self._handed_out())

    def to_polars(self) -> Any:
        """As `to_frame`, but a Polars frame."""
        return files.to_polars(self._handed_out())

    def restore(self, out: Any = None, **options: Any) -> "DataFrame | None":
        """The original, from the workspace: written to `out` or `into`, or else returned."""
        wanted = place_of_original(gather({"out": out, **options}, RESTORE_BY_NAME))
        with claiming(wanted.out):
            destination = self.dataset.outputs(wanted, options).destination
            rows = restore.from_workspace(self.dataset.record, self._content())
            return hand_back(rows, destination)

    def report(self, out: Any, *, public: bool = False, force: bool = False) -> None:
        """Write the owner's confidential page or, if `public`, a note for the recipient."""
        from ppdm_sql.evaluate.report import evidence, public_page, release_page

        path, record, dataset = FILE.parse(out), self.record, self.dataset
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"A report is a web page: call it {path.stem}.html, not {path.name}.")
        with claiming(path):
            check_writable(path, force, Path(dataset.record.source), *dataset.inputs())
            if public:
                page = public_page(record)
            else:
                original = dataset.star if dataset.is_at_hand else None
                engine = self.workspace.engine
                gathered = evidence.gather(engine, record, original, lambda: self.star)
                exports = releases.exports(engine, record)
                page = release_page(record, gathered, exports, dataset.record.options)
            with text_file(path, private=not public) as file:
                file.write(page)

    def _handed_out(self) -> Rows:
        self.workspace.require_writable()
        return delivery.hand_out(self.workspace.engine, self.record, self.rows)

    def _content(self) -> Content:
        if not self.dataset.is_at_hand:
            raise InputError(
                f"The rows of {self.name} stayed on their server. Restore its table with its key, "
                f"which ppdm export {self.name} --key FILE writes, or release again with --into. "
                f"To keep the rows in the workspace: {remote.LOAD_LOCALLY}"
            )
        return self.dataset.content
