"""Users' whole statements: telling those that only read from all others."""

from itertools import pairwise

import duckdb

_WRITING = ("copy", "delete", "insert", "merge", "truncate", "update")
_PIVOTING = ("pivot", "pivot_wider", "select", "from", "with", "(")


def _tokens(text: str) -> list[tuple[int, str]]:
    """(offset in bytes, text in lower case) of all but the comments."""
    raw = text.encode()
    found = [*duckdb.tokenize(text), (len(raw), duckdb.token_type.comment)]
    return [
        (start, raw[start:end].decode().strip().lower())
        for (start, kind), (end, _) in pairwise(found)
        if kind != duckdb.token_type.comment
    ]


def unterminated(statement: duckdb.Statement) -> str:
    """The text before the semicolon, ending in a line break so that a comment ends there too."""
    ends = [start for start, word in _tokens(statement.query) if word == ";"]
    starts = [start for start, word in _tokens(statement.query) if word != ";"]
    end = min((at for at in ends if at > starts[-1]), default=None)
    return statement.query.encode()[starts[0] : end].decode() + "\n"


def is_select(statement: duckdb.Statement) -> bool:
    """Also DESCRIBE, SHOW, SUMMARIZE and PIVOT, but no SELECT with a CTE that writes."""
    words = [word for _, word in _tokens(statement.query)]
    if statement.type.name == "MULTI":
        reads = words[0] in _PIVOTING
    else:
        reads = statement.type == duckdb.StatementType.SELECT
    return reads and not any(
        before in ("as", "materialized") and bracket == "(" and word in _WRITING
        for before, bracket, word in zip(words, words[1:], words[2:], strict=False)
    )


def explains_select(statement: duckdb.Statement) -> bool:
    """EXPLAIN ANALYZE runs its statement, so what follows must be a SELECT."""
    if statement.type != duckdb.StatementType.EXPLAIN:
        return False
    start = next(at for at, word in _tokens(statement.query) if word not in ("explain", "analyze"))
    try:
        return all(
            map(is_select, duckdb.extract_statements(statement.query.encode()[start:].decode()))
        )
    except duckdb.ParserException:
        return False
