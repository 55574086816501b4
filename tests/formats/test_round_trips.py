"""Whatever is written reads back cell for cell, in every file type."""

import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from formats.file_helpers import ENGINE, read, saved, written
from hypothesis import given, settings
from hypothesis import strategies as st

from ppdm_sql.formats import files
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.layouts import BASKETS, TABLE
from ppdm_sql.model.schema import SourceSchema

ODD = ["007", "7", "1.50", "=1+1", "?", "*", "NULL", "true", "2024-03-01", "@ITEM=1=a", "_x000D_"]
texts = st.sampled_from(ODD) | st.text("ab1 ,;\t|\"'\\%{}#\r\né\ufeff", max_size=4)
labels = texts.filter(str.strip)
styles = st.fixed_dictionaries(
    {"separator": st.sampled_from(",;\t| "), "newline": st.sampled_from(["\n", "\r\n", "\r"])},
    optional={
        "encoding": st.sampled_from(["utf-8-sig", "utf-16"]),
        "ending": st.integers(0, 2),
        "quoting": st.sampled_from(["all", "text", "needed"]),
        **dict.fromkeys(["trailing", "spaced", "sparse", "typed", "bare"], st.booleans()),
    },
).map(lambda style: style | {"spaced": style.get("spaced") and style["separator"] != " "})
examples = settings(max_examples=8)


def assert_round_trip(schema, cells, name):
    numbered = list(enumerate(cells, 1))[::-1]
    rows = Rows(schema, ENGINE.put(ROW_COLUMNS, numbered))
    with (
        tempfile.TemporaryDirectory() as folder,
        files.FileDestination(Path(folder, name)).stage(rows) as staged,
    ):
        back = sorted(staged.read_back().table.rows())
    assert [(row, [cell or "" for cell in values]) for row, values in back] == [
        (row, [cell or "" for cell in values]) for row, values in enumerate(cells, 1)
    ]


@pytest.mark.parametrize(
    "kind", ["txt", "csv.gz", "dat", "parquet", "jsonl", "json", "xlsx", "spmf"]
)
@examples
@given(
    st.lists(st.lists(labels, min_size=1, max_size=3), max_size=4),
    styles,
    st.sampled_from([{}, {"padded": True}, {"counted": True, "header": ["n", "Item 1"]}]),
)
def test_baskets_read_back(kind, baskets, style, frame):
    if style["separator"] == " ":
        frame = {}
    try:
        assert_round_trip(SourceSchema(BASKETS, style=style | frame), baskets, f"out.{kind}")
    except InputError as refusal:
        assert kind in ("txt", "dat", "spmf")
        assert "white space" in str(refusal) or "line break" in str(refusal)


@st.composite
def tables(draw):
    names = st.sampled_from(["a", "row", "cells", 'x"y', "p, q", "é", "1", "a/b~", "$v", "it's"])
    columns = tuple(draw(st.lists(names, min_size=1, max_size=3, unique=True)))
    kinds = st.sampled_from(["VARCHAR", "INTEGER", "DOUBLE", "DATE", "BOOLEAN", "DECIMAL(4,2)"])
    types = tuple(draw(kinds) for _ in columns)
    row = st.lists(st.none() | texts, min_size=len(columns), max_size=len(columns))
    style = draw(styles) | {"header": draw(st.booleans())}
    missing = draw(st.sampled_from([None, "?"]))
    schema = SourceSchema(TABLE, columns, types, items=columns, missing=missing, style=style)
    return schema, draw(st.lists(row, max_size=3))


@pytest.mark.parametrize("kind", ["txt", "tsv", "parquet", "jsonl", "json", "xlsx", "arff"])
@examples
@given(tables())
def test_tables_read_back(kind, table):
    assert_round_trip(*table, f"out.{kind}")


@examples
@given(tables())
def test_frames_read_back(table):
    schema, cells = table
    rows = Rows(schema, ENGINE.put(ROW_COLUMNS, enumerate(cells, 1)))
    assert files.reread(ENGINE, files.to_frame(rows), schema).digest == rows.digest


PIECES = [
    *'ab01,,,;\t "\n\n\n\r',
    "Item 1",
    "Item 2",
    "# ",
    "sep=;\n",
    "@ITEM=1=a\n",
    "=>",
    "[",
    "]",
]
OPTIONS = [{"layout": layout} for layout in (None, "baskets", "long", "flags", "table")]


@settings(examples, max_examples=60)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from(
        [*OPTIONS, {"basket": "a", "item": "b"}, {"layout": "table", "columns": "p,q"}]
    ),
    st.sampled_from([None, True, False]),
)
def test_any_text_is_refused_in_words_or_reads_back(text, options, header):
    with tempfile.TemporaryDirectory() as folder:
        source = saved(Path(folder, "in.txt"), text)
        with suppress(InputError):
            files.read_patterns(source)
        try:
            rows = read(source, header=header, **options)
        except InputError:
            return
        written(rows, Path(folder, "out.txt"))
