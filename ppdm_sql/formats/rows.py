"""The one shape that every source is read into, and every output is written from."""

from dataclasses import dataclass, replace
from functools import cached_property

from ppdm_sql.engine import Engine, Table
from ppdm_sql.model.sheet import Dimension, Sheet

ROW_COLUMNS = {"row": "BIGINT", "cells": "VARCHAR[]"}


@dataclass(frozen=True)
class Rows:
    """`table` is (row BIGINT, cells VARCHAR[]): the values as text, spelled as they came.

    In `baskets` a row is a basket of at least one cell, none of them NULL or blank. In the other
    layouts it has one cell for each column. Ordered rows are numbered 1, 2, 3 ... in file order.
    The rows of a database server have no order: their numbers are only unique.
    """

    sheet: Sheet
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

    def known_as(self, digest: str) -> "Rows":
        """These rows, spared the pass that would work out their digest."""
        vars(self)["digest"] = digest
        return self

    @cached_property
    def digest(self) -> str:
        """Names the content, and its order if it has one. A NULL cell counts as an empty one."""
        sums = self.engine.rows("formats/digest", rows=self.table, ordered=self.ordered)[0]
        return "-".join(f"{int(part or 0):x}" for part in sums)

    def narrowed(self, columns: set[str]) -> "Rows":
        """The same rows with only these columns."""
        if columns >= set(self.sheet.columns):
            return self
        sheet = self.sheet.narrowed(columns)
        positions = [self.sheet.position(column) for column in sheet.columns]
        table = self.engine.make("formats/narrow", rows=self.table, positions=positions)
        return replace(self, sheet=sheet, table=table)
