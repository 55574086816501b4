"""From a source and its load options to a data set's content."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppdm_sql.api.sources import Source
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice, progress
from ppdm_sql.model.options import Loading, Preparation
from ppdm_sql.store.datasets import Content
from ppdm_sql.store.star import key
from ppdm_sql.store.vocabulary import Vocabulary
from ppdm_sql.tables import stages as tables


@dataclass(frozen=True)
class Reading:
    source: Source
    loading: Loading
    preparation: Preparation
    raw: Rows
    prepared: Rows

    @classmethod
    def of(cls, source: Source, given: Mapping[str, Any]) -> "Reading":
        loading, preparation = Loading.parse(given), Preparation.parse(given)
        progress("Reading")
        raw = tables.sample(source.read(loading), preparation)
        return cls(source, loading, preparation, raw, tables.prepare(raw, preparation))

    @property
    def options(self) -> dict[str, Any]:
        """The load options as the workspace records them. A frame is recorded by no name."""
        given = self.loading.given() | self.preparation.given()
        if not isinstance(given.get("dimension", ""), str | Path):
            given["dimension"] = None
        return given

    def keyed(self, known: Vocabulary | None = None, *, allow_empty: bool = False) -> Content:
        progress("Keying the items")
        star = key(self.prepared, known)
        if not allow_empty and not star.vocabulary.labels:
            raise InputError(f"{self.source} holds no items. Check --layout and --missing.")
        if variants := star.variants:
            notice(
                f"{counted(len(variants), 'label')} only differed from another in letter case or "
                f"Unicode form, and count as the same item: {variants[0]!r}, for one. "
                "--case-sensitive keeps letter cases apart."
            )
        if strays := star.count_strays():
            notice(f"Not counted, for lack of a basket id or an item: {counted(strays, 'row')}.")
        return Content(self.raw, star)
