"""Which baskets of several copies are the same basket: by id, or else by row and content."""

from collections.abc import Sequence
from dataclasses import dataclass

from ppdm_sql.editing.draft import FIRST_FAKE
from ppdm_sql.engine import Table
from ppdm_sql.model.errors import InputError
from ppdm_sql.series.overlap import Overlap, fingerprints, plain_id
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary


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


def readings(copies: Sequence[Copy], shared: Vocabulary) -> list[list[Table]]:
    """The `place` of the copies in each way that a recipient could merge them, the likeliest first.

    Without ids, a basket like a sent one but elsewhere in the file may be that one or another.
    """
    if len(copies) == 1:
        return [place(copies, shared, by_id=copies[0].has_ids)]
    has_ids = all(copy.has_ids for copy in copies)
    overlaps = _overlaps(copies, shared) if has_ids else []
    found = []
    if not has_ids or any(overlap.by_content for overlap in overlaps):
        found += [place(copies, shared, in_any_order=any_order) for any_order in (False, True)]
    if has_ids:
        found.append(place(copies, shared, by_id=True))
    if len(found) == 1 and any(overlap.reuses_ids for overlap in overlaps):
        found.append(place(copies, shared))
    return found


def _overlaps(copies: Sequence[Copy], shared: Vocabulary) -> list[Overlap]:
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


def merge(stars: Sequence[Star]) -> Facts:
    """What a reader makes of several files. The last one's vocabulary extends all the others'."""
    shared = stars[-1].vocabulary
    copies = [Copy.of(star, shared) for star in stars]
    by_id = all(copy.has_ids for copy in copies)
    if by_id and any(overlap.by_content for overlap in _overlaps(copies, shared)):
        raise InputError(
            "The files hold some of the same baskets under different ids, so they cannot be merged "
            "by id. Spell the ids alike in all of them."
        )
    placed = list(zip(copies, place(copies, shared, by_id=by_id), strict=True))
    lines = merged_lines([moved(copy.lines, places) for copy, places in placed]).store()
    baskets = distinct_baskets([moved(c.baskets(c.lines), places) for c, places in placed])
    return Facts(lines, baskets.count(), shared.implies)
