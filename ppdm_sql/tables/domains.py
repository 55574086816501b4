"""The values that a column holds, and what kind of thing they are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.labels import fold
from ppdm_sql.model.schema import SourceSchema

_POSTCODE_NAME = re.compile(r"zip|post(al)?[ _-]?code|^postal$|plz|pin[ _-]?code", re.IGNORECASE)
_CODE = re.compile(r"(?=.*\d)[A-Za-z0-9][A-Za-z0-9 -]{2,11}")
_MOST_DECIMALS = 15


@dataclass(slots=True)
class Value:
    """All spellings that fold alike, under the commonest of them."""

    spelling: str | None
    count: int
    number: float | None = None
    moment: float | None = None

    @property
    def text(self) -> str:
        return (self.spelling or "").strip()


class Domain:
    """A column's values. Their codes are their places in `values`; `missing` comes after them."""

    def __init__(self, name: str, schema: SourceSchema, spellings: Table, place: int) -> None:
        self.name, self.schema = name, schema
        self.source = {"spellings": spellings, "place": place}
        """The slots that find this column's spellings in SQL."""
        self.values: list[Value] = []
        self.missing: Value | None = None
        self.spellings: list[str | None] = []
        self.places: dict[str, int] = {}
        """The code of each folded value."""
        codes = []
        for row in spellings.engine.rows("tables/domains:spellings_of", **self.source):
            value = Value(*row)
            self.spellings.append(value.spelling)
            if self.is_missing(text := value.text):
                self.missing = self.missing or Value(value.spelling, 0)
                self.missing.count += value.count
                codes.append(-1)
                continue
            codes.append(self.places.setdefault(self.fold(text), len(self.values)))
            if codes[-1] < len(self.values):
                self.values[codes[-1]].count += value.count
            else:
                self.values.append(value)
        self.codes = [len(self.values) if code < 0 else code for code in codes]
        """The code of each of `spellings`."""

    def fold(self, text: str) -> str:
        return fold(text, self.schema.case_sensitive)

    def identity(self, text: str) -> str:
        """What another file's text is matched by. `39.0` is `39`, as a frame with gaps has it."""
        return self.fold(re.sub(r"^(-?\d+)\.0+$", r"\1", text))

    def is_missing(self, text: str) -> bool:
        return text in ("", self.schema.missing, self.schema.blocked)

    @cached_property
    def is_numeric(self) -> bool:
        return bool(self.values) and all(value.number is not None for value in self.values)

    @property
    def is_mostly_numeric(self) -> bool:
        return 2 * sum(value.number is not None for value in self.values) > len(self.values)

    @property
    def is_dates(self) -> bool:
        return bool(self.values) and all(value.moment is not None for value in self.values)

    @cached_property
    def is_codes(self) -> bool:
        """Like postcodes: a prefix means something, and arithmetic does not."""
        if _POSTCODE_NAME.search(self.name):
            return all(len(value.text) <= 12 for value in self.values)
        if self.is_dates or not all(_CODE.fullmatch(value.text) for value in self.values):
            return False
        return not self.is_mostly_numeric or any(v.text[0] == "0" for v in self.values)

    @property
    def is_quantity(self) -> bool:
        return self.is_numeric and not self.is_codes

    @property
    def decimals(self) -> int:
        """The most decimal places that a number is written with."""
        places = (-int(Decimal(value.text).as_tuple().exponent) for value in self.values)
        return min(max(0, *places), _MOST_DECIMALS)

    def numbers(self, purpose: str, otherwise: str = "") -> list[float]:
        """The number of each value. `purpose` names the option that needs them."""
        if not self.values:
            raise InputError(f"{purpose} needs numbers, but column {self.name!r} has no values.")
        for value in self.values:
            if value.number is None:
                raise InputError(
                    f"{purpose} needs numbers, but column {self.name!r} holds {value.text!r}. "
                    f"Correct it, or add --missing {value.text!r} if it means no value{otherwise}."
                )
        return [value.number or 0.0 for value in self.values]


def weighted_domains(weighted: Table, schema: SourceSchema, names: Sequence[str]) -> list[Domain]:
    """The domains in a table (cells, weight) whose cells are those of the named columns."""
    spellings = weighted.engine.make("tables/domains:spellings", weighted=weighted)
    return [Domain(name, schema, spellings, place) for place, name in enumerate(names, 1)]


def domains(rows: Rows, names: Sequence[str]) -> list[Domain]:
    if not names:
        return []
    positions = [rows.schema.position(name) for name in names]
    selected = rows.engine.view("tables/domains:selected", rows=rows.table, positions=positions)
    return weighted_domains(selected, rows.schema, names)
