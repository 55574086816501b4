"""Values of frames and Parquet files come back as they went in, or the source is refused.

Each is compared by its own library, and not by the reader under test.
"""

import datetime as dt
import uuid
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from formats.file_helpers import ENGINE, LONG, cells, edited, read, written

import ppdm_sql
from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.formats import files
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading

PLUS_TWO = dt.timezone(dt.timedelta(hours=2))
MOMENT = 1_234_567_891_234_567_891


def lines(values):
    return {"receipt": list(range(len(values))), "item": ["tea"] * len(values), "value": values}


@pytest.mark.parametrize(
    "values",
    [
        [Decimal("1.5")] * 2000 + [Decimal("1.2345"), None] + [Decimal("1.5")] * 2000,
        [Decimal("1E+2"), Decimal("-0.001")],
        [Decimal("1." + "1" * 50), Decimal("Infinity")],
        [{"a": 1, "b": [1.5, None]}, {"c": "x, 'y"}, None, {}],
        [[1, 2], [], None],
        [["a, b", "NULL", None], ["007"]],
        [[1, "1", True], [[2.5]]],
        [dt.time(10, 1, tzinfo=PLUS_TWO), dt.time(10, 1, 0, 500)],
        [dt.datetime(2024, 3, 1, tzinfo=PLUS_TWO), dt.datetime(2024, 3, 1, tzinfo=dt.UTC)],
        [dt.datetime(1, 3, 1, 2, 3, 4, 500_000), None],
        [dt.date(2024, 3, 1), None],
        [dt.date(2024, 3, 1), dt.datetime(2024, 3, 1, 10), "2024-03-02"],
        [2**70, -1, None],
        [2**200, 1],
        [536365, "C536379", "123", 1.5, True],
        [True, None],
        [uuid.UUID(int=7)],
        [b"a", b"\xff"],
    ],
    ids=lambda values: repr(values[-2:])[:40],
)
def test_python_objects_come_back_with_their_types(values):
    rows = read(pd.DataFrame(lines(pd.Series(values, dtype=object))), **LONG)
    frame = files.to_frame(rows)
    again = [None if value is pd.NA else value for value in frame["value"]]
    assert [bytes(v) if isinstance(v, bytearray) else v for v in again] == values
    assert [type(v) for v in again if not isinstance(v, bytes | bytearray)] == [
        type(v) for v in values if not isinstance(v, bytes)
    ]
    assert files.reread(ENGINE, frame, rows.schema).digest == rows.digest


@pytest.mark.parametrize(
    "column",
    [
        pd.to_datetime([MOMENT, None], utc=True).tz_convert("Asia/Tokyo"),
        pd.to_datetime(["2024-03-01 10:00"]).tz_localize("Europe/Paris").as_unit("ns"),
        pd.to_timedelta(["40 days 00:00:01.5", "-1 hour", None]),
        pd.array([2**60 + 1, None], "Int64"),
    ],
    ids=lambda column: str(column.dtype),
)
def test_typed_pandas_columns_come_back_through_parquet(column, tmp_path):
    frame = pd.DataFrame(lines(column))
    rows = read(frame, **LONG)
    pd.testing.assert_series_equal(files.to_frame(rows)["value"], frame["value"])
    assert files.reread(ENGINE, files.to_frame(rows), rows.schema).digest == rows.digest
    out = pq.read_table(written(rows, tmp_path / "out.parquet"))
    assert out["value"].combine_chunks().equals(pa.array(frame["value"]))


@pytest.mark.parametrize(
    "column",
    [
        pa.array([Decimal("1." + "1" * 38), Decimal("1E-38"), None], pa.decimal256(76, 38)),
        pa.array([1500, None, -(10**10)], pa.duration("ms")),
        pa.array([MOMENT, 0], pa.timestamp("ns", "Europe/Paris")),
        pa.array([MOMENT], pa.timestamp("ns")),
        pa.array([2**64 - 1], pa.uint64()),
    ],
    ids=lambda column: str(column.type),
)
def test_arrow_types_come_back(column, tmp_path):
    table = pa.table(lines(column))
    pq.write_table(table, source := tmp_path / "in.parquet")
    for rows in read(table, **LONG), read(source, **LONG):
        assert pq.read_table(written(rows, tmp_path / "out.parquet")).equals(table)
        assert files.to_arrow(rows).equals(table)
        assert files.reread(ENGINE, files.to_polars(rows), rows.schema).digest == rows.digest


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (pd.DataFrame(lines([{1: "a"}])), "would come back as"),
        (pd.DataFrame(lines([{"day": dt.date(2024, 3, 1)}])), "JSON"),
        (pd.DataFrame(lines([7, "7"])), "spelled like"),
        (pd.DataFrame(lines([object()])), "holds a"),
        (pd.DataFrame(lines(pd.to_timedelta([1500], "ns"))), "microseconds"),
        (pa.table(lines([{"wait": dt.timedelta(1)}])), "nests a duration"),
        (pl.DataFrame(lines(pl.Series([2**100], dtype=pl.Int128))), "Int128"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_a_column_that_would_change_is_refused_unless_it_is_ignored(frame, reason):
    with pytest.raises(InputError, match=f"{reason}.*--ignore value"):
        read(frame, **LONG)
    assert cells(read(frame, **LONG, ignore="value"))[0] == ["0", "tea"]


def test_a_generalised_column_of_a_kept_type_is_text(tmp_path):
    rows = read(pa.table(lines(pa.array([1500], pa.duration("ms")))), **LONG)
    general = edited(rows, [["0", "tea", "*"]])
    assert pq.read_table(written(general, tmp_path / "o.parquet"))["value"].to_pylist() == ["*"]
    assert files.to_frame(general)["value"].tolist() == ["*"]


def test_baskets_of_whole_numbers_come_back_as_numbers():
    frame = pd.DataFrame({"things": [[1, 2], [3]]})
    assert files.to_frame(read(frame))["things"].tolist() == [[1, 2], [3]]


def test_a_month_is_not_thirty_days_and_a_moment_is_in_utc_on_any_machine():
    engine = LocalEngine(duckdb.connect().execute("SET TimeZone = 'Asia/Tokyo'"))
    query = "SELECT INTERVAL 1 MONTH AS term, INTERVAL 1 DAY AS wait, to_timestamp(0) AS moment"
    rows = files.from_table(engine, Table(engine, Sql(query)), Loading(layout="table"))
    frame = files.to_frame(rows)
    assert (frame["term"][0], frame["wait"][0]) == ("1 month", pd.Timedelta(days=1))
    assert str(frame["moment"].dt.tz) == files.to_arrow(rows)["moment"].type.tz == "UTC"
    assert files.reread(engine, frame, rows.schema).digest == rows.digest


def test_numpy_values_in_an_object_column_are_plain_ones():
    rows = read(pd.DataFrame(lines([np.array([1, 2]), np.array([3])])), **LONG)
    assert files.to_frame(rows)["value"].tolist() == [[1, 2], [3]]


def test_a_frame_comes_back_from_a_released_text_file(workspace, folder):
    frame = pd.DataFrame(
        {
            "receipt": pd.Series([1, 1, "C2", "C2", 3], dtype=object),
            "item": ["tea", "jam"] * 2 + ["tea"],
            "price": [Decimal("1.5")] * 4 + [Decimal("1.2345")],
            "notes": [{"gift": n % 2 == 0} for n in range(5)],
        }
    )
    workspace.load(frame, **LONG).release(
        hide=["tea, jam"], min_count=2, depth="thresholds", keep="all", out="o.csv", key="o.key"
    )
    pd.testing.assert_frame_equal(ppdm_sql.restore("o.csv", key="o.key"), frame)
