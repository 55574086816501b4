"""The cells and rows that moves take from one basket to another."""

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

        self.first_lenders = self.local.view(
            "editing/moves:first_lenders", lines=self.lines, rows=rows
        )

    def with_cells(self, cells: Table) -> Table:
        """These changes (row, basket, position, value), and those that the moves make to cells."""
        return self.local.make(
            "editing/moves:with_cells",
            cells=cells,
            lines=self.lines,
            rows=self.rows,
            has_own_cell=not self.base.rows.schema.layout.cell_is_label,
        )

    def rehomed(self, lenders: Table | None = None) -> Table:
        """(row, basket, cells): a long table's moved rows, with their new baskets' columns.

        These come from each row's lender (row, basket, lender), or else from any row that
        stays in the basket.
        """
        schema = self.base.rows.schema
        return self.local.view(
            "editing/moves:rehomed",
            rows=self.rows,
            lenders=lenders or self.first_lenders,
            positions=[schema.position(c) for c in schema.basket + basket_columns(self.base)],
        )
