"""The releases that were sent before, and which of their rows are about the same people."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Anonymity
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Ints, distinct, distinct_columns, ranks_within
from ppdm_sql.tables.census import Census

_MOSTLY_DISTINCT = 0.98
_FEWEST_COLUMNS = 3


@dataclass(frozen=True)
class Sent:
    name: str
    options: Anonymity
    source: Rows
    """Its data set, with all columns."""
    released: Rows
    """Before the shuffle: each row still has its number in `source`."""
    is_in_series: bool


@dataclass(frozen=True)
class Overlap:
    """Pairs of row numbers, in the new data and in that of an earlier release."""

    sent: Sent
    now: Ints
    then: Ints

    def counterparts(self, now: Census, then: Census) -> Ints:
        """For each person of one census who they are in the other, or -1."""
        found, earlier = np.full(now.size, -1), then.people_of(self.then)
        present = now.people_of(self.now)
        both = (present >= 0) & (earlier >= 0)
        found[present[both]] = earlier[both]
        return found


@dataclass(frozen=True)
class Background:
    """What the criteria know beyond the columns that leave."""

    options: Anonymity
    source: Rows
    """The data set, with all columns."""
    sent: Sequence[Sent] = ()
    is_mined: bool = True
    """Whether the release hides or counts any pattern."""

    @cached_property
    def overlaps(self) -> list[Overlap]:
        """In the order of sending."""
        return [found for one in self.sent if len((found := self._overlap(one)).now)]

    def _overlap(self, sent: Sent) -> Overlap:
        """Rows are matched by all the cells that both data sets have, and then by an id alone."""
        shared = [c for c in self.source.schema.columns if column_in(sent.source.schema, c)]
        if not shared:
            return Overlap(sent, np.arange(0), np.arange(0))
        count = self.source.table.count()
        hashes = np.hstack([_hashes(rows, shared) for rows in (self.source, sent.source)])
        cells = dict(zip(shared, map(distinct, hashes), strict=True))
        stated = people.id_columns(self.options, self.source.schema)
        is_stated = bool(stated) and set(stated) <= set(shared)
        unique = [[name] for name, codes in cells.items() if _is_mostly_distinct(codes, count)]
        ids = None
        for names in [list(stated)] * is_stated + unique:
            codes = distinct_columns(np.array([cells[name] for name in names]))
            others = np.array([cells[name] for name in shared if name not in names] or [codes])
            now, then = _paired(codes, count)
            # A running number or an amount can be equal by chance, and then the other cells differ.
            alike = (others[:, now] == others[:, then]).mean(axis=0) >= 2 / 3
            is_trusted = is_stated and sent.is_in_series and tuple(names) == stated
            if is_trusted or (
                2 * alike.sum() > len(now) and 10 * len(now) >= min(count, len(codes) - count)
            ):
                ids = codes
                break
        # A column of unique values that failed as an id, such as an index, would match no row.
        content = [c for n, c in cells.items() if ids is not None or [n] not in unique]
        keys = distinct_columns(np.array(content or list(cells.values())))
        now, then = _paired(keys, count)
        if ids is not None:
            now, then = _with_the_rest(now, then, ids, count)
        elif not sent.is_in_series and not _is_beyond_chance(keys, count, len(content)):
            now, then = now[:0], then[:0]
        return Overlap(sent, now + 1, then - count + 1)


def column_in(schema: SourceSchema, name: str) -> str | None:
    return next((column for column in schema.columns if fold(column) == fold(name)), None)


def _hashes(rows: Rows, names: Sequence[str]) -> Ints:
    """(column, row)"""
    positions = list(map(rows.schema.position, names))
    found = rows.engine.local.arrays("tables/earlier:hashes", rows=rows.table, positions=positions)
    hashes = np.zeros((len(names), rows.table.count()), np.uint64)
    hashes[found["place"] - 1, found["row"] - 1] = found["hash"]
    return hashes.view(np.int64)


def _is_mostly_distinct(codes: Ints, count: int) -> bool:
    return all(len(np.unique(x)) >= _MOSTLY_DISTINCT * len(x) for x in np.split(codes, [count]))


def _paired(keys: Ints, count: int) -> tuple[Ints, Ints]:
    """Places among the first `count` keys and among the rest. Repeats are paired in their order."""
    ranks = np.concatenate([ranks_within(side) for side in np.split(keys, [count])])
    sides = np.split(distinct_columns(np.array([keys, ranks])), [count])
    _, now, then = np.intersect1d(sides[0], sides[1], assume_unique=True, return_indices=True)
    return now, then + count


def _with_the_rest(now: Ints, then: Ints, ids: Ints, count: int) -> tuple[Ints, Ints]:
    """Also each other new row whose id the earlier data has, with the last row that has it."""
    last = np.full(int(ids.max()) + 1, -1)
    last[ids[count:]] = np.arange(count, len(ids))
    found = last[ids[:count]]
    found[now] = then
    return np.flatnonzero(found >= 0), found[found >= 0]


def _is_beyond_chance(keys: Ints, count: int, columns: int) -> bool:
    """Whether most of the rows that are unique in the smaller data set are in the other too."""
    sides = [
        np.bincount(side, minlength=int(keys.max()) + 1) == 1 for side in np.split(keys, [count])
    ]
    both = int((sides[0] & sides[1]).sum())
    return columns >= _FEWEST_COLUMNS and 2 * both > min(side.sum() for side in sides)
