"""Whether the last rows of a table sum up the others."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from statistics import mean

from ppdm_sql.formats.files.flags import amount_of
from ppdm_sql.formats.files.sample import Doubt, Sample, amounts, is_amount

_MOST_ROWS = 5
_FEWEST_SUMMED = 3
# A number up to this many times its column's largest may be the sum by chance.
_BY_CHANCE = 3
_AVERAGE = re.compile("(?i)average|mean")
_LABEL = re.compile(
    r"(?i)\W*(?:(?:grand|sub|overall|column)[ -]?)?"
    r"(?:total(?:s|e|es|t)?|totaal|sum(?:s|me|a|ma)?|somme|gesamt(?:summe|ergebnis)?|average|mean"
    r"|合计|合計|总计|итого)"
    r"(?: (?:général|general|result|sales|amount))?(?:\W+\d+(?: \w+)?)?\W*"
)


def judge(sample: Sample) -> Doubt | None:
    count = 0
    while count < min(_MOST_ROWS, len(sample.rows) - 1) and _label(sample.rows[~count], sample):
        count += 1
    if not count:
        return _unlabelled(sample) if len(sample.rows) > _FEWEST_SUMMED else None
    above, closing = replace(sample, rows=sample.rows[:-count]), sample.rows[-count:]
    if all(_is_a_grade(row, above) for row in closing):
        return None
    for row in closing:
        at = next(at for at, cell in enumerate(row) if cell)
        # Subtotals or a company of that name: either way the last row is one of many.
        if any(other[at : at + 1] == [row[at]] for other in above.rows):
            why = f"it holds sums, but {row[at]!r} also stands further up"
            return Doubt(count, "totals", why, False) if _sums(row, above) else None
    if any(_sums(row, above) or _lacks_key(row, above) for row in closing):
        return Doubt(count, "totals", "", True)
    if all(_is_like_the_others(row, above) for row in closing):
        return None
    return Doubt(count, "totals", "it has that label, but its numbers are not the sums", False)


def _label(row: Sequence[str], sample: Sample) -> bool:
    """Whether the row holds a word such as Total, and after it nothing but numbers."""
    first, *rest = (cell for cell in row if cell)
    if not _LABEL.fullmatch(first) or not all(is_amount(x) for x in rest if sample.has_value(x)):
        return False
    # With a basket's id beside it, the word is an item's name.
    return not (row.index(first) in sample.item and any(row[at] for at in sample.basket))


def _unlabelled(sample: Sample) -> Doubt | None:
    row, above = sample.rows[-1], replace(sample, rows=sample.rows[:-1])
    filled = [at for at, cell in enumerate(row) if sample.has_value(cell)]
    if not all(is_amount(row[at]) for at in filled):
        return None
    if sample.layout == "long" and not any(not row[at] for at in sample.basket | sample.item):
        return None
    # A flag that is never set has no values to add up.
    if not all(_reaches_sum(row[at], at, above) or not above.values(at) for at in filled):
        return None
    if not (sums := [at for at in _sums(row, above) if at not in sample.basket]):
        return None
    are_flags, has_gaps = above.is_flag(sums[0]), _lacks_values(row, above)
    if not (has_gaps or any(_stands_out(above, at) for at in sums)):
        return None
    if are_flags or len(sums) > 1 or (sample.layout != "flags" and has_gaps):
        is_sure = are_flags or (len(sums) > 1 and (has_gaps or sample.is_whole))
        return Doubt(1, "totals", "it holds nothing but what may be a column's sum", is_sure)
    return None


def _stands_out(above: Sample, at: int) -> bool:
    """Whether the column's sum is unlike its values: far larger, or a number below ticks."""
    parts = _parts(above, at)
    return sum(parts) > _BY_CHANCE * max(parts) or not any(map(is_amount, above.values(at)))


def _is_a_grade(row: Sequence[str], above: Sample) -> bool:
    """Whether Average opens a full row as Good or Poor would, beside no column's mean."""
    if not _AVERAGE.search("".join(row)) or _lacks_values(row, above) or _lacks_key(row, above):
        return False
    return not any(
        not above.is_whole or _is_rounded(x, mean(_parts(above, at)))
        for at in range(above.width)
        if above.is_measure(at) and _parts(above, at)
        for x in amounts(row[at])
    )


def _is_rounded(stated: Decimal, exact: Decimal) -> bool:
    return 2 * abs(stated - exact) <= Decimal(10) ** int(stated.as_tuple().exponent)


def _sums(row: Sequence[str], above: Sample) -> list[int]:
    """The positions that hold a sum which is more than any one of its parts."""
    return [
        at
        for at, cell in enumerate(row)
        if _reaches_sum(cell, at, above) and sum(parts := _parts(above, at)) > max(parts, default=0)
    ]


def _reaches_sum(cell: str, at: int, above: Sample) -> bool:
    """Whether the cell is its column's sum or, where the middle is unseen, enough for it."""
    if not ((stated := amounts(cell)) and at < above.width and above.is_measure(at)):
        return False
    parts = _parts(above, at)
    total, rounding = sum(parts), Decimal("0.005") * any(part != int(part) for part in parts)
    return any(abs(x - total) <= rounding if above.is_whole else x >= total for x in stated)


def _parts(above: Sample, at: int) -> list[Decimal]:
    if above.is_flag(at):
        return [Decimal(amount_of(mark) or 0) for mark in above.values(at)]
    return [worth for value in above.values(at) for worth in amounts(value)[:1]]


def _lacks_key(row: Sequence[str], above: Sample) -> bool:
    """Whether the row could be no line of a long table, or no row of flags."""
    if above.layout == "long":
        return any(not row[at] for at in above.basket | above.item) or any(
            above.is_measure(at) and not is_amount(row[at]) for at in above.basket
        )
    return any(
        above.values(at) and above.is_flag(at) and above.has_value(cell) and amount_of(cell) is None
        for at, cell in enumerate(row[: above.width])
    )


def _lacks_values(row: Sequence[str], above: Sample) -> bool:
    return any(not row[at] and all(other[at] for other in above.rows) for at in range(above.width))


def _is_like_the_others(row: Sequence[str], above: Sample) -> bool:
    """Whether a name such as Total opens a full row whose numbers are too small to be sums."""
    first = next(at for at, cell in enumerate(row) if cell)
    measures = [at for at in range(above.width) if row[at] and above.is_measure(at)]
    if first in measures or _lacks_values(row, above) or _AVERAGE.search(row[first]):
        return False
    return all(
        x <= max(_parts(above, at), default=0) for at in measures for x in amounts(row[at])[:1]
    )
