"""Keying: from rows of text to a star schema on dense integers."""

from dataclasses import dataclass, field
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
    """Set when `table` is keyed anew at each use: the same pairs, without that much work."""
    edit_of: "tuple[Facts, Facts, Facts] | None" = None
    """Other facts, and the few baskets in which these differ: as they were, and as they are."""
    mined: dict[Any, Any] = field(default_factory=dict, init=False, compare=False, repr=False)
    """Mining keeps its results here, so that nothing is mined twice."""

    @property
    def engine(self) -> Engine:
        return self.table.engine

    def stored(self) -> Table:
        """`table`, for a caller who reads all of it."""
        return distinct(self.with_repeats) if self.with_repeats else self.table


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
    """Spellings that became another's item by folding."""
    strays: int = 0
    """The rows of a long table that lack a basket id or an item, if it was keyed afresh."""

    @property
    def engine(self) -> Engine:
        return self.rows.engine

    @property
    def located(self) -> Table:
        """(row, basket, cells)"""
        return layouts.locate(self.rows, self.ids)


def build_star(
    rows: Rows,
    known: Vocabulary | Star | None = None,
    *,
    store: bool = True,
    changed: Table | None = None,
) -> Star:
    """Key the rows. Items of a `known` vocabulary keep their keys, so results can be compared.

    With a star of the same data, only the spellings that it lacks come to the client. If the rows
    are that star's but for some that are `changed`, only those are searched for spellings.
    Without `store` the facts are left as a query, for a caller who reads few of them.
    """
    engine, schema = rows.engine, rows.schema
    ids = layouts.basket_ids(rows)
    mentions = layouts.mentions(rows, layouts.locate(rows, ids), placed=False)
    searched = rows.holding(engine.take(changed)) if changed else rows
    unkeyed = layouts.mentions(rows, layouts.unkeyed(searched), placed=False)
    counted = engine.view("store/star:spellings", mentions=unkeyed)
    earlier, all_named = [], schema.layout == "baskets"
    if isinstance(known, Star):
        if all_named and changed:
            all_named = known.facts.baskets == known.rows.table.count()
        earlier, known = [engine.take(known.spellings)], known.vocabulary
        counted = engine.view("store/star:new_spellings", counted=counted, known=earlier[0])
    seen = counted.rows()
    vocabulary, meanings = learn(seen, schema, rows.dimension, known)
    spellings = engine.union([engine.put(SPELLING_COLUMNS, meanings), *earlier]).store()
    lines = engine.view("store/star:lines", mentions=mentions, spellings=spellings)
    if store:
        lines = facts = distinct(lines, in_order=schema.layout == "baskets")
    else:
        # A long table's are read twice, and finding each one's basket is the dear part.
        lines = lines.store() if schema.layout == "long" else lines
        facts = engine.view("store/repeats:facts", lines=lines)
    all_named = all_named and len({s for s, _ in meanings}) == len(seen)
    if schema.keeps_empty_baskets or all_named:
        baskets = rows.table.count()
    else:
        baskets = engine.value("store/star:count_baskets", lines=lines)
    keyed = Facts(facts, baskets, vocabulary.implies, None if store else lines)
    variants = set() if rows.dimension else {s.strip() for s, _ in meanings} - {*vocabulary.labels}
    strays = 0
    if schema.layout == "long" and not earlier:
        strays = rows.table.count() - sum(n for _, role, n in seen if role == "item")
    return Star(rows, vocabulary, spellings, ids, keyed, tuple(sorted(variants)), strays)
