"""Hierarchies that are made to suit a column: round bands, the calendar, prefixes or sets."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import floor, log10

import numpy as np

from ppdm_sql.model.feedback import notice
from ppdm_sql.tables.arrays import Ints
from ppdm_sql.tables.domains import Domain
from ppdm_sql.tables.hierarchies import ANY, Hierarchy

_LARGEST_SET = 16
_LONGEST_PREFIX = 16
_MOST_RARE = 10
_DIGITS = 15
_FEW_NODES = 20
_RANGE = re.compile(r"([-+]?\d+(?:\.\d+)?)(?:\.\.|-)([-+]?\d+(?:\.\d+)?)")


@dataclass(frozen=True)
class _Level:
    keys: Ints
    """By code: its node."""
    label: Callable[[int], str | None]
    """Of the node with this key."""


def automatic(domain: Domain, k: int) -> Hierarchy:
    if domain.is_codes:
        return prefixes(domain, k)
    return (ranges if domain.is_mostly_ordered else sets)(domain, k)


def ranges(domain: Domain, k: int) -> Hierarchy:
    otherwise = f"; to treat the column as text, add --hierarchy {domain.name}=sets"
    domain.require_numbers("A range", otherwise, sure=not domain.notation.has_sure_years)
    if domain.notation.formats:
        return _hierarchy(domain, _calendar(domain, k))
    return _hierarchy(domain, [_values(domain), *_bands(domain)])


def prefixes(domain: Domain, k: int) -> Hierarchy:
    longest = min(max(map(len, domain.values), default=1), _LONGEST_PREFIX + 1)

    def level(length: int) -> _Level:
        starts = [text[:length].ljust(longest, ANY) for text in domain.values]
        labels, keys = np.unique(np.array(starts, object), return_inverse=True)
        return _Level(keys, labels.__getitem__)

    return _hierarchy(domain, [_values(domain), *map(level, range(longest - 1, 0, -1))])


def sets(domain: Domain, k: int) -> Hierarchy:
    """The values from the commonest to the rarest, halved again and again."""
    count, levels = domain.size, [_values(domain)]
    ranks = np.argsort(np.argsort(-domain.counts[:-1], kind="stable"))

    def level(keys: Ints) -> _Level:
        def label(key: int) -> str | None:
            codes = np.flatnonzero(keys == key).tolist()
            return (
                _listed([domain.values[n] for n in codes]) if codes[1:] else domain.spelling(*codes)
            )

        return _Level(keys, label)

    # A list of rare values, such as surnames, would tell who is in the table.
    for halvings in () if _has_many_rare(domain, k) else range((count - 1).bit_length() - 1, 0, -1):
        if count <= _LARGEST_SET * 2**halvings:
            levels.append(level(ranks * 2**halvings // count))
    return _hierarchy(domain, levels)


def _has_many_rare(domain: Domain, k: int) -> bool:
    rare = int((domain.counts[:-1] < k).sum())
    return rare > min(_MOST_RARE, max(3, domain.size // 2))


def _listed(values: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter="|").writerow(sorted(values))
    return line.getvalue().removesuffix("\r\n")


def set_members(label: str) -> list[str]:
    """
    >>> set_members('a|"b|c"')
    ['a', 'b|c']
    """
    try:
        return next(csv.reader([label], delimiter="|"))
    except csv.Error:
        return [label]


def middle(label: str) -> float | None:
    """
    >>> middle("35..39"), middle("0,50..1,00"), middle("20-29"), middle("nurse")
    (37.0, 0.75, 24.5, None)
    """
    ends = _RANGE.fullmatch(label.replace(",", "."))
    return (float(ends[1]) + float(ends[2])) / 2 if ends else None


def _values(domain: Domain) -> _Level:
    return _Level(np.arange(domain.size), domain.spelling)


def _bands(domain: Domain) -> list[_Level]:
    """Widths of 5, 10, 50, 100 ... of the last digit, and at the top 2, 4 and 8 of the first."""
    numbers = domain.numbers[:-1]
    magnitude = floor(log10(np.abs(numbers).max() or 1)) + 1
    decimals = min(domain.decimals, _DIGITS - magnitude)
    units = np.round(numbers * 10.0**decimals).astype(np.int64)
    top = max(1, floor(log10(max(1, np.ptp(units) / 2))))
    widths = [step * 10**power for power in range(top) for step in (5, 10)]

    def level(width: int) -> _Level:
        def label(key: int) -> str:
            low, high = (
                Decimal(end).scaleb(-decimals) for end in (key * width, (key + 1) * width - 1)
            )
            return "..".join(f"{end:f}".replace(".", domain.notation.mark) for end in (low, high))

        return _Level(units // width, label)

    return [level(width) for width in (*widths, *(n * 10**top for n in (2, 4, 8)))]


def _calendar(domain: Domain, k: int) -> list[_Level]:
    days = np.floor(domain.numbers[:-1]).astype(np.int64)
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) + 1970 * 12

    def span(length: int) -> _Level:
        def label(key: int) -> str:
            ends = key * length, (key + 1) * length - 1
            texts = (f"{end // 12}" + f"-{end % 12 + 1:02}" * (length < 12) for end in ends)
            return "..".join(dict.fromkeys(texts))

        return _Level(months // length, label)

    years = [span(12 * count) for count in (1, 5, 10, 20, 40, 80)]
    if doubt := domain.notation.doubt:
        notice(f"{doubt} Until then they leave as whole years.")
        return years
    # A date that is mostly one person's, as a birthday is, never leaves.
    exact = [] if _has_many_rare(domain, max(k, 2)) else [_values(domain)]
    return [*exact, span(1), span(3), *years]


def _hierarchy(domain: Domain, levels: Sequence[_Level]) -> Hierarchy:
    """A missing value has only the root above it. Levels that merge little are left out."""
    kept, last = [], np.inf
    for level in levels:
        count = len(np.unique(level.keys))
        if count < last and (count <= _FEW_NODES or 4 * count <= 3 * last):
            kept.append(level)
            last = count
    entries = domain.size + domain.has_missing
    keys = [np.append(level.keys, level.keys.max(initial=0) + 1)[:entries] for level in kept]

    def name(level: int, code: int) -> str | None:
        if level == len(kept):
            return ANY
        if code == domain.size:
            return domain.spelling(code)
        return kept[level].label(int(keys[level][code]))

    return Hierarchy.of(np.array([*keys, np.zeros(entries, int)]), name, np.arange(entries))
