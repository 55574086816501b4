"""The cells and rows that moves take from one basket to another."""

from functools import cached_property

from ppdm_sql.editing.columns import basket_columns
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.store.star import Star


class MovedLines:
    """All tables are local."""

    def __init__(self, base: Star, rows: Table, moves: Table, after: Table) -> None:
        """`rows` (row, basket, cells) and `after` (basket, item) cover donors and receivers."""
        self.base, self.local, self.rows = base, base.engine.local, rows
        self.lines = self.local.make(
            "editing/moves:lines",
            mentions=layouts.mentions(base.rows, rows),
            spellings=self.local.take(base.spellings),
            followers=list(base.vocabulary.followers),
            moves=moves,
            after=after,
        )
        """(row, basket, position, item, spelling, receiver, stays): the cells of real items."""

    @cached_property
    def basket_positions(self) -> list[int]:
        schema = self.base.rows.schema
        return schema.basket_positions + [schema.position(c) for c in basket_columns(self.base)]

    def rehomed(self, lenders: Table | None = None) -> Table:
        """(row, basket, cells): a long table's moved rows, with their new baskets' columns.

        These come from each row's lender (row, basket, lender), or else from the first row that
        stays in the basket.
        """
        return self.local.view(
            "editing/moves:rehomed",
            rows=self.rows,
            lenders=lenders or self.local.view("editing/moves:first_lenders", lines=self.lines),
            positions=self.basket_positions,
        )
