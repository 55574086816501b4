"""From a source and its load options to a data set's content."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppdm_sql.api.sources import Source
from ppdm_sql.formats import lookups
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice, progress
from ppdm_sql.model.options import Loading, Preparation
from ppdm_sql.store.datasets import Content
from ppdm_sql.store.star import build_star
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
        loading, preparation = source.loading(given), Preparation.parse(given)
        progress("Reading")
        raw = tables.sample(source.read(loading), preparation)
        return cls(
            source, loading, preparation, raw, tables.prepare(source.evened(raw), preparation)
        )

    @property
    def options(self) -> dict[str, Any]:
        return recordable(self.loading.given() | self.preparation.given())

    def keyed(self, known: Vocabulary | None = None, *, allow_empty: bool = False) -> Content:
        progress("Keying the items")
        star = build_star(self.prepared, known)
        if not allow_empty and not star.vocabulary.labels:
            raise InputError(f"{self.source} holds no items. Check --layout and --missing.")
        if variants := star.variants:
            notice(
                f"{counted(len(variants), 'label')} only differed from another in letter case, "
                "spacing, look-alike characters or a closing .0, and count as the same item: "
                f"{variants[0]!r}, for one. --case-sensitive keeps letter cases apart."
            )
        if strays := star.strays:
            notice(
                f"Not counted, for lack of a basket id or an item: {counted(strays, 'row')}. "
                "They stay behind in a release."
            )
        return Content(self.raw, star)


def recordable(given: dict[str, Any]) -> dict[str, Any]:
    """Load options as the workspace records them. A frame is recorded by no name."""
    if "dimension" in given:
        names = tuple(map(_recorded_name, lookups.listed(given["dimension"])))
        given["dimension"] = names if names[1:] else next(iter(names), None)
    return given


def _recorded_name(lookup: Any) -> str | None:
    if not isinstance(lookup, str | Path):
        return None
    return str(file.absolute() if (file := Path(lookup).expanduser()).is_file() else lookup)
