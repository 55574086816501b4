"""The rows at both ends of a file, by which its first and last ones are judged."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ppdm_sql.formats.files.flags import amount_of

_AMOUNT = re.compile(r"[$€£¥]?\s?([-+]?\d[\d.,'\s]{0,30}?)\s?[$€£¥%]?")
_PLAIN = re.compile(r"[-+]?\d+(?:[.,]\d+)?", re.ASCII)
_NO_VALUE = re.compile(
    r"(?i)[-\u2013\u2014?*.]*|[(\[]?(?:#?n[/.]?a\.?|nan|null|none|nil|blank|unknown|missing)[)\]]?"
)


@dataclass(frozen=True)
class Doubt:
    """That some rows at one end are no data."""

    rows: int
    what: str
    why: str
    is_sure: bool


@dataclass(frozen=True)
class Sample:
    rows: Sequence[Sequence[str]] = ()
    """Trimmed, at least `width` wide, and none of them empty. Positions count from 0."""
    is_whole: bool = True
    gaps: tuple[int, ...] = ()
    """How many rows stand above each empty line."""
    is_spaced: bool = False
    """Whether spaces separate the cells, so that each word of a title is one."""
    width: int = 0
    layout: str = "baskets"
    missing: str | None = None
    basket: frozenset[int] = frozenset()
    item: frozenset[int] = frozenset()

    def has_value(self, cell: str) -> bool:
        return cell != self.missing and not _NO_VALUE.fullmatch(cell)

    def values(self, at: int) -> list[str]:
        return [row[at] for row in self.rows if self.has_value(row[at])]

    def is_flag(self, at: int) -> bool:
        return self.layout == "flags" and all(amount_of(x) is not None for x in self.values(at))

    def is_measure(self, at: int) -> bool:
        """Whether the column holds numbers or flags, and nothing else."""
        values = self.values(at)
        return bool(values) and (all(map(is_amount, values)) or self.is_flag(at))


def is_amount(cell: str) -> bool:
    return bool(_AMOUNT.fullmatch(cell))


def amounts(cell: str) -> list[Decimal]:
    """What a number may be worth. Its likeliest reading comes first.

    >>> amounts("€ 1.234,50"), amounts("1,234"), amounts("tea")
    ([Decimal('1234.50')], [Decimal('1.234'), Decimal('1234')], [])
    """
    if not (found := _AMOUNT.fullmatch(cell)):
        return []
    digits = re.sub(r"['\s]", "", found[1])
    ungrouped = (re.sub(rf"[{mark}](?=\d{{3}}(?!\d))", "", digits) for mark in ",.")
    readings = dict.fromkeys(x for x in (digits, *ungrouped) if _PLAIN.fullmatch(x))
    return [Decimal(text.replace(",", ".")) for text in readings]
