"""One version of a data set."""

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ppdm_sql.api.data import Data
from ppdm_sql.api.loading import recordable
from ppdm_sql.api.options import gather, passphrase_for
from ppdm_sql.api.sources import Source
from ppdm_sql.formats.files import describe
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import LOAD_GROUPS, POLICY_GROUPS, Delivery, Policy, flag
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.store import datasets
from ppdm_sql.store.datasets import Content, DatasetRecord
from ppdm_sql.store.star import Star

if TYPE_CHECKING:
    from pandas import DataFrame

    from ppdm_sql.api.release import Release
    from ppdm_sql.api.workspace import Workspace

_SHOWN_BASKETS = 3


class Dataset(Data):
    def __init__(
        self,
        workspace: "Workspace",
        record: DatasetRecord,
        source: Source | None = None,
        content: Content | None = None,
    ) -> None:
        self.workspace, self.record, self.name = workspace, record, record.name
        self.baskets, self.items, self.lines = record.baskets, record.items, record.lines
        self._source, self._content = source, content
        self.loaded_with = record.options

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {self.baskets:,} baskets, {self.items:,} items>"

    @property
    def is_at_hand(self) -> bool:
        """Whether the rows can be read: a remote data set's only by the object that loaded them."""
        return not self.record.remote or self._content is not None

    @cached_property
    def source(self) -> Source:
        return self._source or self.workspace.open_source(self.record.source)

    @cached_property
    def content(self) -> Content:
        return self._content or datasets.read(self.workspace.engine, self.record)

    @property
    def star(self) -> Star:
        return self.content.star

    @property
    def summary(self) -> dict[str, Any]:
        """What was loaded, and how it was understood."""
        record, schema = self.record, SourceSchema.from_json(self.record.sheet)
        names = ("name", "baskets", "items", "lines", "version", "source")
        return {name: getattr(record, name) for name in names} | {
            "layout": schema.layout,
            "columns": list(schema.columns),
            "read_as": describe(schema),
            "first_baskets": [] if record.remote else self._first_baskets(),
        }

    def release(
        self, *, passphrase: str | Callable[[], str] | None = None, **options: Any
    ) -> "Release":
        """Sanitize, verify and record; with `out` or `into`, also export."""
        from ppdm_sql.api.release import Release
        from ppdm_sql.release import delivery, pipeline

        given = gather(options, *POLICY_GROUPS, Delivery, *LOAD_GROUPS)
        self.require_loaded_with(given)
        passphrase = passphrase_for(options, passphrase)
        policy, wanted = Policy.parse(given), Delivery.parse(given)
        inputs = [*self.inputs, *_policy_files(policy, options)]
        table = self.record.options.get("table")
        outputs = self.source.outputs(wanted, table, inputs, passphrase, policy=policy.given())
        if not policy.scope.dry_run:
            self.workspace.require_writable()
        delivery.check_name(self.workspace.engine, policy.scope.name, wanted.force)
        candidate = pipeline.plan(self.record, self.content, policy)
        if policy.scope.dry_run:
            return Release.rehearsed(self, delivery.rehearse(candidate), candidate.edited)
        return Release.recorded(self, delivery.deliver(candidate, outputs), outputs)

    def compare(self, **options: Any) -> "DataFrame":
        """The hiding methods side by side. `method` and the thresholds may be lists."""
        from pandas import DataFrame

        self.require_loaded_with(gather(options, *POLICY_GROUPS, *LOAD_GROUPS))
        return DataFrame(self.comparison(**options))

    def comparison(self, **options: Any) -> list[dict[str, Any]]:
        """The rows of `compare`, as records."""
        from ppdm_sql.evaluate.comparison import compare

        return compare(self.record, self.content, gather(options, *POLICY_GROUPS))

    def require_loaded_with(self, given: Mapping[str, Any]) -> None:
        """Load options cannot apply any more. Passing one over could release what it holds back."""
        had = {"layout": self.record.sheet["layout"], **self.loaded_with}
        for group in LOAD_GROUPS:
            for name, value in recordable(group.parse(given).given()).items():
                if json.dumps(value, default=str) != json.dumps(had.get(name), default=str):
                    raise InputError(
                        f"{self.name} is already loaded, and not with this {flag(name)}. "
                        "Give its source instead of its name."
                    )

    @property
    def inputs(self) -> list[Path | None]:
        """The files beside the source that no output may replace."""
        dimension = self.record.options.get("dimension")
        return [self.workspace.path, Path(dimension) if isinstance(dimension, str) else None]

    def _first_baskets(self) -> list[list[str]]:
        star = self.star
        found = star.engine.view(
            "api/dataset:sample_baskets", facts=star.facts.table, baskets=_SHOWN_BASKETS
        )
        return [[star.vocabulary.label(item) for item in items] for items in found.column()]


def _policy_files(policy: Policy, options: dict[str, Any]) -> list[Path | None]:
    hierarchies = (Path(file) for _, file in policy.anonymity.hierarchy)
    own = Path(options["policy"]) if options.get("policy") else None
    return [*policy.secrets.hide_file, policy.disguise.dummy_items, *hierarchies, own]
