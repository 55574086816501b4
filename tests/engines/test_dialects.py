"""What steps write in DuckDB's dialect means the same on each server, and tables travel whole."""

import logging

import pytest
from engines.sites import ordered

from ppdm_sql.engine import Sql

pytestmark = pytest.mark.servers

TEXTS = ["aa", "Z", "z", "é", "it's", 'a"b\\n', "$x :y %s {0} ${z}", "\t\n\x01", " \xa0b\u3000", ""]
COLUMNS = {
    "row": "BIGINT",
    "position": "INTEGER",
    "text": "VARCHAR",
    "cells": "VARCHAR[]",
    "share": "DOUBLE",
    "odd": "BOOLEAN",
}
ROWS = [
    (2**62 + n, n, text, [text, None, "{x,y}", "NULL"], n / 7, n % 2 == 1)
    for n, text in enumerate(TEXTS)
] + [(-5, 62, None, ["last"], None, None)]

EXPRESSIONS = [
    "bit_count(row)",
    "row // 63",
    "position / 4",
    "CAST(1 AS BIGINT) << position",
    "(row >> position) & 1",
    "cells[1]",
    "cells[position]",
    "list_select(cells, $positions)",
    "list_transform(cells, lambda cell: coalesce(cell, '') || '!')",
    "list_transform(cells, lambda cell, place: CASE WHEN place = 3 THEN 'x' ELSE cell END)",
    "list_transform(list_select(cells, $positions), lambda cell: trim(coalesce(cell, '')))",
    "array_to_string(list_transform(cells, lambda cell: coalesce(cell, '')), chr(31))",
    "cells[list_position($positions, position)]",
    "list_concat(cells, ['more'])",
    "list_contains($texts, text)",
    "list_contains($numbers, position)",
    "list_contains(CAST($none AS INTEGER[]), position)",
    "text = $text",
    "text < 'b'",
    "trim(text)",
    "CAST('0x' || substr(md5($text || text), 1, 15) AS BIGINT)",
    "sha256(text)",
    "TRY_CAST(CASE WHEN odd THEN '-1.5e1' ELSE text END AS DOUBLE)",
    "row_number() OVER (ORDER BY text)",
    "row_number() OVER (ORDER BY md5(CAST(position * 29 AS VARCHAR)))",
    "sum(position) OVER ()",
    "bit_or(row) OVER (PARTITION BY odd)",
    "CAST(row AS HUGEINT) * 4",
]
VALUES = {"positions": [3, 1], "texts": TEXTS[3:8], "numbers": [2, 2**40], "none": []}


def test_expressions_mean_what_they_mean_in_duckdb(server, connect):
    engine = connect(server.source)
    results = []
    for each in (engine.local, engine):
        table = each.put(COLUMNS, ROWS)
        text = f"SELECT {', '.join(EXPRESSIONS)}, position FROM {table.sql.text}"
        rows = each.fetch(Sql(text, {**VALUES, "text": TEXTS[6]}))
        columns = zip(*sorted(rows, key=lambda row: row[-1]), strict=True)
        results.append(dict(zip(EXPRESSIONS, columns, strict=False)))
    assert results[1] == results[0]


@pytest.mark.parametrize("rows", [ROWS, [], ROWS * 300], ids=["few", "none", "many"])
def test_a_table_comes_back_as_it_went(server, connect, rows):
    engine = connect(server.source)
    sent = engine.local.put(COLUMNS, rows)
    assert engine.take(sent) is engine.take(sent)
    back = engine.local.take(engine.take(sent))
    assert ordered(back.rows()) == ordered(rows)
    assert list(map(str, engine.local.connection.table(back.sql.text).types)) == [*COLUMNS.values()]


def test_rows_get_numbers_of_their_own(server, connect):
    engine = connect(server.source)
    table = engine.put(COLUMNS, ROWS * 300)
    numbered = engine.store(Sql(f"SELECT row_number() OVER () AS row FROM {table.sql.text}"))
    assert len({number for number in numbered.column() if number > 0}) == len(ROWS) * 300


def test_values_stay_out_of_the_log(server, connect, caplog):
    engine = connect(server.source)
    with caplog.at_level(logging.DEBUG, "ppdm_sql.sql"):
        query = Sql("SELECT $one AS one, $all AS many", {"one": "caviar", "all": ["truffle"]})
        assert engine.fetch(query) == [("caviar", ["truffle"])]
    assert "many" in caplog.text
    assert "caviar" not in caplog.text and "truffle" not in caplog.text
