"""`--where` on a server: the rows that it picks in a file, or a refusal.

Many functions have one name and three meanings, so only those below are let through. DuckDB works
out each constant and each operand's type, and the server is told them outright.
"""

import re
from collections.abc import Mapping

import duckdb
import sqlglot
from sqlglot import exp

from ppdm_sql.engine import Sql
from ppdm_sql.engine.conditions import condition
from ppdm_sql.engine.dialects import NUMBER, Native
from ppdm_sql.engine.remote import Column, RemoteEngine
from ppdm_sql.formats.files.where import as_used, refusal
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.schema import SourceSchema

_WHOLE = "(TINY|SMALL|BIG|HUGE)INT|INTEGER"
_NUMBER = rf"{_WHOLE}|DECIMAL\(\d+,\d+\)|FLOAT|DOUBLE"
_DAY = "DATE|TIMESTAMP"
_KNOWN = f"{_NUMBER}|{_DAY}|TIMESTAMP WITH TIME ZONE|TIME|UUID|BOOLEAN|VARCHAR"
# From which types to which a cast gives the same value everywhere.
_CASTS = ((_WHOLE, f"{_NUMBER}|VARCHAR"), (r"DECIMAL.*|FLOAT", "DOUBLE"), (_DAY, _DAY))
# The texts that every engine reads as the same value of a type. Any other is an error.
_TEXTS = {
    _WHOLE: "[+-]?[0-9]+",
    r"DECIMAL.*|DOUBLE": NUMBER,
    _DAY: "[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-2][0-9]:[0-9]{2}(:[0-5][0-9]([.][0-9]{1,6})?)?)?",
    "BOOLEAN": "[Tt](rue|RUE)?|[Ff](alse|ALSE)?|[Yy](es|ES)|[Nn][Oo]|[01]",
}
_COMPARING = (
    *(exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.NullSafeEQ, exp.NullSafeNEQ),
    *(exp.Between, exp.In, exp.Coalesce, exp.Nullif),
)
_SEARCHES: Mapping[type, str] = {exp.StartsWith: "{}%", exp.EndsWith: "%{}", exp.Contains: "%{}%"}
_DATE_PARTS = ("year", "quarter", "month", "day", "hour", "minute")


class ServerCondition:
    """`columns` has the source's columns, in the order of `schema`, by their names in the step."""

    def __init__(
        self, server: RemoteEngine, schema: SourceSchema, columns: Mapping[str, Column]
    ) -> None:
        self.server, self.schema, self.columns = server, schema, columns

    def of(self, where: str) -> Sql:
        def named(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            name = list(self.columns)[self.schema.position(node.name) - 1]
            return as_used(exp.column(name), node, self.columns[name].type)

        self._tree = _parsed(_text(_parsed(condition(where, "--where").text).transform(named)))
        try:
            self._type(self._tree)
            text = self._as("BOOLEAN", self._tree)
        except (duckdb.DataError, duckdb.ProgrammingError) as fault:
            raise refusal(where, fault) from None
        texts = {name: self.server.as_text(name, column) for name, column in self.columns.items()}
        return Sql(text, {f"text_{name}": Native(text) for name, text in texts.items()})

    def _type(self, *nodes: exp.Expr) -> str:
        """The type in which DuckDB compares these."""
        columns = ", ".join(f"NULL::{one.type} AS {name}" for name, one in self.columns.items())
        value = f"coalesce({', '.join(map(_text, nodes))})"
        query = f"SELECT {value} FROM (SELECT {columns})"
        return str(self.server.local.connection.sql(query).types[0])

    def _constant(self, node: exp.Expr, kind: str = "VARCHAR") -> str | None:
        if node.find(exp.Column, exp.Rand, exp.Uuid):
            raise self._refusal(node.parent or node)
        query = Sql(f"SELECT CAST(CAST({_text(node)} AS {kind}) AS VARCHAR)")
        return self.server.local.fetch(query)[0][0]  # type: ignore[no-any-return]

    def _as(self, kind: str, node: exp.Expr) -> str:
        """The node's value as this type, in SQL that means the same on every engine."""
        if not re.fullmatch(_KNOWN, kind):
            raise self._refusal(node)
        if not node.find(exp.Column):
            return f"CAST({_literal(self._constant(node, kind))} AS {kind})"
        own, text = self._type(node), self._written(node)
        if own == kind:
            return f"({text})"
        for kinds, pattern in _TEXTS.items():
            if own == "VARCHAR" and re.fullmatch(kinds, kind):
                fits = f"regexp_matches({text}, '^({pattern})$')"
                checked = f"CASE WHEN {fits} THEN {text} ELSE 'unclear: ' || {text} END"
                return f"CAST({checked} AS {kind})"
        scales = [re.fullmatch(r"DECIMAL\(\d+,(\d+)\)", one) for one in (own, kind)]
        widens = scales[0] and scales[1] and int(scales[0][1]) <= int(scales[1][1])
        if widens or any(re.fullmatch(a, own) and re.fullmatch(b, kind) for a, b in _CASTS):
            return f"CAST({text} AS {kind})"
        raise self._refusal(node.parent or node)

    def _with_operands(self, node: exp.Expr, kind: str | None) -> str:
        """The node with each operand as `kind`, or as its own type."""
        copy = node.copy()
        for old, new in zip(node.iter_expressions(), list(copy.iter_expressions()), strict=True):
            new.replace(exp.var(self._as(kind or self._type(old), old)))
        return _text(copy)

    def _written(self, node: exp.Expr) -> str:
        operands, kind = list(node.iter_expressions()), self._type(node)
        match node:
            case exp.Column(name=name):
                missing = _literal(self.schema.missing or "")
                cell = f"nullif(nullif(trim($text_{name}), ''), {missing})"
                if kind == "VARCHAR":
                    return cell
                # A bare column lets the server use its indexes and partitions.
                return f"CASE WHEN {cell} IS NOT NULL THEN {name} END" if missing != "''" else name
            case exp.Paren():
                return self._written(node.this)
            case exp.Cast() if not isinstance(node, exp.TryCast):
                return self._as(kind, node.this)
            case exp.And() | exp.Or() | exp.Not():
                return self._with_operands(node, "BOOLEAN")
            case exp.Is(expression=exp.Null() | exp.Boolean() as value):
                own = "BOOLEAN" if isinstance(value, exp.Boolean) else self._type(node.this)
                negated = "NOT" if node.args.get("negate") else ""
                return f"{negated} {self._as(own, node.this)} IS {_text(value)}"
            case _ if isinstance(node, _COMPARING) and not node.args.get("field"):
                return self._with_operands(node, self._type(*operands))
            case exp.Add() | exp.Sub() | exp.Mul() | exp.Neg() | exp.Abs():
                # At 38 digits Spark starts to round.
                if re.fullmatch(_NUMBER, kind) and not kind.startswith("DECIMAL(38"):
                    each = None if kind.startswith("DECIMAL") else kind
                    return f"CAST({self._with_operands(node, each)} AS {kind})"
            case exp.Div() | exp.IntDiv() | exp.Mod():
                allowed = "DOUBLE" if isinstance(node, exp.Div) else _WHOLE
                if re.fullmatch(allowed, kind) and float(self._constant(node.expression) or 0):
                    return self._with_operands(node, kind)
            case exp.Length() | exp.DPipe() | exp.Trim(expression=None):
                if not node.args.get("position"):
                    return self._with_operands(node, "VARCHAR")
            case exp.Substring() | exp.Left() | exp.Right():
                if all(one.is_int and int(one.to_py()) > 0 for one in operands[1:]):
                    copy = node.copy()
                    copy.set("this", exp.var(self._as("VARCHAR", node.this)))
                    return _text(copy)
            case exp.Like() | exp.ILike():
                # DuckDB's LIKE has no escape character, and the servers' is the backslash.
                text, pattern = self._as("VARCHAR", node.this), node.expression
                if isinstance(node, exp.ILike):
                    text, pattern = self._recased(text, "lower"), exp.Lower(this=pattern.copy())
                like = _literal((self._constant(pattern) or "").replace("\\", "\\\\"))
                if node.expression.is_string:
                    return f"{'NOT' if node.args.get('negate') else ''} {text} LIKE {like}"
            case _ if type(node) in _SEARCHES and node.expression.is_string:
                part = re.sub(r"[\\%_]", r"\\\g<0>", node.expression.name)
                like = _literal(_SEARCHES[type(node)].format(part))
                return f"{self._as('VARCHAR', node.this)} LIKE {like}"
            case exp.Lower() | exp.Upper() if _meets_only_strings(node):
                return self._recased(self._as("VARCHAR", node.this), node.key)
            case exp.Extract() | exp.Func() if len(operands) == 1 + isinstance(node, exp.Extract):
                part = (node.name if isinstance(node, exp.Extract) else node.key).lower()
                if part in _DATE_PARTS:
                    moment = self._as("TIMESTAMP", operands[-1])
                    return f"CAST(extract({part} FROM {moment}) AS INTEGER)"
        raise self._refusal(node)

    def _recased(self, text: str, function: str) -> str:
        """Servers differ in letter case, so DuckDB's is spelled out for the letters in use."""
        used = "".join(node.name for node in self._tree.find_all(exp.Literal))
        pairs = self.server.local.mapping(
            "formats/remote_where:letters", function=Sql(function), used=used
        )
        if not pairs:
            return text
        return f"translate({text}, {_literal(''.join(pairs))}, {_literal(''.join(pairs.values()))})"

    def _refusal(self, node: exp.Expr) -> InputError:
        def as_typed(part: exp.Expr) -> exp.Expr:
            part = part.this if isinstance(part, exp.Cast) and part.this.key == "column" else part
            return exp.column(self.columns[part.name].name) if part.key == "column" else part

        return InputError(
            f"In --where, {_text(node.transform(as_typed))} may pick other rows on "
            f"{self.server.title} than in a file. Put the condition in --query, in the server's "
            "own SQL."
        )


def _meets_only_strings(node: exp.Expr) -> bool:
    """Whether a text is only matched against strings, so that other letters make no difference."""
    parent = node.parent or node
    return isinstance(parent, (exp.EQ, exp.NEQ, exp.In, exp.Like, *_SEARCHES)) and all(
        other is node or other.is_string for other in parent.iter_expressions()
    )


def _parsed(text: str) -> exp.Expr:
    return sqlglot.parse_one(text, dialect="duckdb")


def _text(node: exp.Expr) -> str:
    return node.sql(dialect="duckdb")


def _literal(text: str | None) -> str:
    return _text(exp.convert(text))
