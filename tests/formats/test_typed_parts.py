"""A folder or glob of parts is one source."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from formats.file_helpers import LONG, cells, read, restored, saved, written

import ppdm_sql
from ppdm_sql.model.errors import InputError


def folder_of(top, parts):
    for name, content in parts.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            pq.write_table(pa.table(content), top / name)
        else:
            saved(top / name, content)
    return top


def test_parquet_parts_with_partition_values_as_spelled(tmp_path):
    parts = {
        "store=007/part-10.parquet": {"item": ["jam"], "receipt": [2]},
        "store=007/part-2.parquet": {"receipt": [1], "item": ["tea"]},
        "store=007/.part-2.parquet.crc": "x",
        "store=1.10%2Fb/part-0.parquet": {"receipt": pa.array([3], pa.int8()), "item": [None]},
        "store=__HIVE_DEFAULT_PARTITION__/part-0.parquet": {"receipt": [4], "item": ["rye"]},
        "_SUCCESS": "",
        "_temporary/part-0.parquet": "x",
    }
    rows = read(folder_of(tmp_path, parts), **LONG)
    assert sorted(cells(rows)) == [
        ["1", "tea", "007"],
        ["2", "jam", "007"],
        ["3", None, "1.10/b"],
        ["4", "rye", None],
    ]
    assert [row[0] for row in cells(rows) if row[2] == "007"] == ["1", "2"]
    assert rows.schema.types == ("BIGINT", "VARCHAR", "VARCHAR")
    assert cells(read(tmp_path, **LONG, where="store = '1.10/b'")) == [["3", None, "1.10/b"]]


def test_each_text_part_has_its_own_header_and_dialect(tmp_path):
    parts = {
        "a.csv": "receipt,item\n1,007\n",
        "b.csv": "",
        "c.csv": "receipt,item\n",
        "d.csv": "\ufeffItem;Receipt\r\njam;2\r\n",
        "notes.md": "no data",
    }
    rows = read(folder_of(tmp_path, parts) / "*.csv", **LONG)
    assert (rows.schema.columns, cells(rows)) == (("receipt", "item"), [["1", "007"], ["2", "jam"]])


@pytest.mark.parametrize(
    "parts",
    [
        {"a.csv": "tea,jam\nrye\n", "b.csv": "tea,jam\n"},
        {"a.csv": "Item 1,Item 2\ntea,jam\nrye,\n", "b.csv": "Item 1,Item 2\ntea,jam\n"},
        {
            "day=1/a.parquet": {"items": [["tea", "jam"], ["rye"]]},
            "day=2/a.parquet": {"items": [["tea", "jam"]]},
        },
    ],
)
def test_parts_of_baskets(tmp_path, parts):
    assert cells(read(folder_of(tmp_path, parts))) == [["tea", "jam"], ["rye"], ["tea", "jam"]]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"_SUCCESS": ""}, "no files"),
        ({"a.csv": ""}, "is empty"),
        ({"a.csv": "receipt,item\n1,a\n", "b.xlsx": "x"}, r"files with \.csv, \.xlsx"),
        ({"a.csv": "receipt,item\n1,a\n", "b.csv": "receipt,item,n\n1,a,2\n"}, "same columns"),
        ({"a.parquet": {"receipt": [1], "item": ["a"]}, "b.parquet": "x"}, "b.parquet is not"),
        ({"a.parquet": {"receipt": [1], "item": ["a"]}, "_delta_log/0.json": "{}"}, "Delta"),
    ],
)
def test_parts_that_are_no_one_table_are_refused(tmp_path, parts, message):
    with pytest.raises(InputError, match=message):
        read(folder_of(tmp_path, parts), **LONG)


@pytest.mark.parametrize("source", ["sales/*.csv", pytest.param("sales", marks=pytest.mark.slow)])
def test_parts_are_released_and_restored_as_one_file_and_never_replaced(workspace, folder, source):
    lines = ["1,tea\n1,jam\n2,tea\n", "2,jam\n3,tea\n"]
    folder_of(folder / "sales", {f"{n}.csv": "receipt,item\n" + t for n, t in enumerate(lines)})
    sales = workspace.load(source, **LONG)
    hide = {"hide": ["tea, jam"], "min_count": 2, "depth": "thresholds"}
    for out in "sales/1.csv", "sales/new.csv":
        with pytest.raises(InputError, match="Choose another"):
            sales.release(**hide, out=out, force=True)
    sales.release(**hide, out="out.csv", key="k")
    ppdm_sql.restore("out.csv", "k", "again.csv")
    assert (folder / "again.csv").read_text() == "receipt,item\n" + "".join(lines)


def test_the_titles_and_totals_of_parts_are_restored_around_the_table(tmp_path):
    (parts := tmp_path / "parts").mkdir()
    saved(parts / "1.csv", "March\nreceipt,item,qty\n1,tea,2\n1,jam,1\n2,tea,4\nTotal,,7\n")
    saved(parts / "2.csv", "April\nitem;receipt;qty\nbun;3;5\n")
    rows, lines = read(parts, **LONG), "receipt,item,qty\n1,tea,2\n1,jam,1\n2,tea,4\n3,bun,5\n"
    assert written(rows, tmp_path / "out.csv").read_text() == lines
    assert restored(rows, tmp_path / "back.csv").read_text() == f"March\nApril\n{lines}Total,,7\n"
