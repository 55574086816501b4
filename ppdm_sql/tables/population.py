"""A table's people as the options see them: their classes, and what each class must offer."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.options import Anonymity
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Ints
from ppdm_sql.tables.census import Census, Column
from ppdm_sql.tables.demands import Demands
from ppdm_sql.tables.request import Request


class Population:
    def __init__(self, rows: Rows, options: Anonymity) -> None:
        people.require_local(rows, "--k")
        self.rows, self.options = rows, options
        self.request = request = Request.of(options, rows.schema)
        members = people.members(rows, request.ids)
        self.census = Census(rows, [*request.quasi, *request.sensitive], members)
        self.size = self.census.size
        self.quasi: Sequence[Column] = self.census.columns[: len(request.quasi)]

    @cached_property
    def demands(self) -> Demands:
        return Demands.of(self.options, self.census, self.request.sensitive)

    @cached_property
    def classes(self) -> Ints:
        """By person."""
        return self.census.classes(self.quasi)

    @property
    def smallest_class(self) -> int | None:
        return int(np.bincount(self.classes).min()) if self.size else None

    @property
    def meets_demands(self) -> bool:
        return bool(self.demands.met(self.classes, np.arange(self.size)).all())

    @property
    def unit(self) -> str:
        """What k counts: a `person`, a `row` or a `basket`."""
        layout = self.rows.schema.layout
        has_several_rows = layout.row_is_basket and self.size < self.rows.table.count()
        return "person" if self.options.person or has_several_rows else layout.unit

    def counted(self, number: int, kind: str = "") -> str:
        return counted(number, kind + self.unit).replace("persons", "people")
