"""An item that is named twice in a basket counts once. Most data has no such repeat."""

from ppdm_sql.engine import Table

_LINES_AT_A_TIME = 125_000
_MOST_RANGES = 40


def distinct(lines: Table, *, in_order: bool = False) -> Table:
    """Each (basket, item) once, stored.

    Finding repeats is far quicker while the hash table fits the processor's cache, so they are
    sought in ranges of baskets. Unless the lines are in order, each range costs a whole scan.
    """
    engine = lines.engine
    if not engine.has_cheap_statements or (lines := lines.store()).count() <= _LINES_AT_A_TIME:
        return engine.make("store/repeats:facts", lines=lines)
    last = engine.value("store/repeats:last_basket", lines=lines)
    count = 1 + lines.count() // _LINES_AT_A_TIME
    width = 1 + last // min(count, _MOST_RANGES * (10 if in_order else 1))
    ranges = [
        engine.view("store/repeats:basket_range", lines=lines, first=first, width=width)
        for first in range(0, last + 1, width)
    ]
    tests = [
        engine.view("store/repeats:repeating", lines=part, number=n)
        for n, part in enumerate(ranges)
    ]
    if not (repeating := engine.union(tests).column()):
        return lines
    for number in repeating:
        ranges[number] = engine.view("store/repeats:facts", lines=ranges[number])
    return engine.union(ranges).store()
