"""Typed files, workbooks, ARFF, SPMF and frames."""

import datetime as dt
import json

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from formats.file_helpers import ENGINE, FIXTURES, LONG, cells, edited, read, saved, written
from scipy.io import arff

from ppdm_sql.engine import Sql, Table
from ppdm_sql.formats import files
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.schema import SourceSchema

TYPED = """SELECT 7::SMALLINT AS receipt, '007' AS item, 1.50::DECIMAL(5, 2) AS price,
    0.1::FLOAT AS share, DATE '2024-03-01' AS day, TIMESTAMPTZ '2024-03-01 10:00:00+02' AS moment,
    12345678901234567890123::HUGEINT AS big, true AS paid, 'a'::ENUM('a', 'hidden') AS kind,
    INTERVAL 5 MICROSECONDS AS wait, {'x': 'p, q'} AS nested, ['u', 'v'] AS tags,
    '\\xAA'::BLOB AS raw, NULL::INTEGER AS nothing,
    TIMESTAMP '2024-03-01 00:00:00' AS midnight, TIME '10:00:01' AS clock"""
WEATHER = """% A comment
@RELATION 'the weather'
@attribute outlook {sunny, 'rain, heavy', "fog"} % more
@attribute 'air heat' NUMERIC
@data
sunny, 85.0
'rain, heavy',? % late
{1 7}
"""


def typed_rows():
    return files.from_table(ENGINE, Table(ENGINE, Sql(TYPED)), Loading.parse(LONG))


@pytest.mark.parametrize("kind", ["csv.gz", "parquet", "jsonl", "json", "xlsx", "arff"])
def test_typed_values_survive_every_type_and_give_the_same_bytes(tmp_path, kind):
    rows = typed_rows()
    first, second = (written(rows, tmp_path / f"{n}.{kind}").read_bytes() for n in "ab")
    assert first == second
    assert b"hidden" not in first
    assert cells(read(tmp_path / f"a.{kind}", **LONG))[0][:3] == ["7", "007", "1.50"]


def test_columns_go_back_to_their_types_unless_generalised():
    rows = typed_rows()
    assert SourceSchema.from_json(json.loads(json.dumps(rows.schema.to_json()))) == rows.schema
    assert files.reread(ENGINE, files.to_frame(rows), rows.schema).digest == rows.digest
    again = files.from_table(ENGINE, files.to_table(rows), Loading.parse(LONG))
    assert again.schema.types == rows.schema.types
    general = edited(rows, [["5-9", *cells(rows)[0][1:]]])
    again = files.from_table(ENGINE, files.to_table(general), Loading.parse(LONG))
    assert again.schema.types == ("VARCHAR", *rows.schema.types[1:])


def test_a_moment_is_spelled_without_regard_to_the_time_zone():
    assert cells(typed_rows())[0][5] == "2024-03-01 08:00:00+00"


@pytest.mark.parametrize("kind", ["parquet", "jsonl", "json", "xlsx", "spmf", "tsv"])
def test_baskets_load_from_every_type(tmp_path, kind):
    rows = read(FIXTURES / "baskets.csv")
    again = read(written(rows, tmp_path / f"out.{kind}"))
    # An SPMF file lists a basket's items in the order of their numbers.
    order = sorted if kind == "spmf" else list
    assert list(map(order, cells(again))) == list(map(order, cells(rows)))


def test_json_text_stays_text(tmp_path):
    lines = '{"receipt": 1, "item": "2024-3-1"}\n\n{"item": "007", "receipt": 2, "note": 1.5}\n'
    rows = read(saved(tmp_path / "in.jsonl", lines), **LONG)
    assert cells(rows) == [["1", "2024-3-1", None], ["2", "007", "1.5"]]


def test_a_workbook_keeps_numbers_as_numbers_and_formulas_as_text(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Sales"], [], ["receipt", "item", "day"], [1, "007", dt.date(2024, 3, 1)]):
        book.active.append(row)
    book.create_sheet("Notes").append(["draft"])
    book.save(source := tmp_path / "in.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        read(source, layout="table")
    assert cells(read(source, sheet="notes")) == [["draft"]]
    rows = read(source, **LONG)
    assert cells(rows) == [["1", "007", "2024-03-01"]]
    out = written(edited(rows, [["1", "=1+1", "2024-03-01"]]), tmp_path / "out.xlsx")
    assert [cell.data_type for cell in openpyxl.load_workbook(out).active[2]] == ["n", "s", "d"]


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["receipt", "item"], [1, "tea"], [None, "jam"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(source := tmp_path / "in.xlsx")
    assert cells(read(source, **LONG)) == [["1", "tea"], ["1", "jam"]]


@pytest.mark.parametrize("content", ["[1,2]\n[3]\n", '{"things":["a","1"]}\n{"things":["b"]}\n'])
def test_json_baskets_keep_their_shape(tmp_path, content):
    rows = read(saved(tmp_path / "in.jsonl", content))
    assert written(rows, tmp_path / "out.jsonl").read_text() == content


def test_arff_is_read_dense_and_sparse(tmp_path):
    rows = read(saved(tmp_path / "in.arff", WEATHER))
    assert (rows.schema.layout.name, rows.schema.columns) == ("table", ("outlook", "air heat"))
    assert cells(rows) == [["sunny", "85.0"], ["rain, heavy", "?"], ["sunny", "7"]]
    assert rows.schema.missing == "?"


def test_an_arff_header_declares_only_what_is_left(tmp_path):
    rows = read(saved(tmp_path / "in.arff", WEATHER.replace("{1 7}\n", "")))
    out = written(edited(rows, [["sunny", "80-89"], ["?", "?"]]), tmp_path / "out.arff")
    _, header = arff.loadarff(out)
    assert [header[name] for name in header] == [("nominal", ("sunny",)), ("nominal", ("80-89",))]


def test_an_spmf_header_names_only_what_is_left(tmp_path):
    content = "@CONVERTED_FROM_TEXT\n@ITEM=1=green tea\n@ITEM=2=jam\n1 2\n2 3\n"
    rows = read(saved(tmp_path / "in.txt", content))
    assert cells(rows) == [["green tea", "jam"], ["jam", "3"]]
    assert written(rows, tmp_path / "same.txt").read_text() == content
    out = written(edited(rows, [["jam", "new"]]), tmp_path / "out.txt")
    assert out.read_text() == "@CONVERTED_FROM_TEXT\n@ITEM=2=jam\n@ITEM=3=new\n2 3\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.parquet", "tea,jam\n", "not a whole Parquet"),
        ("a.xlsx", "tea,jam\n", "not a workbook"),
        ("a.jsonl", '{"a": 1}\n{"a": \n', "not a whole JSON"),
        ("a.jsonl", "", "empty"),
        ("a.jsonl", '[["a"]]\n', "--layout"),
        ("a.arff", "tea,jam\n", "not ARFF"),
        ("a.arff", WEATHER + "sunny\n", "1 field"),
        ("a.arff", WEATHER + "{2 1}\n", "index below 2"),
        ("a.arff", WEATHER + "'sunny,1\n", "quote must close"),
        ("a.zip", "tea,jam\n", "Cannot read"),
    ],
)
def test_a_damaged_file_names_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path / name, content))


@pytest.mark.parametrize(
    "make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch]
)
def test_frames_of_each_library(make):
    assert cells(read(make({"receipt": [1, 2], "item": ["007", None]}), **LONG)) == [
        ["1", "007"],
        ["2", None],
    ]
    assert cells(read(make({"id": [1, 2], "things": [["a", "b"], ["a"]]}))) == [["a", "b"], ["a"]]
    assert read(make({"a": [True, False], "b": [True, True]})).schema.items == ("a", "b")
    with pytest.raises(InputError, match="--layout"):
        read(make({"a": ["x", "z"], "b": [3, 4]}))


@pytest.mark.parametrize("kind", [bool, pd.SparseDtype(bool, False)])
def test_a_one_hot_frame_as_mlxtend_makes_it(kind):
    rows = read(pd.DataFrame([[True, False], [False, False]]).astype(kind))
    assert rows.schema.flags == {"0": ("true", "false"), "1": ("true", "false")}
    assert files.to_frame(rows).to_numpy().tolist() == [[True, False], [False, False]]


def test_a_named_index_is_a_column():
    frame = pd.DataFrame({"receipt": [1, 1], "item": pd.Categorical(["a", "b"])})
    assert cells(read(frame.set_index("receipt"), **LONG)) == [["1", "a"], ["1", "b"]]


def test_one_label_among_many_numbers_stays_text():
    items = pd.Series([7] * 1234 + ["007"] + [7] * 4000, dtype=object)
    assert cells(read(pd.DataFrame({"receipt": 1, "item": items}), **LONG))[1234] == ["1", "007"]


def test_lists_of_baskets():
    rows = read([["tea", 7, None], [], {"b", "a"}, ("nan", float("nan"))])
    assert cells(rows) == [["tea", "7"], ["a", "b"], ["nan"]]
    assert files.to_frame(rows)["items"].tolist() == cells(rows)
    for wrong in (["tea,jam"], [[["a"]]], [[True]], 7, [], [["\ud800"]]):
        with pytest.raises(InputError):
            read(wrong)
