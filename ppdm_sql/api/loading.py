"""From a source and its load options to a data set's content."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppdm_sql.api.sources import Source
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, notice, progress
from ppdm_sql.model.options import Loading, Preparation
from ppdm_sql.store.datasets import Content
from ppdm_sql.store.star import Star, build_star
from ppdm_sql.store.vocabulary import Vocabulary, unknown_to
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
        _check_lookups(star)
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


def _check_lookups(star: Star) -> None:
    """A dimension may lack some keys. If it lacks all, it is joined on the wrong column."""
    rows, dimension = star.rows, star.rows.dimension
    if dimension is None:
        return
    mentions = layouts.mentions(rows, layouts.unkeyed(rows))
    seen = rows.engine.rows("store/star:spellings", mentions=mentions)
    lacking, found = unknown_to(dimension, rows.schema, seen)
    noun = f"{dimension.via} value" if dimension.via else "item"
    if lacking and not found:
        at = dimension.columns.index(dimension.on)
        example = f", where it has {dimension.rows[0][at]!r}" if dimension.rows else ""
        raise InputError(
            f"The dimension's {dimension.on} matches no {noun} of the data: the data has "
            f"{lacking[0]!r}{example}. Check --on; keys are compared as text."
        )
    if lacking:
        notice(
            f"The dimension lacks {counted(len(lacking), noun)} of the data, {lacking[0]!r} for "
            "one. Their lines are kept, and get no name or attribute from it."
        )


def recordable(given: dict[str, Any]) -> dict[str, Any]:
    """Load options as the workspace records them. A frame is recorded by no name."""
    if not isinstance(given.get("dimension", ""), str | Path):
        given["dimension"] = None
    elif "dimension" in given and (file := Path(given["dimension"]).expanduser()).is_file():
        given["dimension"] = str(file.absolute())
    return given
