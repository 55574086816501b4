"""Whether the releases of a series mean the same by their basket ids and labels.

Edits and secrets are carried over by id and label. Under another key they would match nothing,
and the merge would pass for want of anything to count.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.dimension import value
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.labels import fold, fold_label
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.model.schema import Dimension, SourceSchema
from ppdm_sql.series.overlap import Overlap, Overlaps
from ppdm_sql.series.sent import Recorded
from ppdm_sql.store.datasets import DatasetRecord
from ppdm_sql.store.tables import owned


@dataclass(frozen=True)
class Keying:
    """How one release reads its data. Columns and labels are folded."""

    engine: LocalEngine
    dataset: DatasetRecord
    carried: Sequence[str]

    @classmethod
    def of(cls, release: Recorded) -> "Keying":
        return cls(release.engine, release.dataset, release.record.source_sheet["columns"])

    @cached_property
    def schema(self) -> SourceSchema:
        return SourceSchema.from_json(self.dataset.sheet)

    @cached_property
    def dimension(self) -> Dimension | None:
        return self.dataset.parsed_dimension()

    @cached_property
    def labels(self) -> set[str]:
        items = owned(self.engine, "store.items", dataset=self.dataset.id)
        return {fold_label(label) for _, label, _ in items.rows()}

    @cached_property
    def rounded_id(self) -> str | None:
        """An id that a spreadsheet cut short, as it does with numbers of twelve digits or more."""
        ids = owned(self.engine, "store.baskets", dataset=self.dataset.id)
        found: str | None = self.engine.value("series/keying:rounded_id", ids=ids)
        return found

    @cached_property
    def names(self) -> dict[str, str]:
        """The label that the dimension gives each item id."""
        if not (dimension := self.dimension) or dimension.via or not dimension.label:
            return {}
        return self.looked_up(dimension.label)

    @cached_property
    def joined(self) -> dict[str, str]:
        """The columns that are mined from the dimension, each with its spelling."""
        return {fold(name): name for name in self.dimension.attributes} if self.dimension else {}

    @property
    def mined(self) -> set[str]:
        """The columns that are mined as `column=value`."""
        return {*_folded([*self.schema.value_columns, *self.schema.attributes]), *self.joined}

    def looked_up(self, column: str) -> dict[str, str]:
        if not (dimension := self.dimension):
            return {}
        cells = (
            [value(dimension, row, name, self.schema) for name in (dimension.on, column)]
            for row in dimension.rows
        )
        return {fold_label(key): fold_label(cell) for key, cell in cells if cell}

    def bins(self, column: str) -> set[str]:
        """The ranges that stand for the column's numbers, if it was binned."""
        binned = self.dataset.options.get("bins") or ()
        if not any(not name or fold(name) == column for name, _ in binned):
            return set()
        return {label for label in self.labels if label.startswith(fold_label(f"{column}="))}

    def gives_away(self, column: str, other: "Keying") -> bool:
        """Whether its reader can tell a column that the other mines."""
        if column in other.joined and other.dimension:
            if not other.dimension.via:
                return True
            column = fold(other.dimension.via)
        return column in _folded(self.carried)


def require_keyed_alike(own: Keying, sent: Sequence[Recorded], patterns: Iterable[Pattern]) -> None:
    hidden = {fold_label(label) for pattern in patterns for label in pattern.items}
    overlaps = Overlaps(own.engine)
    for one in sent:
        theirs = Keying.of(one)
        differences = list(_layouts(theirs, own))
        overlap = overlaps.between(one.dataset, own.dataset) if differences else Overlap()
        if overlap.is_whole or (overlap.by_id and not overlap.reuses_ids):
            # The columns have other names, and hold the same baskets.
            differences = []
        differences += _rounded_ids(theirs, own)
        for check in differences, _names(theirs, own, hidden), _attributes(theirs, own, hidden):
            for difference in check:
                raise PolicyError(
                    f"Cannot verify this release merged with {one.record.name}, sent before: "
                    f"{difference}. Load the data as it was loaded for that release. If that file "
                    f"never left, run ppdm drop {one.record.name}. If the recipients never meet, "
                    "add --independent."
                )


def _layouts(theirs: Keying, own: Keying) -> Iterator[str]:
    then, now = theirs.schema, own.schema
    same_rows = theirs.dataset.digest == own.dataset.digest
    if then.layout != now.layout and (same_rows or then.value_columns or now.value_columns):
        yield _had("--layout", [then.layout.name], [now.layout.name])
    if _folded(then.basket) != _folded(now.basket):
        # A file that has no ids at all is matched by content.
        ids, plain = (then.basket, now) if then.basket else (now.basket, then)
        if plain.basket or set(_folded(ids)) & set(_folded(plain.columns)):
            yield _had("--basket", then.basket, now.basket)
    if then.item_column and now.item_column and _folded(then.items) != _folded(now.items):
        yield _had("--item", then.items, now.items)


def _rounded_ids(theirs: Keying, own: Keying) -> Iterator[str]:
    for side, other, where in (own, theirs, "here"), (theirs, own, "there"):
        if side.rounded_id and other.schema.basket and not other.rounded_id:
            yield f"basket ids {where} were rounded by a spreadsheet, such as {side.rounded_id}"


def _names(theirs: Keying, own: Keying, hidden: set[str]) -> Iterator[str]:
    """A product that only one side sells, and that no pattern names, may have any label."""
    if theirs.schema.case_sensitive != own.schema.case_sensitive:
        yield "only one of the two has --case-sensitive"
    for key in sorted(theirs.names.keys() | own.names.keys()):
        then, now = theirs.names.get(key, key), own.names.get(key, key)
        if then != now and all(
            label in hidden or label in side.labels for label, side in ((then, theirs), (now, own))
        ):
            yield f"by --dimension and --label, item {key} was {then!r} there and is {now!r} here"


def _attributes(theirs: Keying, own: Keying, hidden: set[str]) -> Iterator[str]:
    for column in sorted(theirs.mined | own.mined):
        prefix = fold_label(f"{column}=")
        if not (values := {x.removeprefix(prefix) for x in hidden if x.startswith(prefix)}):
            continue
        named = f"a hidden pattern names {prefix}{min(values)}"
        for side, other, where in (own, theirs, "here"), (theirs, own, "there"):
            if column not in side.mined and side.gives_away(column, other):
                yield f"{named}, but {column} is not mined {where} (see --with and --ignore)"
        if column in theirs.mined & own.mined and theirs.bins(column) != own.bins(column):
            yield f"{named}, but --bins divides {column} differently"
        if column in theirs.joined and column in own.joined:
            then, now = (side.looked_up(side.joined[column]) for side in (theirs, own))
            for key in sorted(then.keys() & now.keys()):
                if then[key] != now[key] and values & {then[key], now[key]}:
                    yield f"{named}, but the dimension has moved {key} to {prefix}{now[key]}"


def _had(option: str, then: Sequence[str], now: Sequence[str]) -> str:
    there, here = (f"{option} {','.join(x)}" if x else f"no {option}" for x in (then, now))
    return f"it had {there}, and this one has {here}"


def _folded(names: Iterable[str]) -> list[str]:
    return [fold(name) for name in names]
