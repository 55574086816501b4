"""Steps in the dialects of PostgreSQL and Spark. No server or driver is needed to translate.

sqlglot translates a step. Where it would leave a DuckDB function as it is, or change its meaning,
the dialect's `spellings` say how to write it.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import sqlglot
from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB

from ppdm_sql.engine.base import Sql
from ppdm_sql.model.errors import InputError

NUMBER = "[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,2})?"
"""A pattern for the texts that every engine reads as the same number."""

_SPACES = " \xa0\u1680" + "".join(map(chr, range(0x2000, 0x200B))) + "\u202f\u205f\u3000"
"""What DuckDB's `trim` takes off: Unicode's space separators."""


@dataclass(frozen=True)
class Native:
    """SQL in the server's own dialect, which an engine wrote. A slot takes it as it is."""

    text: str


class _AsWritten(DuckDB):
    """DuckDB's dialect, with list indexes left alone. Older versions of sqlglot shift them."""

    INDEX_OFFSET = 0

    class Tokenizer(DuckDB.Tokenizer):
        """A `$` starts a slot. Older versions may take it for the start of a quoted text."""

        HEREDOC_STRINGS: ClassVar[list[Any]] = []


class Dialect(ABC):
    name: ClassVar[str]
    """As sqlglot knows it."""
    spellings: Mapping[str, str]
    """By function name or sqlglot's node key; `{0}`, `{1}` ... stand for the arguments."""

    def translate(self, query: Sql) -> tuple[str, dict[str, Any]]:
        """The query in the server's dialect, and the values of its parameters in their order."""
        bound: dict[str, Any] = {}
        markers: dict[str, str] = {}

        def spell(node: exp.Expr) -> exp.Expr:
            if isinstance(node, exp.Placeholder):
                if isinstance(value := query.values[node.name], Native):
                    return exp.var(value.text)
                if node.name not in markers:
                    markers[node.name] = self._bind(value, bound)
                return exp.var(markers[node.name])
            key = node.name.lower() if isinstance(node, exp.Anonymous) else node.key
            if key not in self.spellings:
                return self._adapt(node)
            return self._written(self.spellings[key], *_arguments(node))

        tree = sqlglot.parse_one(query.text, dialect=_AsWritten)
        _name_ctes_apart(tree)
        tree = _rewritten(tree, lambda node: _named_idiom(node, query.values))
        return self.text(_rewritten(tree, spell)), bound

    def text(self, node: exp.Expr) -> str:
        # Quoting every name frees the steps from each server's list of reserved words.
        raising = sqlglot.ErrorLevel.RAISE
        try:
            return node.sql(dialect=self.name, identify=True, unsupported_level=raising)
        except sqlglot.errors.UnsupportedError as fault:
            raise InputError(f"The server cannot run this: {fault}") from None

    def _written(self, spelling: str, *arguments: exp.Expr) -> exp.Expr:
        return exp.var(spelling.format(*map(self.text, arguments)))

    def quoted(self, *name: str) -> str:
        return ".".join(self.text(exp.to_identifier(part)) for part in name)

    def own_type(self, kind: str) -> str:
        return self.text(exp.DataType.build(kind, dialect="duckdb").transform(self._adapt))

    @abstractmethod
    def _bind(self, value: Any, bound: dict[str, Any]) -> str:
        """Add the value to `bound`, and return the SQL that stands for it."""

    @abstractmethod
    def _adapt(self, node: exp.Expr) -> exp.Expr:
        """A rewrite that takes more than a spelling."""


_POSTGRES = {
    "bit_count": "bit_count(CAST(CAST({0} AS bigint) AS bit(64)))",
    "bitwiseleftshift": "(({0}) << CAST({1} AS integer))",
    "bitwiserightshift": "(({0}) >> CAST({1} AS integer))",
    "intdiv": "(({0}) / ({1}))",
    "element": "({0})[{1}]",
    "arraycontains": "({1} = ANY({0}))",
    "list_position": "array_position({0}, {1})",
    "from_hex_digits": "CAST(CAST('x' || lpad({0}, 16, '0') AS bit(64)) AS bigint)",
    "md5": "(md5(convert_to({0}, 'UTF8')) COLLATE \"C\")",
    "sha2": "(encode(sha256(convert_to({0}, 'UTF8')), 'hex') COLLATE \"C\")",
    "trim_spaces": f"btrim({{0}}, '{_SPACES}')",
    "unique_number": "row_number() OVER ()",
}
_POSTGRES_TYPES = {bool: "boolean", int: "bigint", float: "float8", str: "text", bytes: "bytea"}


class PostgresDialect(Dialect):
    name = "postgres"
    spellings = _POSTGRES

    def _bind(self, value: Any, bound: dict[str, Any]) -> str:
        if value is None:
            return "NULL"
        is_list = isinstance(value, list | tuple)
        members = [each for each in (value if is_list else [value]) if each is not None]
        if not members:
            return "'{}'"
        kind = _POSTGRES_TYPES[type(members[0])]
        if kind == "bigint" and max(map(abs, members)) >= 2**63:
            kind = "numeric"
        elif kind == "bigint" and not is_list and abs(value) < 2**31:
            kind = "integer"
        bound[marker := f"${len(bound) + 1}"] = list(value) if is_list else value
        typed = f"CAST({marker} AS {kind}{'[]' * is_list})"
        return f'({typed} COLLATE "C")' if kind == "text" else typed

    def _adapt(self, node: exp.Expr) -> exp.Expr:
        match node:
            case exp.TryCast() if node.to.is_type("double"):
                spelling = "CASE WHEN {0} ~ {1} THEN CAST({0} AS float8) END"
                return self._written(spelling, node.this, exp.Literal.string(f"^({NUMBER})$"))
            case exp.Cast() if node.to.is_type(*exp.DataType.TEXT_TYPES):
                return self._written('({0} COLLATE "C")', node)
            case exp.DataType(this=exp.DataType.Type.INT128):
                return exp.DataType.build("DECIMAL(38, 0)")
            case exp.DataType(this=exp.DataType.Type.TINYINT):
                return exp.DataType.build("SMALLINT")
            case exp.Transform(expression=exp.Lambda(expressions=[member]) as function):
                spelling = "ARRAY(SELECT {0} FROM unnest({1}) AS members({2}))"
                return self._written(spelling, function.this, node.this, member)
            case exp.Transform(expression=exp.Lambda(expressions=[member, place]) as function):
                spelling = "ARRAY(SELECT {0} FROM unnest({1}) WITH ORDINALITY AS members({2}, {3}))"
                return self._written(spelling, function.this, node.this, member, place)
            case exp.Select() if _lists_lines_once(node):
                # Lines come nearly in order, so a sort is quick, and later joins find a basket's
                # lines together in the processor's cache.
                return node.order_by("1", "2")
        return node


_SPARK = {
    "element": "try_element_at({0}, nullif(CAST({1} AS INT), 0))",
    "list_position": "nullif(array_position({0}, {1}), 0)",
    "from_hex_digits": "CAST(conv({0}, 16, 10) AS BIGINT)",
    "trim_spaces": "if(octet_length({0}) = length({0}), trim({0}), btrim({0}, '" + _SPACES + "'))",
    "unique_number": "(monotonically_increasing_id() + 1)",
}
_SPARK_TYPES = {bool: "boolean", int: "bigint", float: "double", str: "string"}


class SparkDialect(Dialect):
    name = "spark"
    spellings = _SPARK

    def _bind(self, value: Any, bound: dict[str, Any]) -> str:
        name = f"value{len(bound)}"
        if not isinstance(value, list | tuple):
            bound[name] = value
            return f":{name}"
        kinds = [_SPARK_TYPES[type(member)] for member in value if member is not None]
        if not kinds:
            return "array()"
        # One text, which Spark parses once. A list would cost a call to the JVM for each member.
        bound[name] = json.dumps(value)
        return f"from_json(:{name}, 'array<{kinds[0]}>')"

    def _adapt(self, node: exp.Expr) -> exp.Expr:
        match node:
            case exp.DataType(this=exp.DataType.Type.INT128):
                return exp.DataType.build("DECIMAL(38, 0)")
            case exp.DataType(this=exp.DataType.Type.UUID | exp.DataType.Type.TIME):
                return exp.DataType.build("TEXT")
            case exp.Transform(expression=exp.Lambda(expressions=[member, place]) as function):
                # Spark counts a list's places from 0.
                spelling = "transform({1}, ({2}, {3}) -> transform(array({3} + 1), {3} -> {0})[0])"
                return self._written(spelling, function.this, node.this, member, place)
            case exp.CTE(this=exp.Select() as query) if not query.args.get("limit"):
                query.set("order", None)
            case exp.Select() if node.args.get("distinct") and "basket" in node.named_selects:
                # One shuffle removes the repeats and leaves the lines partitioned by basket.
                node.set("distinct", None)
                by_basket = "SELECT /*+ REPARTITION(basket) */ * FROM ({0})"
                return self._written(f"SELECT DISTINCT * FROM ({by_basket})", node)
        return node


def _lists_lines_once(query: exp.Select) -> bool:
    stands_alone = not isinstance(query.parent, exp.SetOperation)
    return (
        stands_alone
        and bool(query.args.get("distinct"))
        and query.named_selects == ["basket", "item"]
    )


def _call(function: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=function, expressions=list(arguments))


def _name_ctes_apart(tree: exp.Expr) -> None:
    """Nested steps may have CTEs of one name, and for Spark sqlglot lifts them all to the top."""
    ctes = list(tree.find_all(exp.CTE))
    names = [cte.alias for cte in ctes]
    # The innermost go first, since they hide the outer ones.
    for number, cte in reversed(list(enumerate(ctes))):
        name, query = cte.alias, cte.parent and cte.parent.parent
        if query and names.count(name) > 1:
            for table in query.find_all(exp.Table):
                if table.name == name:
                    table.set("this", exp.to_identifier(f"{name}_{number}"))
                    if not table.alias:
                        table.set("alias", exp.TableAlias(this=exp.to_identifier(name)))
            cte.args["alias"].set("this", exp.to_identifier(f"{name}_{number}"))


def _rewritten(tree: exp.Expr, rewrite: Callable[[exp.Expr], exp.Expr]) -> exp.Expr:
    """Rewrite a query's nodes, each after all that it contains."""
    for node in reversed(list(tree.bfs())[1:]):
        parent, key, index = node.parent, node.arg_key, node.index
        if parent and key and (new := rewrite(node)) is not node:
            parent.set(key, new, index)
    return rewrite(tree)


def _arguments(node: exp.Expr) -> list[exp.Expr]:
    given = (node.args.get(name) for name in node.arg_types)
    parts = (part for each in given for part in (each if isinstance(each, list) else [each]))
    return [part for part in parts if isinstance(part, exp.Expr)]


def _applied(body: exp.Expr, name: exp.Expr, argument: exp.Expr) -> exp.Expr:
    """A lambda's body with the argument in its parameter's place."""
    return body.transform(lambda node: exp.paren(argument) if node == name else node)


def _named_idiom(node: exp.Expr, values: Mapping[str, Any]) -> exp.Expr:
    """Turn an idiom of DuckDB's into one call, for which each engine has a spelling."""
    match node:
        case exp.Cast(this=exp.DPipe(this=exp.Literal(this="0x")) as digits):
            return _call("from_hex_digits", digits.expression)
        case exp.Window(this=exp.RowNumber()) if len(_arguments(node)) == 1:
            return _call("unique_number")
        case exp.Bracket(expressions=[index]) if not isinstance(index, exp.Slice):
            return _call("element", node.this, index)
        case exp.Anonymous(expressions=[cells, exp.Placeholder() as positions]) if (
            node.name.lower() == "list_select"
        ):
            picked = (exp.Literal.number(position) for position in values[positions.name])
            return exp.Array(expressions=[_call("element", cells.copy(), at) for at in picked])
        case exp.Trim() if not (node.args.get("expression") or node.args.get("position")):
            return _call("trim_spaces", node.this)
        case exp.Transform(
            this=exp.Array() as members, expression=exp.Lambda(expressions=[name]) as function
        ):
            return exp.Array(
                expressions=[_applied(function.this, name, each) for each in members.expressions]
            )
        case exp.ArrayToString(
            this=exp.Transform(
                expression=exp.Lambda(
                    this=exp.Coalesce(this=exp.Identifier(), expressions=[exp.Literal() as null])
                )
            ) as filled
        ):
            # Both servers can put a text in NULL's place as they join, and run lambdas slowly.
            return exp.ArrayToString(this=filled.this, expression=node.expression, null=null)
    return node
