"""Where a numeric column is cut: at equal widths, at equal frequencies, or by MDL."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from itertools import accumulate, pairwise

from ppdm_sql.formats.notation import EPOCH
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables.domains import Domain

_MOST_BINS = 10_000
# A cut is rounded to this many digits of a bin's width, so that its label states it exactly.
_DIGITS = 6


@dataclass(frozen=True)
class Binning:
    method: str
    count: int = 0
    target: str = ""

    @classmethod
    def parse(cls, setting: str, schema: SourceSchema) -> "Binning":
        method, colon, detail = (part.strip() for part in setting.partition(":"))
        method, detail = (method.lower(), detail) if colon else ("width", method)
        if method == "mdl" and detail:
            return cls(method, target=schema.column(detail))
        countable = detail.isdecimal() and len(detail) < 9 and 1 <= int(detail) <= _MOST_BINS
        if method in ("width", "frequency") and countable:
            return cls(method, int(detail))
        raise InputError(
            f"--bins cannot read {setting!r}. Write COL=10 for equal widths, COL=frequency:10 or "
            f"COL=mdl:CLASS, with 1 to {_MOST_BINS:,} bins. Leave out COL= for all numeric columns."
        )

    def cuts(self, rows: Rows, domain: Domain) -> list[Decimal]:
        """The upper end of every bin but the last, in rising order."""
        otherwise = f", or leave it out with --ignore {domain.name}"
        numbers = domain.require_numbers("--bins", otherwise)[:-1].tolist()
        if self.method == "mdl":
            from ppdm_sql.tables.mdl import boundaries

            pairs = boundaries(rows, domain.name, self.target)
            return sorted((_exact(below) + _exact(above)) / 2 for below, above in pairs)
        low, high = _exact(min(numbers)), _exact(max(numbers))
        if self.method == "width":
            width = (high - low) / self.count
            scale = _DIGITS - width.adjusted()
            steps = ((low + n * width).scaleb(scale) for n in range(1, self.count))
            cuts = {step.to_integral_value().scaleb(-scale) for step in steps}
        else:
            ordered = sorted(zip(numbers, domain.counts[:-1].tolist(), strict=True))
            running = list(accumulate(count * self.count for _, count in ordered))
            goals = (n * running[-1] // self.count for n in range(1, self.count))
            cuts = {_exact(ordered[bisect_left(running, goal)][0]) for goal in goals}
        return sorted(cut for cut in cuts if cut < high)


def _exact(number: float) -> Decimal:
    return Decimal(repr(number))


def labels(cuts: Sequence[Decimal], are_dates: bool = False) -> list[str]:
    """
    >>> labels([Decimal("24.30"), Decimal("100")])
    ['(-inf..24.3]', '(24.3..100]', '(100..inf)']
    >>> labels([Decimal(31)], are_dates=True)
    ['(-inf..1970-02-01]', '(1970-02-01..inf)']
    """
    days = (str(EPOCH.date() + timedelta(int(cut))) for cut in cuts)
    ends = ["-inf", *(days if are_dates else (f"{cut.normalize():zf}" for cut in cuts)), "inf"]
    return [f"({low}..{high}{')' if high == 'inf' else ']'}" for low, high in pairwise(ends)]
