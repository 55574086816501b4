"""Numbered rows of text cells. Every source is read into them, and every output comes from them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from ppdm_sql.engine import Engine, Sql, Table
from ppdm_sql.formats.packed import Packed, are_equal, pack
from ppdm_sql.model.schema import Dimension, SourceSchema

ROW_COLUMNS = {"row": "BIGINT", "cells": "VARCHAR[]"}

_DIGESTS: WeakKeyDictionary[Table, dict[bool, str]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Rows:
    """`table` is (row BIGINT, cells VARCHAR[]): the values as text, spelled as they came.

    In `baskets` a row is a basket of at least one cell, none of them NULL or blank. In the other
    layouts it has one cell for each column. Ordered rows are numbered 1, 2, 3 ... in file order.
    The rows of a database server have no order: their numbers are only unique.
    """

    schema: SourceSchema
    table: Table
    dimension: Dimension | None = None
    ordered: bool = True

    @property
    def engine(self) -> Engine:
        return self.table.engine

    def holding(self, table: Table) -> "Rows":
        return replace(self, table=table)

    def looked_up_in(self, dimension: Dimension | None) -> "Rows":
        return self if dimension is self.dimension else replace(self, dimension=dimension)

    def at_hand(self) -> "Rows":
        """The rows on the local engine. Unordered ones are sorted, so that no edit stands out."""
        local = self.engine.local
        table = local.take(self.table)
        if not self.ordered:
            basket = self.schema.basket_positions
            table = local.make("formats/rows:content_order", rows=table, basket=basket)
        return replace(self, table=table, ordered=True)

    @property
    def digest(self) -> str:
        """A hash of the cells, and of their order if they have one. NULL counts as empty."""
        known = _DIGESTS.setdefault(self.table, {})
        if self.ordered not in known:
            known[self.ordered] = self.fresh_digest()
        return known[self.ordered]

    def fresh_digest(self) -> str:
        engine, table, cells = self.engine, self.table, Sql("cells")
        if isinstance(table, Packed):
            cells = engine.compose("formats/rows:rejoined", separator=table.separator)
            table = table.texts
        elif self.schema.layout.has_columns:
            cells = engine.compose("formats/rows:without_nulls")
        slots = {"rows": table, "cells": cells, "ordered": self.ordered}
        return _spelled(engine.rows("formats/rows:digest", **slots)[0])

    def matches(self, other: "Rows") -> bool:
        """Whether the two would have the same digest. Packed rows are quicker to compare."""
        return are_equal(self.table, other.table) or self.digest == other.digest

    def known_as(self, digest: str) -> "Rows":
        """Record a digest that is already known, to save the pass that would compute it."""
        _DIGESTS.setdefault(self.table, {})[self.ordered] = digest
        return self

    def digest_after(self, removed: Table, added: Table) -> str:
        """The digest after some rows are replaced by others, without a pass over the rest."""
        digests = self.digest, self.holding(removed).digest, self.holding(added).digest
        sums = zip(*([int(part, 16) for part in one.split("-")] for one in digests), strict=True)
        return _spelled(whole - minus + plus for whole, minus, plus in sums)

    def narrowed(self, columns: set[str]) -> "Rows":
        """The same rows with only these columns."""
        if columns >= set(self.schema.columns):
            return self
        schema = self.schema.narrowed(columns)
        positions = [self.schema.position(column) for column in schema.columns]
        table = self.engine.view("formats/rows:narrow", rows=self.table, positions=positions)
        if isinstance(self.table, Packed) and len(positions) > 1:
            table = pack(table, self.table.separator)
        return replace(self, schema=schema, table=table.store())


def row_count(digest: str) -> int:
    return int(digest.partition("-")[0], 16)


def _spelled(sums: Iterable[int | None]) -> str:
    return "-".join(f"{int(part or 0):x}" for part in sums)
