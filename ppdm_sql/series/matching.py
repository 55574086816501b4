"""Which baskets of several copies are the same basket: by id, or else by row and content."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ppdm_sql.editing.draft import FIRST_FAKE
from ppdm_sql.engine import Table
from ppdm_sql.series.overlap import Overlap, fingerprints, plain_id
from ppdm_sql.store.star import Star
from ppdm_sql.store.vocabulary import Vocabulary

FAR = 2**48
"""Baskets that only other files have get keys from here: between the real and the fake."""


@dataclass(frozen=True)
class Copy:
    """The baskets of a data set or a file, under a vocabulary that it shares with others."""

    ids: Table
    lines: Table
    has_ids: bool
    keeps_empty_baskets: bool

    @classmethod
    def of(cls, star: Star, shared: Vocabulary) -> "Copy":
        local, schema = star.engine.local, star.rows.schema
        lines = local.take(star.facts.table)
        keys = [shared.find(label) for label in star.vocabulary.labels]
        if keys != list(range(1, len(keys) + 1)):
            lines = local.view("series/matching:merged", lines=rekeyed(lines, keys))
        return cls(
            local.take(star.ids), lines, bool(schema.basket), schema.layout.keeps_empty_baskets
        )

    def fingerprints(self, shared: Vocabulary) -> Table:
        items = shared.table(self.lines.engine.local)
        return fingerprints(self.ids if self.has_ids else None, self.lines, items)

    def baskets(self, lines: Table) -> Table:
        """(basket): those that a reader counts when the copy holds these lines."""
        engine = self.ids.engine
        held = [lines, self.ids] if self.keeps_empty_baskets else [lines]
        return distinct_baskets([engine.view("series/matching:baskets", source=t) for t in held])


@dataclass(frozen=True)
class Placed:
    """Another file's baskets, seen from one data set."""

    star: Star
    columns: Sequence[str]
    """Those that left."""
    places: Table
    """(basket, place): each basket's key in that data set, or from `FAR` on if it lacks it."""

    @classmethod
    def own(cls, star: Star, columns: Sequence[str]) -> "Placed":
        """That data set itself."""
        return cls(star, columns, star.engine.view("series/matching:own_places", ids=star.ids))


@dataclass(frozen=True)
class Reading:
    """One way in which a recipient could merge some copies."""

    places: list[Table]
    is_likeliest: bool = True
    ignores_ids: bool = False
    """Whether the copies have common ids, which stand for different baskets."""


def own_keys(places: Table, own: Table) -> Table:
    return places.engine.make("series/matching:own_keys", places=places, own=own, far=FAR)


def rekeyed(lines: Table, keys: Sequence[int | None]) -> Table:
    return lines.engine.view("series/matching:rekeyed", lines=lines, keys=keys)


def distinct_baskets(tables: Sequence[Table]) -> Table:
    engine = tables[0].engine
    return engine.view("series/matching:baskets", source=engine.union(tables))


def merged_lines(tables: Sequence[Table]) -> Table:
    engine = tables[0].engine
    return engine.view("series/matching:merged", lines=engine.union(tables))


def moved(source: Table, places: Table, room: int = 0) -> Table:
    return source.engine.view(
        "series/matching:moved", source=source, places=places, room=room, first_fake=FIRST_FAKE
    )


def readings(copies: Sequence[Copy], shared: Vocabulary) -> list[Reading]:
    """Each way to merge the copies.

    Without ids, a basket like a sent one but elsewhere in the file may be that one or another.
    """
    has_ids = all(copy.has_ids for copy in copies)
    if len(copies) == 1:
        return [Reading(place(copies, shared, by_id=has_ids))]
    found = overlaps(copies, shared) if has_ids else []
    if has_ids and not any(overlap.by_content for overlap in found):
        by_id = place(copies, shared, by_id=True)
        if not any(overlap.reuses_ids for overlap in found):
            return [Reading(by_id)]
        return [
            Reading(by_id, is_likeliest=False),
            Reading(place(copies, shared), ignores_ids=True),
        ]
    by_row, by_content = (place(copies, shared, in_any_order=flag) for flag in (False, True))
    # With their places for ids, the copies overlap by content only where the rows were reordered.
    placed = [
        replace(copy, ids=places.engine.view("series/matching:as_ids", places=places), has_ids=True)
        for copy, places in zip(copies, by_row, strict=True)
    ]
    is_reordered = any(overlap.by_content for overlap in overlaps(placed, shared))
    ways = [Reading(by_row, not is_reordered), Reading(by_content, is_reordered)]
    return [*ways, Reading(place(copies, shared, by_id=True), False)] if has_ids else ways


def overlaps(copies: Sequence[Copy], shared: Vocabulary) -> list[Overlap]:
    """Of each copy with the next, and with the last."""
    prints, last = [copy.fingerprints(shared) for copy in copies], len(copies) - 1
    pairs = {(number, other) for number in range(last) for other in (number + 1, last)}
    return [Overlap.of(prints[number], prints[other]) for number, other in pairs]


def place(
    copies: Sequence[Copy], shared: Vocabulary, *, by_id: bool = False, in_any_order: bool = False
) -> list[Table]:
    """(basket, place) for each copy. Baskets that are the same have one place.

    They are matched by id or else by row and content, and with `in_any_order` by content alone.
    """
    local = copies[0].lines.engine.local
    slots = {"by_id": by_id, "plain_id": plain_id(local), "derived": list(shared.followers)}
    known, *others = (
        local.make("series/matching:marks", ids=copy.ids, lines=copy.lines, **slots)
        for copy in copies
    )
    places = [local.view("series/matching:places", placed=known)]
    for marked in others:
        sides = {"marked": marked, "known": known}
        if by_id:
            pairs = local.put({"basket": "BIGINT", "place": "BIGINT"}, [])
        else:
            pairs = local.make(
                "series/matching:aligned",
                own_landmarks=local.view("series/matching:landmarks", marked=marked),
                known_landmarks=local.view("series/matching:landmarks", marked=known),
                **sides,
            )
        if by_id or in_any_order:
            pairs = local.make("series/matching:alike", pairs=pairs, plainly=False, **sides)
        if by_id:
            pairs = local.make("series/matching:alike", pairs=pairs, plainly=True, **sides)
        new = local.make(
            "series/matching:newcomers", marked=marked, pairs=pairs, last=known.count()
        )
        places.append(local.union([pairs, local.view("series/matching:places", placed=new)]))
        known = local.union([known, new])
    return places
