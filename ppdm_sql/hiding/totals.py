"""`--totals-by`: the cells that no line may leave, so that each item's totals there stay exact."""

from collections.abc import Sequence
from functools import cached_property

from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.hiding.views import columns_of_baskets, kept_values
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.findings import Finding
from ppdm_sql.store.star import Star

_NAMED = 3


class Totals:
    def __init__(self, star: Star, columns: Sequence[str]) -> None:
        """`star` has all the loaded columns: those of a cell need not leave."""
        schema = star.rows.schema
        self.star, self.columns = star, tuple(dict.fromkeys(map(schema.column, columns)))
        for name in set(self.columns) - {*columns_of_baskets(star), *schema.value_columns}:
            raise InputError(
                "--totals-by takes columns that many baskets share and that have one value for "
                f"each basket, such as a store or a week. {name!r} is not one."
            )

    @cached_property
    def cells(self) -> Table:
        """(basket, id, cell) on the data's engine. A cell is its columns' values in one text."""
        return self._cells_of(self.star)

    def check(self, released: Star, original: Star, *, is_foreign: bool = False) -> Finding:
        """Count each item's rows in each cell, on both sides. Their amounts travel with them.

        A file that `is_foreign` may have other values in the cells' columns, so its own count.
        """
        engine, local = released.engine, released.engine.local
        before = self._counts(original, self._placed(original))
        has_own = is_foreign and set(self.columns) <= set(released.rows.schema.columns)
        changed = engine.rows(
            "hiding/totals:changed",
            before=before if before.engine is engine else local.take(before),
            after=self._counts(released, (self._cells_of if has_own else self._placed)(released)),
            most=_NAMED,
        )
        faults = tuple(
            f"{released.vocabulary.label(item)} has {counted(now, 'line')} in {cell}, and had "
            f"{was:,}."
            for cell, item, was, now in changed
        )
        note = f"Within each {' and '.join(self.columns)}, every item keeps its total."
        return Finding(faults, {"totals_by": list(self.columns)}, () if faults else (note,))

    def _cells_of(self, star: Star) -> Table:
        engine, values = star.engine, kept_values(star, self.columns)
        cells = engine.view("hiding/totals:no_cell", ids=star.ids)
        for number, name in enumerate(self.columns):
            cells = engine.view(
                "hiding/totals:with_column",
                cells=cells,
                values=values,
                position=star.rows.schema.position(name),
                name=f"{', ' if number else ''}{name}=",
            )
        return cells.store()

    def _placed(self, star: Star) -> Table:
        """A long table's baskets are found by id, as their keys follow the order of its rows."""
        engine = star.engine
        cells = self.cells if self.cells.engine is engine else engine.local.take(self.cells)
        if star.rows.schema.layout.row_is_line:
            return engine.view("hiding/totals:by_id", cells=cells, ids=star.ids)
        return cells

    def _counts(self, star: Star, cells: Table) -> Table:
        engine = star.engine
        return engine.view(
            "hiding/totals:counts",
            mentions=layouts.mentions(star.rows, star.located, placed=False),
            spellings=star.spellings,
            followers=engine.put({"item": "INTEGER"}, zip(star.vocabulary.followers)),
            cells=cells,
        )
