"""Numbers and dates as people write them. Each column is read in one way, chosen by all its values.

DuckDB does the parsing. A date is held as the days since 1970, so that it is a number too.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from ppdm_sql.engine import Engine, Sql, Table
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.schema import SourceSchema

if TYPE_CHECKING:
    from sqlglot import exp

MISSING_MARKS = [
    *("-", "--", "---", ".", "..", "?", "??", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>"),
    *("nan", "nat", "null", "\\n", "nil", "(blank)", "(null)", "missing", "unknown", "refused"),
    *("not known", "not available", "not stated", "no answer"),
]
"""What programs and questionnaires write for "no value", in lower case."""
EPOCH = datetime(1970, 1, 1)

_UNIT = "[$\u20ac\u00a3\u00a5%]"
_SPACE = " \u00a0\u202f"
_PLAIN = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?"
_TIME = re.compile(r"(?i)([ T,]+)\d\d?:\d\d(:\d\d)?(\.\d+)?( ?[ap]m)?$")
_ORDERS = ("dmy", "mdy", "ymd")


def _number_pattern(mark: str, other: str) -> str:
    groups = f"[{other}'\u2019{_SPACE}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({groups}\d{{3}})+|[1-9]\d?({groups}\d\d)+{groups}\d{{3}})"
    unit = f"([{_SPACE}]?{_UNIT}[{_SPACE}]?)?"
    return rf"[-+]?{unit}-?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d{{1,2}})?{unit}"


_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


@dataclass(frozen=True)
class Notation:
    """How most values of a column are written. With no `mark` and no `formats` they are text."""

    mark: str = ""
    """The decimal mark of numbers."""
    formats: tuple[str, ...] = ()
    """The `strptime` formats of dates, the commonest first."""
    is_standard: bool = False
    """Whether a plain CAST reads the values."""
    doubt: str = ""
    """If the values can be read in two ways: a sentence that says so, and what to type."""
    has_sure_years: bool = False
    """Whether all readings of doubtful dates agree on the year."""

    def require_sure(self) -> None:
        if self.doubt:
            raise InputError(self.doubt)

    def read(self, engine: Engine, cell: Sql) -> Sql:
        """The trimmed cell as a number's or a timestamp's standard text, or NULL if it is none."""
        if self.formats:
            return engine.compose("formats/notation:date", cell=cell, formats=list(self.formats))
        if self.is_standard or not self.mark:
            return engine.compose("formats/notation:plain_number", cell=cell, pattern=_PLAIN)
        slots = {"cell": cell, "pattern": _PATTERNS[self.mark], "mark": self.mark}
        return engine.compose("formats/notation:number", **slots)

    def write(self, numbers: Iterable[float], decimals: int, like: str) -> list[str]:
        """The numbers as the column writes them, with the unit of the value `like`."""
        if self.formats:
            moments = (EPOCH + timedelta(seconds=round(days * 86400)) for days in numbers)
            return [moment.strftime(self.formats[0]) for moment in moments]
        before, after = re.split(r"[-+.,]?\d(?:.*\d)?[.,]?", like.lstrip("+-"), maxsplit=1)
        texts = (f"{before}{number:z.{decimals}f}{after}" for number in numbers)
        return list(texts) if self.mark == "." else [text.replace(".", ",") for text in texts]


def detect(spellings: Table, schema: SourceSchema, column: str) -> Notation:
    """`spellings` has a row (text, total) for each trimmed value that is no mark for missing."""
    engine = spellings.engine
    values, plain, grouped, whole, digits = engine.rows(
        "formats/notation:survey", spellings=spellings, plain=_PLAIN
    )[0]
    is_typed = bool(schema.types) and schema.types[schema.position(column) - 1] != "VARCHAR"
    mark, date_format = (_stated(schema, option, column) for option in ("decimal", "date_format"))
    if date_format and (dates := _stated_dates(spellings, schema, column, date_format, values)):
        return dates
    if 2 * digits <= values:
        return Notation()
    # 41.218 beside 950 may be thousands. A program that writes decimals gives all values some.
    may_be_thousands = grouped and whole and grouped + whole == values
    if plain == values and (is_typed or mark == "." or not (mark or may_be_thousands)):
        return Notation(".", is_standard=True)
    return _numbers(spellings, column, mark, values) or _dates(spellings, column, values)


def _stated(schema: SourceSchema, option: str, column: str) -> str:
    given = schema.notations.get(option, {})
    named = (setting for name, setting in given.items() if name and _is(schema, name, column))
    return next(named, given.get("", ""))


def _is(schema: SourceSchema, name: str, column: str) -> bool:
    """A release may lack a column that its data set's options name."""
    try:
        return schema.column(name) == column
    except InputError:
        return False


def _numbers(spellings: Table, column: str, mark: str, values: int) -> Notation | None:
    engine = spellings.engine
    point, comma = (Notation(one).read(engine, Sql("text")) for one in ".,")
    fits: dict[str, int] = {}
    fits["."], fits[","], twofold, units = engine.rows(
        "formats/notation:number_fits", spellings=spellings, point=point, comma=comma, unit=_UNIT
    )[0]
    best = mark if mark and 2 * fits[mark] > values else max(fits, key=fits.__getitem__)
    if 2 * fits[best] <= values or units > 1:
        return None
    if mark or fits["."] != fits[","] or twofold is None:
        return Notation(best)
    return Notation(
        best,
        doubt=f"Column {column!r} holds {twofold!r}, and no value shows whether that is thousands "
        "or a fraction. Name the decimal mark: --decimal point or --decimal comma.",
    )


def _stated_dates(
    spellings: Table, schema: SourceSchema, column: str, stated: str, values: int
) -> Notation | None:
    """A format that is given for all columns applies to those that it fits."""
    notation = Notation(formats=(stated,))
    date = spellings.engine.compose("formats/notation:formatted", cell=Sql("text"), format=stated)
    fit, misfit = spellings.engine.rows("formats/notation:fit", spellings=spellings, value=date)[0]
    if 2 * fit > values:
        return notation
    if values and any(
        name and _is(schema, name, column) for name in schema.notations["date_format"]
    ):
        raise InputError(f"--date-format {stated} does not fit {misfit!r} in column {column!r}.")
    return None


def _dates(spellings: Table, column: str, values: int) -> Notation:
    engine = spellings.engine
    samples = engine.view("formats/notation:shapes", spellings=spellings).column()
    shapes = [{o: found for o in _ORDERS if (found := _format(text, o))} for text in samples]
    readings = dict.fromkeys(
        tuple(dict.fromkeys(shape.get(order, min(shape.values())) for shape in shapes if shape))
        for order in _ORDERS
    )
    fits: dict[Notation, Any] = {}
    for formats in readings if any(shapes) else [("%Y-%m-%d %H:%M:%S",)]:
        date = (notation := Notation(formats=formats)).read(engine, Sql("text"))
        fits[notation] = engine.rows("formats/notation:date_fit", spellings=spellings, date=date)[0]
    most = max(fit for fit, _, _ in fits.values())
    if 2 * most <= values:
        return Notation()
    best, *rivals = (notation for notation, (fit, _, _) in fits.items() if fit == most)
    if not (rivals := [other for other in rivals if fits[other] != fits[best]]):
        return best
    ways = " or ".join(f"--date-format '{one.formats[0]}'" for one in (best, *rivals))
    return replace(
        best,
        doubt=f"Column {column!r} holds dates such as {samples[0]!r}, and no value shows which "
        f"part is the day. Add {ways}.",
        has_sure_years=all(fits[other][1] == fits[best][1] for other in rivals),
    )


def _format(text: str, order: str) -> str | None:
    """The format of a date whose parts come in this order, if they can.

    >>> _format("2 March 1950", "dmy"), _format("3/2/50 8:26", "mdy"), _format("1950-03-02", "dmy")
    ('%d %B %Y', '%m/%d/%y %H:%M', None)
    """
    clock = ""
    if time := _TIME.search(text):
        gap, seconds, fraction, half = time.groups()
        clock = gap + ("%I:%M" if half else "%H:%M") + ":%S" * bool(seconds)
        clock += ".%f" * bool(fraction) + (half[:-2] + "%p" if half else "")
        text = text[: time.start()]
    parts = re.split(r"([0-9]+|[A-Za-z]+)", text)
    fields = parts[1::2]
    if len(fields) == 2 and any(len(field) == 4 and field.isdigit() for field in fields):
        order = order.replace("d", "")
    if len(fields) != len(order) or "".join(parts[::2]).strip(" ./,-"):
        return None
    for at, (field, role) in enumerate(zip(fields, order, strict=True)):
        if field.isalpha() and role == "m":
            parts[2 * at + 1] = "%b" if len(field) == 3 else "%B"
        elif field.isdigit() and len(field) in ((2, 4) if role == "y" else (1, 2)):
            parts[2 * at + 1] = "%Y" if len(field) == 4 else f"%{role}"
        else:
            return None
    return "".join(parts) + clock


def standard_cell(
    rows: Table, schema: SourceSchema, column: str, cell: "exp.Expr", kind: str
) -> "exp.Expr":
    """For a condition: `cell`, a trimmed text of the column, as a CAST to `kind` can read it."""
    from sqlglot import exp, parse_one

    engine, wants_date = rows.engine, kind.startswith(("DATE", "TIMESTAMP"))
    if kind.startswith(("BOOL", "VARCHAR", "TEXT")):
        return cell
    spellings = engine.make(
        "formats/notation:spellings", rows=rows, cell=Sql.of(cell), marks=MISSING_MARKS
    )
    notation = detect(spellings, schema, column)
    if not (notation.formats if wants_date else notation.mark):
        return cell
    notation.require_sure()
    slots = {"cell": Sql.of(cell), "value": notation.read(engine, Sql.of(cell))}
    sql = engine.compose("formats/notation:standard_cell", marks=MISSING_MARKS, **slots)
    return exp.replace_placeholders(parse_one(sql.text, dialect="duckdb"), **sql.values)
