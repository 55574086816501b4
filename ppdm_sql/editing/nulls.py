"""NULL and the empty text, which a typed source tells apart and a CSV file or workbook does not."""

from collections.abc import Sequence

from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats.files.typed import listing
from ppdm_sql.formats.rows import Rows

_UNTYPED = ("text", "xlsx", "arff")
_MAY_BE_EMPTY = ("VARCHAR", "BLOB", "ENUM")


def are_distinct(source: Rows) -> bool:
    return source.schema.layout.has_columns and source.schema.style.get("type") not in _UNTYPED


def usual_positions(source: Rows) -> tuple[list[int], Table | None]:
    """The positions whose blank is usually NULL, and an overlay that repeats the exceptions."""
    engine, types = source.engine, dict(enumerate(source.schema.types, 1))
    tests = {
        at: [
            engine.compose(t, at=Sql(str(at)))
            for t in ("editing/nulls:null", "editing/nulls:empty")
        ]
        for at, kind in types.items()
        if kind.startswith(_MAY_BE_EMPTY)
    }
    if not tests:
        return list(types), None
    counts = (engine.compose("editing/nulls:count", test=t) for two in tests.values() for t in two)
    [found] = engine.rows("editing/nulls:counts", rows=source.table, counts=listing(counts))
    empty, unusual = set(), []
    for at, nulls, empties in zip(tests, found[::2], found[1::2], strict=True):
        if empties > nulls:
            empty.add(at)
        if nulls and empties:
            unusual.append(tests[at][at not in empty])
    positions = [at for at in types if at not in empty]
    if not unusual:
        return positions, None
    rows = engine.make("editing/nulls:unusual", rows=source.table, tests=listing(unusual))
    return positions, engine.local.view("editing/nulls:repeated", rows=engine.local.take(rows))


def as_usual(rows: Table, nulls: Sequence[int]) -> Table:
    return rows.engine.view("editing/nulls:as_usual", rows=rows, nulls=list(map(int, nulls)))
