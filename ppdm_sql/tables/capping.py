"""Top and bottom coding: the rare extremes of a column are written as its cap."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np

from ppdm_sql.editing.draft import Draft
from ppdm_sql.formats.notation import EPOCH
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Anonymity
from ppdm_sql.store.star import Star
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Bools
from ppdm_sql.tables.census import Census, Column
from ppdm_sql.tables.request import Request


@dataclass(frozen=True)
class _Cap:
    column: Column
    side: str
    text: str

    @property
    def limit(self) -> Decimal:
        try:
            if self.column.domain.notation.formats:
                return Decimal((datetime.fromisoformat(self.text) - EPOCH).days)
            if (limit := Decimal(self.text)).is_finite():
                return limit
        except (ValueError, ArithmeticError, TypeError):
            pass
        form = (
            "a date such as 1930-01-01"
            if self.column.domain.notation.formats
            else "a number such as 1250.5"
        )
        raise InputError(
            f"--{self.side}-code takes {form} for {self.column.name!r}, not {self.text!r}."
        )

    @property
    def beyond(self) -> Bools:
        numbers, limit = self.column.numbers, float(self.limit)
        return numbers > limit if self.side == "top" else numbers < limit

    @property
    def words(self) -> str:
        return f"of {self.column.name!r} {'above' if self.side == 'top' else 'below'} {self.text}"


class Capping:
    def __init__(self, options: Anonymity) -> None:
        self.options = options
        self._applied: list[tuple[dict[str, Any], str]] = []
        """What was done for each cap: its JSON and its sentence."""

    def plan(self, draft: Draft) -> Draft:
        if self._applied:
            return draft
        census, caps = self._caps(draft.base.rows)
        labels = {}
        for column in census.columns:
            own = [cap for cap in caps if cap.column is column]
            column.domain.require_numbers(f"--{own[0].side}-code")
            if own[0].limit < own[-1].limit:
                raise InputError(f"--top-code of {column.name!r} lies below its --bottom-code.")
            numbers = np.select([cap.beyond for cap in own], [float(c.limit) for c in own], np.nan)
            decimals = max(-int(cap.limit.normalize().as_tuple().exponent) for cap in own)
            labels[column.name] = column.labels(numbers, max(0, decimals - column.domain.decimals))
        for cap in caps:
            changed = int(cap.beyond.sum())
            fields = {
                "column": cap.column.name,
                "side": cap.side,
                "at": cap.text,
                "changed": changed,
            }
            self._applied.append((fields, f"Capped {counted(changed, 'value')} {cap.words}."))
        return draft.with_rows(census.relabelled(draft.base.rows, labels))

    def check(self, released: Star, original: Star | None) -> Finding:
        """A quasi-identifier is not checked: its labels are no values."""
        quasi = Request.of(self.options, released.rows.schema).quasi
        faults = tuple(
            f"The file has {counted(count, 'value')} {cap.words} (--{cap.side}-code)."
            for cap in self._caps(released.rows)[1]
            if cap.column.name not in quasi and (count := int(cap.beyond.sum()))
        )
        fields = {"caps": [fields for fields, _ in self._applied]}
        return Finding(faults, fields, tuple(note for _, note in self._applied))

    def _caps(self, rows: Rows) -> tuple[Census, list[_Cap]]:
        people.require_local(rows, "--top-code" if self.options.top_code else "--bottom-code")
        request = Request.of(self.options, rows.schema)
        census = Census(rows, list(request.tops | request.bottoms))
        sides = ("top", request.tops), ("bottom", request.bottoms)
        return census, [_Cap(census[c], side, at) for side, caps in sides for c, at in caps.items()]
