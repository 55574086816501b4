"""Reading the itemsets that a server mined."""

from pathlib import Path
from typing import Any

import duckdb

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.files import frames
from ppdm_sql.formats.files.text import Text, is_gzipped, literal
from ppdm_sql.model.errors import InputError

_EXPECTED = "Give what `ppdm itemsets --format json` writes, or SPMF's lines such as '1 2 #SUP: 7'."


def read_answer(engine: LocalEngine, source: Any) -> Table:
    """(codes VARCHAR[], count) from JSON, SPMF's output, or a frame of `items` and `count`."""
    name = str(source) if isinstance(source, str | Path) else "The answer"
    try:
        answer = engine.make("release/answers:answer", listed=_listed(engine, source))
    except (duckdb.DataError, duckdb.ProgrammingError):
        raise InputError(f"{name} is not a list of itemsets. {_EXPECTED}") from None
    for (text,) in engine.rows("release/answers:unreadable", answer=answer):
        raise InputError(f"{name} has {text[:80]!r}, which is no itemset with a count. {_EXPECTED}")
    return answer


def _listed(engine: LocalEngine, source: Any) -> Table:
    if frames.is_frame(source):
        return engine.view("release/answers:from_columns", source=frames.as_table(engine, source))
    if not isinstance(source, str | Path):
        raise InputError("The answer is a file, or a frame with the columns items and count.")
    text = Text.scan(Path(source), None)
    if not text.head.lstrip().startswith(("[", "{")):
        return engine.view("release/answers:from_spmf", lines=text.lines(engine))
    compression = "gzip" if is_gzipped(text.path) else "uncompressed"
    columns = engine.view("release/answers:json", path=literal(text.path), compression=compression)
    return engine.view("release/answers:from_columns", source=columns)
