"""From rows of text to a star schema on dense integers."""

from dataclasses import dataclass, field, replace
from typing import Any

from ppdm_sql.engine import Engine, Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.store.repeats import distinct
from ppdm_sql.store.vocabulary import Vocabulary, learn

SPELLING_COLUMNS = {"spelling": "VARCHAR", "item": "INTEGER"}


@dataclass(frozen=True)
class Facts:
    """All that mining sees of a data set."""

    table: Table
    """(basket BIGINT, item INTEGER), each pair once."""
    baskets: int
    implies: frozenset[tuple[int, int]] = frozenset()
    with_repeats: Table | None = None
    """Set when `table` is a query: the same pairs before repeats are removed, which is cheaper."""
    edit_of: "tuple[Facts, Facts, Facts] | None" = None
    """Other facts, and the few baskets in which these differ: as they were, and as they are."""
    mined: dict[Any, Any] = field(default_factory=dict, init=False, compare=False, repr=False)
    """Mining keeps its results here, so that nothing is mined twice."""

    @property
    def engine(self) -> Engine:
        return self.table.engine

    def stored(self) -> Table:
        """`table`, for a caller who reads all of it."""
        if self.with_repeats and "stored" not in self.mined:
            self.mined["stored"] = distinct(self.with_repeats)
        table: Table = self.mined.get("stored", self.table)
        return table


@dataclass(frozen=True)
class Star:
    rows: Rows
    vocabulary: Vocabulary
    spellings: Table
    """(spelling, item). With a dimension, a spelling may stand for several items."""
    ids: Table
    """(basket, id)"""
    facts: Facts
    variants: tuple[str, ...] = ()
    """Spellings that count as an item with another label. Only `build_star` finds them."""
    strays: int = 0
    """The rows of a long table that lack a basket id or an item. Not counted after a change."""

    @property
    def engine(self) -> Engine:
        return self.rows.engine

    @property
    def located(self) -> Table:
        """(row, basket, cells)"""
        return layouts.locate(self.rows, self.ids)

    @property
    def counted(self) -> Table:
        """(row, cells): the rows but for those of a long table with no basket id or no item."""
        return _counted(self.rows, self.spellings)

    def over(self, rows: Rows) -> "Star":
        """The star of these rows after a change. Only new spellings come to the client."""
        return _stored(rows, *self._extended(rows, rows), layouts.basket_ids(rows))

    def viewed_over(self, rows: Rows, changed: Table | None = None) -> "Star":
        """`over`, with the facts left as a query, for a caller who reads few of them.

        If the rows are this star's but for the `changed` ones, only those can hold new spellings.
        """
        engine, layout = rows.engine, rows.schema.layout
        searched = rows.holding(engine.take(changed)) if changed else rows
        vocabulary, spellings, all_named = self._extended(rows, searched)
        ids = layouts.basket_ids(rows)
        lines = _lines(rows, ids, spellings)
        # A long table's are read twice, and finding each one's basket is the expensive part.
        lines = lines.store() if layout.row_is_line else lines
        if changed and not layout.has_columns:
            all_named = all_named and self.facts.baskets == self.rows.table.count()
        baskets = _count_baskets(rows, lines, all_named)
        facts = engine.view("store/repeats:facts", lines=lines)
        keyed = Facts(facts, baskets, vocabulary.implies, lines)
        return Star(rows, vocabulary, spellings, ids, keyed)

    def _extended(self, rows: Rows, searched: Rows) -> tuple[Vocabulary, Table, bool]:
        """The vocabulary and spellings with those of `searched`, and whether each names an item."""
        engine = rows.engine
        known = engine.take(self.spellings)
        counted = layouts.spellings(searched)
        seen = engine.rows("store/star:new_spellings", counted=counted, known=known)
        vocabulary, meanings = learn(seen, rows.schema, rows.dimension, self.vocabulary)
        if meanings:
            known = engine.union([engine.put(SPELLING_COLUMNS, meanings), known]).store()
        return vocabulary, known, len({s for s, _ in meanings}) == len(seen)


def build_star(rows: Rows, known: Vocabulary | None = None) -> Star:
    """Items of a `known` vocabulary keep their keys, so that results can be compared."""
    seen = layouts.spellings(rows).rows()
    vocabulary, meanings = learn(seen, rows.schema, rows.dimension, known)
    spellings, named = rows.engine.put(SPELLING_COLUMNS, meanings), {s for s, _ in meanings}
    strays = 0
    if rows.schema.layout.row_is_line:
        lines = sum(n for spelling, role, n in seen if role == "item" and spelling in named)
        strays = rows.table.count() - lines
    # A release lacks the strays, and its baskets must have the same keys.
    ids = layouts.basket_ids(rows.holding(_counted(rows, spellings)) if strays else rows)
    star = _stored(rows, vocabulary, spellings, len(named) == len(seen), ids)
    variants = set() if rows.dimension else {s.strip() for s in named} - {*vocabulary.labels}
    return replace(star, variants=tuple(sorted(variants)), strays=strays)


def uncounted_items(star: Star) -> Vocabulary:
    """The items on rows that have no basket id, which a reader could give to some basket."""
    rows = star.rows
    if not rows.schema.layout.row_is_line:
        return Vocabulary()
    loose = rows.engine.view("store/star:loose_rows", rows=rows.table, placed=layouts.unkeyed(rows))
    seen = rows.engine.rows("formats/layouts:spellings", mentions=layouts.mentions(rows, loose))
    return learn(seen, rows.schema, rows.dimension, None)[0]


def _counted(rows: Rows, spellings: Table) -> Table:
    if not (item := rows.schema.item_column):
        return rows.table
    return rows.engine.view(
        "store/star:counted_rows",
        placed=layouts.unkeyed(rows),
        position=rows.schema.position(item),
        spellings=spellings,
    )


def _lines(rows: Rows, ids: Table, spellings: Table) -> Table:
    mentions = layouts.mentions(rows, layouts.locate(rows, ids), placed=False)
    return rows.engine.view("store/star:lines", mentions=mentions, spellings=spellings)


def _stored(
    rows: Rows, vocabulary: Vocabulary, spellings: Table, all_named: bool, ids: Table
) -> Star:
    schema, lines = rows.schema, _lines(rows, ids, spellings)
    # Each `column=value` can come from one column only, and so stands once in its row.
    if schema.layout.one_value_per_column and not (rows.dimension or "=" in str(schema.columns)):
        facts = lines.store()
    else:
        facts = distinct(lines, in_order=not schema.layout.has_columns)
    keyed = Facts(facts, _count_baskets(rows, facts, all_named), vocabulary.implies)
    return Star(rows, vocabulary, spellings, ids, keyed)


def _count_baskets(rows: Rows, lines: Table, all_named: bool) -> int:
    """If every cell of a basket file names an item, no row is empty and nothing need be read."""
    layout = rows.schema.layout
    if layout.keeps_empty_baskets or (all_named and not layout.has_columns):
        return rows.table.count()
    return int(rows.engine.value("store/star:count_baskets", lines=lines))
