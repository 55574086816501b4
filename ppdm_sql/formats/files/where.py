"""`--where` over text cells. A column is read as the type that its use in the condition needs."""

import re
from typing import TYPE_CHECKING

import duckdb

from ppdm_sql.engine import Sql, Table
from ppdm_sql.engine.conditions import condition
from ppdm_sql.formats.files.grid import step
from ppdm_sql.formats.notation import standard_cell
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.labels import fold
from ppdm_sql.model.schema import SourceSchema

if TYPE_CHECKING:
    from sqlglot import exp

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:[\d.]+)?)?")


def meeting(table: Table, schema: SourceSchema, where: str, items: str | None = None) -> Table:
    """The rows that meet the condition. `items` names the list that follows the columns' cells."""
    import sqlglot
    from sqlglot import exp

    def value(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        if items and fold(node.name) == fold(items):
            slots = {"first": exp.convert(len(schema.columns) + 1)}
            return _fragment(table, "formats/files/where:items", **slots)
        position = schema.position(node.name)
        cell = _fragment(
            table,
            "formats/files/where:cell",
            at=exp.convert(position),
            missing=exp.convert(schema.missing or ""),
        )
        kind = schema.types[position - 1] if schema.types else "VARCHAR"
        if kind == "VARCHAR" and (needed := _needed_type(node)):
            cell = standard_cell(table, schema, schema.columns[position - 1], cell, needed)
        return as_used(cell, node, kind)

    tree = sqlglot.parse_one(condition(where, "--where").text, dialect="duckdb")
    try:
        return step(
            "formats/files/where:meeting", table, condition=Sql.of(tree.transform(value))
        ).store()
    except (duckdb.DataError, duckdb.ProgrammingError) as fault:
        raise refusal(where, fault) from None


def refusal(where: str, fault: duckdb.Error) -> InputError:
    reason = str(fault).splitlines()[0].partition("Error: ")[2].rstrip(".")
    return InputError(
        f"Cannot apply --where {where!r}: {reason}. Text goes in single quotes; --missing "
        "names the text for no value; --decimal and --date-format say how numbers and dates are "
        "written."
    )


def as_used(cell: "exp.Expr", column: "exp.Expr", kind: str) -> "exp.Expr":
    """A column's cell as its own type or, if that is text, as the type that its use needs."""
    from sqlglot import exp

    needed = _needed_type(column) if kind == "VARCHAR" else kind
    return exp.Cast(this=cell, to=exp.var(needed)) if needed else cell


def _fragment(table: Table, name: str, **literals: "exp.Expr") -> "exp.Expr":
    import sqlglot

    slots = {slot: Sql.of(literal) for slot, literal in literals.items()}
    text = table.engine.compose(name, **slots).text
    return sqlglot.parse_one(text, dialect="duckdb")


def _needed_type(node: "exp.Expr") -> str | None:
    """The type that a text column must have where it stands, or None to leave it text."""
    from sqlglot import exp

    ordering = exp.LT | exp.LTE | exp.GT | exp.GTE | exp.Between
    equality = exp.EQ | exp.NEQ | exp.In | exp.NullSafeEQ | exp.NullSafeNEQ
    arithmetic = exp.Add | exp.Sub | exp.Mul | exp.Div | exp.IntDiv | exp.Mod | exp.Neg | exp.Pow
    numeric = arithmetic | exp.Abs | exp.Round | exp.Floor | exp.Ceil | exp.Sqrt | exp.Ln
    parent = node.parent
    if isinstance(parent, exp.Year | exp.Month | exp.Day | exp.Quarter | exp.Hour | exp.Extract):
        return "TIMESTAMP"
    if isinstance(parent, numeric):
        return "TIMESTAMP" if parent.find(exp.Interval) else "DOUBLE"
    if not isinstance(parent, ordering | equality | exp.Coalesce | exp.Paren):
        return None
    others = [other.unnest() for other in parent.iter_expressions() if other is not node]
    if isinstance(parent, exp.Paren):
        return _needed_type(parent)
    if any(other.is_number or isinstance(other, numeric) for other in others):
        # A double cannot tell long ids apart.
        return "DECIMAL(38, 9)" if isinstance(parent, equality) else "DOUBLE"
    if any(isinstance(other, exp.Boolean) for other in others):
        return "BOOLEAN"
    for other in others:
        if isinstance(other, exp.Cast):
            return other.to.sql(dialect="duckdb")
    if isinstance(parent, ordering):
        if any(other.is_string and _ISO_DATE.fullmatch(other.name) for other in others):
            return "TIMESTAMP"
        if not any(other.is_string for other in others):
            # Two columns compared as text would put 9 above 10.
            return "DOUBLE"
    return None
