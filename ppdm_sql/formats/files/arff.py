"""Weka's ARFF, dense and sparse.

The rows are split in SQL: SciPy's reader takes no sparse or string data, and it and liac-arff
turn numbers into floats, which loses their spelling.
"""

import re
from dataclasses import replace
from pathlib import Path

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.files import skipped
from ppdm_sql.formats.files.columns import check_widths
from ppdm_sql.formats.files.grid import NUMBER, Grid, put_rows, step
from ppdm_sql.formats.files.text import Text, write_lines
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.layouts import FLAGS, TABLE, Layout
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import PRESENT, SourceSchema

OPTIONS = ("encoding",)

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = rf"{_QUOTED}|[^,{{}}\s](?:[^,{{}}]*[^,{{}}\s])?"
_ATTRIBUTE = re.compile(rf"(?i)\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.DOTALL)
_NOMINAL = re.compile(rf"\{{((?:{_QUOTED}|[^}}])*+)\}}", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_UNKNOWN = "?"
_NUMERIC = ("numeric", "real", "integer")


def _unquoted(token: str) -> str:
    if not re.fullmatch(_QUOTED, token, re.DOTALL):
        return token
    return re.sub(r"\\([nrt\\'\"%])", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _quoted(text: str) -> str:
    if not re.search(r"""[\s,'"\\%{}]|^[?@]?$|^@""", text):
        return text
    escaped = re.sub(r"[\\'%]", r"\\\g<0>", text)
    for letter, character in _ESCAPES.items():
        escaped = escaped.replace(character, "\\" + letter)
    return f"'{escaped}'"


def _declaration(path: Path, line: str) -> tuple[str, str | list[str]]:
    """An attribute's name, and its type or its nominal values."""
    if parts := _ATTRIBUTE.fullmatch(line):
        if nominal := _NOMINAL.match(parts[2]):
            value = _VALUE if "," in re.sub(_QUOTED, "", nominal[1]) else rf"{_QUOTED}|\S+"
            return _unquoted(parts[1]), list(map(_unquoted, re.findall(value, nominal[1])))
        kind = parts[2].partition("%")[0].strip()
        if kind.lower().startswith((*_NUMERIC, "string", "date")):
            return _unquoted(parts[1]), kind
    raise InputError(
        f"{path}: cannot read {line[:60]!r}. Write @attribute, a name, and then numeric, "
        "string, date or {a, b}."
    )


def read(engine: LocalEngine, path: Path, loading: Loading) -> Grid:
    mark = _UNKNOWN if loading.missing in (None, _UNKNOWN) else None
    return replace(_parse(engine, path, loading.encoding, mark), missing=mark)


def _unknown(schema: SourceSchema) -> str | None:
    """The cell that ARFF's `?` stands for: that very text if the schema uses it so, else NULL."""
    absent = (mark for _, mark in schema.flags.values())
    return _UNKNOWN if _UNKNOWN in (schema.missing, schema.blocked, *absent) else None


def _parse(engine: LocalEngine, path: Path, encoding: str | None, unknown: str | None) -> Grid:
    text = Text.scan(path, encoding)
    lines = text.lines(engine)
    header = step("formats/files/arff:header", lines).rows()
    if len(header) < 2:
        raise InputError(f"{path} is not ARFF: it needs @attribute lines and then a @data line.")
    relation, declared = "data", []
    for _, line in header[:-1]:
        if named := re.match(r"(?i)\s*@relation\s*(.*)", line):
            relation = _unquoted(named[1].strip())
        else:
            declared.append(_declaration(path, line))
    names, kinds = tuple(name for name, _ in declared), [kind for _, kind in declared]
    tokens = step(
        "formats/files/arff:tokens", lines, start=header[-1][0], quoted=_QUOTED, width=len(names)
    ).store()
    for (line,) in step("formats/files/arff:misfit", tokens, width=len(names)).rows():
        raise InputError(
            f"{path}: cannot read the row {line[:60]!r}. A sparse row holds pairs of an index "
            f"below {len(names)} and a value, and every quote must close."
        )
    # A sparse row leaves out zeros and each nominal attribute's first value.
    zeros = [next(iter(kind), None) if isinstance(kind, list) else "0" for kind in kinds]
    unquoted = engine.compose("formats/files/arff:unquoted", unknown=unknown)
    table = step("formats/files/arff:cells", tokens, zeros=zeros, unquoted=unquoted).store()
    sparse = not step("formats/files/arff:sparse", tokens).is_empty()
    style = text.style | {"type": "arff", "relation": relation, "sparse": sparse, "ending": 1}
    style["declared"] = {name.strip(): kind for name, kind in declared}
    style |= skipped.comment_lines(lines, comment="%", data=r"[^%\s]", start=header[-1][0] + 1)
    types = ("VARCHAR",) * len(names)
    grid = Grid(
        str(path),
        step("formats/files/grid:in_order", table),
        style,
        names,
        types,
        layout=_layout(kinds),
    )
    check_widths(grid, len(names))
    return grid


def _layout(kinds: list[str | list[str]]) -> Layout:
    """Weka declares basket data as `{t}` or `{0, 1}`. Answers of `{y, n}` are a table's values."""
    nominal = [sorted(kind) for kind in kinds if isinstance(kind, list)]
    flags = sum(n == ["0", "1"] or (len(n) == 1 and n[0].lower() in PRESENT) for n in nominal)
    return FLAGS if 2 * flags > len(kinds) else TABLE


def reread(engine: LocalEngine, path: Path, schema: SourceSchema) -> Grid:
    return _parse(engine, path, schema.style.get("encoding"), _unknown(schema))


def write(rows: Rows, path: Path) -> None:
    schema, style, engine = rows.schema, rows.schema.style, rows.engine.local
    if not schema.layout.has_columns:
        raise InputError("ARFF has columns, and baskets have none. Write .csv, .dat or .spmf.")
    unknown = _unknown(schema) or ""
    used: dict[int, list[str]] = dict(
        step(
            "formats/files/arff:column_values",
            rows.table,
            width=len(schema.columns),
            unknown=unknown,
        ).rows()
    )
    kinds = [_kind(schema, name, used.get(at, [])) for at, name in enumerate(schema.columns, 1)]
    opening = [f"@relation {_quoted(style.get('relation', 'data'))}", ""]
    for name, kind in zip(schema.columns, kinds, strict=True):
        spelled = kind if isinstance(kind, str) else "{" + ",".join(map(_quoted, kind)) + "}"
        opening.append(f"@attribute {_quoted(name)} {spelled}")
    odd = {value for values in used.values() for value in values if _quoted(value) != value}
    quotes = put_rows(engine, ([value, _quoted(value)] for value in odd))
    zeros = [
        kind[0] if isinstance(kind, list) else "0" * (kind.lower() in _NUMERIC) for kind in kinds
    ]
    lines = step(
        "formats/files/arff:lines",
        rows.table,
        unknown=unknown,
        quotes=quotes,
        sparse=bool(style.get("sparse")),
        zeros=zeros,
    )
    comments = skipped.texts_to_restore(schema, "declared" in style)
    write_lines(path, lines, style, [*opening, "", "@data"], comments)


def _kind(schema: SourceSchema, name: str, values: list[str]) -> str | list[str]:
    """The attribute's type. A release declares no nominal value that has left the rows."""
    was = schema.style.get("declared", {}).get(name)
    if name in schema.flags:
        present, absent = schema.flags[name]
        marks = [mark for mark in (absent, present) if mark and mark != _UNKNOWN]
        values = list(dict.fromkeys([*marks, *values]))
    if isinstance(was, list):
        known, left = set(was), set(was if schema.style.get("restored") else values)
        values = [v for v in was if v in left] + [v for v in values if v not in known]
    elif was and was.lower() == "string":
        return str(was)
    elif was and was.lower().startswith("date"):
        return "string" if any("*" in value or value == "?" for value in values) else str(was)
    elif (was or name not in (*schema.flags, schema.item_column)) and all(
        NUMBER.fullmatch(value) and not re.match(r"0\d", value) for value in values
    ):
        return str(was or "numeric")
    return values or "string"
