"""Whether the row under a header gives the columns' units."""

import re
from dataclasses import replace

from ppdm_sql.formats.files.sample import Doubt, Sample, is_amount

_FEWEST_BELOW = 2
_WORDS = (
    r"[kmcµu]?[gml]|lbs?|oz|t|in|ft|mi|m?s|sec|min|h|hrs?|hours?|days?|weeks?|months?|years?|yrs?"
    r"|k?wh?|v|hz|[kmg]b|°[cf]?|mmhg|mmol|dl|bpm|%|percent|[$€£¥]|k?(?:eur|usd|gbp|chf|jpy|cny|inr)"
    r"|euros?|dollars?|pcs?|pieces?|stk|units?|each|ea|qty|count|no|nr|#|id|code|name|text|string"
    r"|number|numeric|int|integer|float|date|time|bool|boolean|flag"
)
_UNIT = re.compile(
    rf"(?i)(?:in )?(?:{_WORDS})[23²³.]?(?: ?(?:/|per ) ?(?:{_WORDS})[23²³]?)?"
    r"|[(\[][^\d()\[\]][^()\[\]]*[)\]]|\(?(?:0/1|1/0|y/n|yes/no|t/f|true/false|m/f)\)?"
    r"|(?:(?:yy|yyyy|mm|dd|hh|ss)[-/.: ]?){2,}"
)
_RULE = re.compile(r"[-=_\u2013\u2014]+")


def judge(sample: Sample) -> Doubt | None:
    if len(sample.rows) <= _FEWEST_BELOW:
        return None
    row, below = sample.rows[0][: sample.width], replace(sample, rows=sample.rows[1:])
    if any(map(is_amount, row)):
        return None
    filled = [at for at, cell in enumerate(row) if cell and cell != sample.missing]
    if filled and all(_RULE.fullmatch(row[at]) for at in filled):
        return _rule(sample, below, filled)
    said = [at for at in filled if sample.has_value(row[at])]
    if any(row[at] in below.values(at) or sample.is_flag(at) for at in said):
        return None
    units = [at for at in said if _UNIT.fullmatch(row[at])]
    odd = [at for at in said if below.is_measure(at) and (at in units or row[at].isalpha())]
    bracketed = len(said) > 1 and all(
        row[at][0] in "([" and not any(x[0] in "([" for x in below.values(at)) for at in said
    )
    # Brackets alone are no sign: (direct) and (not set) are values.
    if (bracketed and any(map(below.is_measure, said))) or (
        set(odd) & set(units) and units == said
    ):
        return Doubt(1, "a row of units", "", True)
    if len(odd) > 1 or set(odd) & set(units):
        return Doubt(1, "a row of units", "it has words where the others have numbers", False)
    return None


def _rule(sample: Sample, below: Sample, filled: list[int]) -> Doubt | None:
    """Dashes underline a header, unless the data uses them too. A single one is an empty cell."""
    marks = {sample.rows[0][at] for at in filled}
    if max(map(len, marks)) == 1 or any(marks.intersection(row) for row in below.rows):
        return None
    return Doubt(1, "a row of units", "", True)
