"""A workbook's cells come back as they went in. openpyxl is the judge."""

import datetime as dt

import openpyxl
import pyarrow as pa
import pytest
import xlsxwriter
from formats.file_helpers import FIXTURES, LONG, cells, read, written

import ppdm_sql
from ppdm_sql.model.errors import InputError

HIDE = {"hide": ["tea, jam"], "min_count": 2, "depth": "thresholds"}


def workbook(path, rows, hidden_rows=(), hidden_columns=""):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for row in hidden_rows:
        book.active.row_dimensions[row].hidden = True
    for column in hidden_columns:
        book.active.column_dimensions[column].hidden = True
    book.save(path)
    return path


def content(path):
    page = openpyxl.load_workbook(path, data_only=True).active
    return [[(cell.value, cell.data_type) for cell in row] for row in page]


def test_each_cell_keeps_its_value_and_its_type(tmp_path):
    columns = {
        "receipt": ["4111111111111112", "1234567890123456", "17"],
        "item": [85123, "85123A", "22423"],
        "price": ["#N/A", 1.5, "#DIV/0!"],
        "moment": [
            dt.datetime(2024, 3, 1, 10, 0, 0, 123_000),
            dt.datetime(1905, 3, 1),
            "2024-03-01",
        ],
        "clock": [dt.time(10, 0, 1, 500_000), dt.timedelta(hours=26), dt.timedelta(hours=2)],
        "other": [True, "false", "<r>a&b</r>"],
    }
    source = workbook(tmp_path / "in.xlsx", [list(columns), *zip(*columns.values(), strict=True)])
    rows = read(source, **LONG)
    assert [row[2] for row in cells(rows)] == ["#N/A", "1.5", "#DIV/0!"]
    assert content(written(rows, tmp_path / "out.xlsx")) == content(source)


def test_a_basket_keeps_its_numbers_and_its_texts(tmp_path):
    source = workbook(tmp_path / "in.xlsx", [[7, "12", "tea"], ["12", 7], ["tea"]])
    assert content(written(read(source), tmp_path / "out.xlsx")) == content(source)


def test_a_number_is_written_only_where_excel_holds_it(tmp_path):
    table = pa.table({"receipt": [1234567890123456], "item": ["#N/A"], "share": [0.1 + 0.2]})
    assert content(written(read(table, **LONG), tmp_path / "out.xlsx"))[1] == [
        ("1234567890123456", "s"),
        ("#N/A", "s"),
        (0.30000000000000004, "n"),
    ]


def test_a_formula_counts_by_its_result_and_is_refused_without_one(tmp_path):
    with xlsxwriter.Workbook(source := tmp_path / "in.xlsx") as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["tea", "jam"])
        page.write_formula(1, 0, "=A1", value="tea")
    assert cells(read(source)) == [["tea", "jam"], ["tea"]]
    with pytest.raises(InputError, match="never calculated, in A2"):
        read(workbook(source, [["tea", "jam"], ["=A1"]]))


def test_what_is_hidden_stays_behind_and_is_restored(workspace, folder):
    rows = [["receipt", "margin", "item", "till"]]
    rows += [[n // 2, n + 0.5, ["tea", "jam"][n % 2], "east"] for n in range(8)]
    rows.insert(3, [99, 9.5, "secret", "west"])
    source = workbook(folder / "in.xlsx", rows, hidden_rows=[4], hidden_columns="B")
    workspace.load(source, **LONG).release(**HIDE, keep="all", out="out.xlsx", key="k")
    released = [[value for value, _ in row] for row in content("out.xlsx")]
    assert released[0] == ["receipt", "item", "till"]
    assert {row[1] for row in released[1:]} == {"tea", "jam"}
    ppdm_sql.restore("out.xlsx", "k", "again.xlsx")
    assert content("again.xlsx") == content(source)
    page = openpyxl.load_workbook("again.xlsx").active
    assert [n for n, row in page.row_dimensions.items() if row.hidden] == [4]
    assert [n for n, column in page.column_dimensions.items() if column.hidden] == ["B"]
    assert len(cells(read(source, **LONG, include_hidden=True))) == 9


def test_a_hidden_column_is_not_mined(tmp_path):
    rows = [["job", "name", "town"], *[["cook", f"n{n}", "Hull"] for n in range(3)]]
    source = workbook(tmp_path / "in.xlsx", rows, hidden_columns="B")
    assert read(source, layout="table", header=True).schema.items == ("job", "town")


def test_the_old_format_hides_rows_and_columns_too():
    rows = read(FIXTURES / "hidden.xls", **LONG)
    assert [row[1] for row in cells(rows)] == ["tea", "jam"]
    assert rows.schema.hidden_columns == ("margin",)
