"""Which baskets of several copies are the same basket: by id, or else by row and content."""

from collections.abc import Sequence
from dataclasses import dataclass

from ppdm_sql.editing.draft import FIRST_FAKE
from ppdm_sql.engine import Table
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary


@dataclass(frozen=True)
class Copy:
    """A data set or a file in local tables, under a vocabulary that it shares with others."""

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

    def baskets(self, lines: Table) -> Table:
        """(basket): those that a reader counts when the copy holds these lines."""
        local = lines.engine
        held = [lines, self.ids] if self.keeps_empty_baskets else [lines]
        return distinct_baskets([local.view("series/matching:baskets", source=t) for t in held])


def rekeyed(lines: Table, keys: Sequence[int | None]) -> Table:
    return lines.engine.view("series/matching:rekeyed", lines=lines, keys=keys)


def distinct_baskets(tables: Sequence[Table]) -> Table:
    local = tables[0].engine
    return local.view("series/matching:baskets", source=local.union(tables))


def merged_lines(tables: Sequence[Table]) -> Table:
    local = tables[0].engine
    return local.view("series/matching:merged", lines=local.union(tables))


def moved(source: Table, places: Table, room: int = 0) -> Table:
    return source.engine.view(
        "series/matching:moved", source=source, places=places, room=room, first_fake=FIRST_FAKE
    )


def place(copies: Sequence[Copy], shared: Vocabulary, *, in_any_order: bool = False) -> list[Table]:
    """(basket, place) for each copy. Baskets that are the same have one place.

    With `in_any_order`, baskets without ids are also the same when only their contents are.
    """
    local, by_id = copies[0].lines.engine.local, all(copy.has_ids for copy in copies)
    derived = list(shared.with_role("category") | shared.with_role("attribute"))
    known, *others = (
        local.make("series/matching:marks", ids=c.ids, lines=c.lines, by_id=by_id, derived=derived)
        for c in copies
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
            pairs = local.make("series/matching:alike", pairs=pairs, **sides)
        new = local.make(
            "series/matching:newcomers", marked=marked, pairs=pairs, last=known.count()
        )
        places.append(local.union([pairs, local.view("series/matching:places", placed=new)]))
        known = local.union([known, new])
    return places


def merge(stars: Sequence[Star]) -> Facts:
    """What a reader makes of several files. The last one's vocabulary extends all the others'."""
    shared = stars[-1].vocabulary
    copies = [Copy.of(star, shared) for star in stars]
    placed = list(zip(copies, place(copies, shared), strict=True))
    lines = merged_lines([moved(copy.lines, places) for copy, places in placed]).store()
    baskets = distinct_baskets([moved(c.baskets(c.lines), places) for c, places in placed])
    return Facts(lines, baskets.count(), shared.implies)
