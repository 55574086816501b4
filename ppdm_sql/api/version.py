"""One stored version of a data set: its rows, where they came from, and how they were read."""

import json
from collections.abc import Mapping
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import Any

from ppdm_sql.api.data import Data
from ppdm_sql.api.loading import recordable
from ppdm_sql.api.opened import OpenWorkspace
from ppdm_sql.api.options import Passphrase, files_named
from ppdm_sql.api.outputs import checked_outputs
from ppdm_sql.api.sources import Source
from ppdm_sql.formats import files
from ppdm_sql.formats.destination import Outputs
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import LOAD_GROUPS, Delivery, Loading, flag
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.store import datasets
from ppdm_sql.store.datasets import Content, DatasetRecord
from ppdm_sql.store.star import Star

_SHOWN_BASKETS = 3
_TEXT_OPTIONS = ("separator", "header", "columns", "missing", "case_sensitive")


class Version(Data):
    def __init__(
        self,
        workspace: OpenWorkspace,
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
            "layout": schema.layout.name,
            "columns": list(schema.columns),
            "read_as": files.describe(schema),
            "first_baskets": [] if record.remote else self._first_baskets(),
        }

    def explore(self, target: str, test: Any = None) -> dict[str, Any]:
        return self.explore_beside(None, target, test)

    def explore_beside(self, released: Rows | None, target: str, test: Any) -> dict[str, Any]:
        """`test` is read with those of the load options that say how text reads."""
        from ppdm_sql.evaluate import models

        held_out = None
        if test is not None:
            source = self.workspace.open_source(test)
            alike = {n: self.record.options.get(n) for n in _TEXT_OPTIONS if source.takes(n)}
            held_out = source.rows(Loading.parse({"layout": "table", **alike}))
        return models.explore(self.star.rows, target, released, held_out)

    def require_loaded_with(self, given: Mapping[str, Any]) -> None:
        had = {"layout": self.record.sheet["layout"], **self.loaded_with}
        for group in LOAD_GROUPS:
            parsed = recordable(dict(vars(group.parse(given))))
            for member in (member for member in fields(group) if member.name in given):
                now, then = parsed[member.name], had.get(member.name, member.default)
                if json.dumps(now, default=str) != json.dumps(then, default=str):
                    raise InputError(
                        f"{self.name} is already loaded, and not with this {flag(member.name)}. "
                        "Give its source instead of its name."
                    )

    def inputs(self, *options: Mapping[str, Any]) -> list[Path | None]:
        """The files beside the source that no output may replace."""
        named = (file for given in (self.record.options, *options) for file in files_named(given))
        behind = SourceSchema.from_json(self.record.sheet).source_files
        return [self.workspace.path, *named, *behind]

    def outputs(
        self,
        wanted: Delivery,
        options: Mapping[str, Any],
        passphrase: Passphrase = None,
        policy: Mapping[str, Any] | None = None,
    ) -> Outputs:
        table, inputs = self.record.options.get("table"), self.inputs(options)
        return checked_outputs(wanted, self.source, table, inputs, passphrase, policy)

    def _first_baskets(self) -> list[list[str]]:
        star = self.star
        found = star.engine.view(
            "api/version:sample_baskets", facts=star.facts.table, baskets=_SHOWN_BASKETS
        )
        return [[star.vocabulary.label(item) for item in items] for items in found.column()]
