"""What PostgreSQL and Spark share: steps in another dialect, and tables that travel.

sqlglot translates a step. Where it would leave a DuckDB function as it is, or change its meaning,
the engine's `spellings` say how to write it.
"""

import csv
import tempfile
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import sqlglot
from sqlglot import exp

from ppdm_sql.engine.base import Engine, LocalEngine, Sql, Table
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import STATEMENTS

Name = tuple[str, ...]
"""A table's name, after those of its schema and catalogue if it has them."""

SPACES = " \xa0\u1680" + "".join(map(chr, range(0x2000, 0x200B))) + "\u202f\u205f\u3000"
"""What DuckDB's `trim` takes off: Unicode's space separators."""


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """The DuckDB type that reads the column's text without loss."""
    own_type: str
    """The type as the server writes it."""


@dataclass(frozen=True)
class Relation:
    """A user's table or query behind a scratch name. Nothing of it has been read yet."""

    table: Table
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class Native:
    """SQL in the server's own dialect, which an engine wrote. A slot takes it as it is."""

    text: str


class RemoteEngine(Engine):
    """A server that holds the data. Users' tables are only read, and only by `snapshot`."""

    dialect: ClassVar[str]
    spellings: Mapping[str, str]
    """By function name or sqlglot's node key; `{0}`, `{1}` ... stand for the arguments."""

    def __init__(self, local: LocalEngine) -> None:
        super().__init__()
        self.local = local
        self._copies: WeakKeyDictionary[Table, Table] = WeakKeyDictionary()
        self._originals: WeakKeyDictionary[Table, Table] = WeakKeyDictionary()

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

        tree = sqlglot.parse_one(query.text, dialect="duckdb")
        tree = _rewritten(tree, lambda node: _named_idiom(node, query.values))
        text = self._text(_rewritten(tree, spell))
        # Values stay out of the log: they may name a sensitive pattern.
        STATEMENTS.debug("-- %s, on %s\n%s;", query.step, self.title, text)
        return text, bound

    def _text(self, node: exp.Expr) -> str:
        # Quoting every name frees the steps from each server's list of reserved words.
        raising = sqlglot.ErrorLevel.RAISE
        try:
            return node.sql(dialect=self.dialect, identify=True, unsupported_level=raising)
        except sqlglot.errors.UnsupportedError as fault:
            raise InputError(f"{self.title} cannot run this: {fault}") from None

    def _written(self, spelling: str, *arguments: exp.Expr) -> exp.Expr:
        return exp.var(spelling.format(*map(self._text, arguments)))

    def _quoted(self, name: Name) -> str:
        return ".".join(self._text(exp.to_identifier(part)) for part in name)

    def put(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> Table:
        copy = self._upload(original := self.local.put(columns, rows))
        self._originals[copy] = original
        return copy

    def take(self, table: Table) -> Table:
        if table.engine is self:
            return table
        if table not in self._copies:
            self._copies[table] = self._upload(self.local.take(table))
        return self._copies[table]

    def hand_over(self, table: Table) -> Table:
        """Rows pass through a private file, so the client holds a few of them at a time."""
        if table in self._originals:
            return self._originals[table]
        columns, lines = self._download(table)
        with tempfile.TemporaryDirectory(prefix="ppdm-") as folder:
            path = Path(folder, "rows.jsonl")
            with path.open("wb") as file:
                file.writelines(lines)
            return self.local.make("engine/remote:received", path=str(path), columns=columns)

    def cells(self, columns: Mapping[str, Column]) -> Native:
        """A list of these columns' values as text. The keys are their names in the step."""
        texts = (self._as_text(self._quoted((name,)), column) for name, column in columns.items())
        return Native(self._text(exp.Array(expressions=[exp.var(text) for text in texts])))

    def typed(self, columns: Sequence[Column]) -> Native:
        """The way back: a select list that turns `cells` into these columns."""
        values = []
        for position, column in enumerate(columns, 1):
            cell = self.spellings["element"].format("cells", position)
            kind = column.own_type or self._own_type(column.type)
            values.append(f"{self._from_text(cell, kind)} AS {self._quoted((column.name,))}")
        return Native(", ".join(values))

    def _own_type(self, kind: str) -> str:
        return self._text(exp.DataType.build(kind, dialect="duckdb").transform(self._adapt))

    @abstractmethod
    def _as_text(self, value: str, column: Column) -> str:
        """The value as text, spelled as DuckDB spells it where the type allows."""

    @abstractmethod
    def _from_text(self, text: str, own_type: str) -> str: ...

    @abstractmethod
    def _bind(self, value: Any, bound: dict[str, Any]) -> str:
        """Add the value to `bound`, and return the SQL that stands for it."""

    @abstractmethod
    def _adapt(self, node: exp.Expr) -> exp.Expr:
        """A rewrite that takes more than a spelling."""

    @abstractmethod
    def _upload(self, table: Table) -> Table: ...

    @abstractmethod
    def _download(self, table: Table) -> tuple[dict[str, str], Iterator[bytes]]:
        """The DuckDB type of each column, and the rows as lines of JSON."""

    @abstractmethod
    def open_table(self, name: str) -> Relation: ...

    @abstractmethod
    def open_query(self, text: str) -> Relation:
        """A SELECT in the server's own dialect."""

    @abstractmethod
    def snapshot(self, query: Sql) -> Table:
        """Copy what a query finds in users' tables at one moment. They become sources."""

    @abstractmethod
    def free_name(self, name: str, beside: str | None, force: bool) -> Name:
        """The full name for a new table. Refuses a source, and without `force` any table."""

    @abstractmethod
    def publish(self, table: Table, name: Name, force: bool) -> None:
        """Write a scratch table's rows, in their order, as a lasting table."""


def call(function: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=function, expressions=list(arguments))


def split_name(text: str) -> Name:
    """A table's name as users type it: any quotes are optional, and letter case is kept.

    >>> split_name('shop."sales.2024"'), split_name("Partner's sales"), split_name("`a b`.c")
    (('shop', 'sales.2024'), ("Partner's sales",), ('a b', 'c'))
    """
    quote = "`" if text.startswith("`") or ".`" in text else '"'
    parts = next(csv.reader([text.replace("\n", " ")], delimiter=".", quotechar=quote), [])
    if not (parts and all(parts)) or len(parts) > 3:
        raise InputError(f"{text!r} is not a table's name. Write table or schema.table.")
    return tuple(parts)


def is_path(name: str) -> bool:
    """Whether Spark is to take a table's name as that of a Parquet file or folder."""
    return "/" in name or name.lower().endswith(".parquet")


def refuse_taken(name: str, *, is_source: bool, force: bool) -> None:
    if is_source:
        raise InputError(f"{name} holds the data that is being read. Choose another name.")
    if not force:
        raise InputError(f"{name} exists. Choose another name, or add --force to overwrite it.")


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
            return call("from_hex_digits", digits.expression)
        case exp.Window(this=exp.RowNumber()) if len(_arguments(node)) == 1:
            return call("unique_number")
        case exp.Bracket(expressions=[index]) if not isinstance(index, exp.Slice):
            return call("element", node.this, index)
        case exp.Anonymous(expressions=[cells, exp.Placeholder() as positions]) if (
            node.name.lower() == "list_select"
        ):
            picked = (exp.Literal.number(position) for position in values[positions.name])
            return exp.Array(expressions=[call("element", cells.copy(), at) for at in picked])
        case exp.Trim() if not (node.args.get("expression") or node.args.get("position")):
            return call("trim_spaces", node.this)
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
