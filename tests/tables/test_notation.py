"""Dates and numbers as people write them."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest
from tables.building import census_of
from tables.oracle import read

from ppdm_sql.model.errors import InputError


def domain(cells, **notations):
    return census_of({"x": cells}, notations=notations).columns[0].domain


def numbers(cells, **notations):
    (column,) = census_of({"x": cells}, notations=notations).columns
    column.domain.require_numbers("The test")
    return column.numbers.tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["120,50", "7", "-0,5"], [120.5, 7, -0.5]),
        (["1.234,5", "41.218", "12"], [1234.5, 41218, 12]),
        (["1,234.5", "41,218", "1,000,000"], [1234.5, 41218, 1e6]),
        (["41\u00a0218", "1 000", "1'200"], [41218, 1000, 1200]),
        (["1,23,456", "5,000"], [123456, 5000]),
        (["$1,200.00", "-$3.50"], [1200, -3.5]),
        (["12,5 \u20ac", "3 \u20ac"], [12.5, 3]),
        (["1.125", "2.250", "1e3"], [1.125, 2.25, 1000]),
    ],
)
def test_numbers(cells, expected):
    assert numbers(cells) == expected


@pytest.mark.parametrize(("cells", "mark"), [(["41,218", "950"], "."), (["41.218", "950"], ",")])
def test_thousands_or_a_fraction_is_asked(cells, mark):
    with pytest.raises(InputError, match="--decimal point or --decimal comma"):
        numbers(cells)
    assert numbers(cells, decimal={"": mark}) == [41218, 950]
    assert numbers(cells, decimal={"": mark, "X": ",."[mark == ","]}) == [41.218, 950]


@pytest.mark.parametrize(
    "cells",
    [
        ["02.03.1950", "25.12.1961"],
        ["3/2/1950", "12/25/1961"],
        ["2 March 1950", "25 Dec 1961"],
        ["March 2nd, 1950", "December 25th, 1961"],
        ["02MAR1950", "25DEC1961"],
        ["02-Mar-50", "25-Dec-61"],
        ["1950/03/02", "1961-12-25T00:00:00Z"],
        ["1950-03-02", "25.12.1961"],
        ["3/2/1950 12:00 AM", "12/25/1961 12:00:00 AM"],
    ],
)
def test_dates(cells):
    expected = [(day - date(1970, 1, 1)).days for day in (date(1950, 3, 2), date(1961, 12, 25))]
    assert numbers(cells) == expected


def test_day_or_month_first_is_asked():
    cells = ["02.03.1950", "01.12.1961"]
    with pytest.raises(InputError, match=r"--date-format '%d.%m.%Y' or --date-format '%m.%d.%Y'"):
        numbers(cells)
    assert numbers(cells, date_format={"": "%d.%m.%Y"}) == numbers(["1950-03-02", "1961-12-01"])
    assert numbers(["19500302"], date_format={"x": "%Y%m%d"}) == numbers(["1950-03-02"])
    with pytest.raises(InputError, match=r"does not fit '01.12.1961'"):
        domain(cells, date_format={"x": "%Y-%m"})


@pytest.mark.parametrize(
    "cells", [["$5", "\u20ac5"], ["20-29", "30-39"], ["a 1", "b 2"], ["007", "12"]]
)
def test_what_is_no_quantity(cells):
    assert not domain(cells).is_mostly_ordered


def test_a_mark_for_missing_among_numbers_is_no_value_but_among_words_it_is():
    assert np.isnan(numbers(["31", "NA", "n/a", "40"])).tolist() == [False, True, True, False]
    assert domain(["NA", "ZA", "DE"]).size == 3


@pytest.fixture
def payroll(folder):
    lines = [f"{n + 10}.03.19{50 + n};{n + 1}.{n}00,50;{'ab'[n % 2]}" for n in range(10)]
    Path("in.csv").write_text("\n".join(["born;pay;team", *lines, ""]))
    return "in.csv", "--layout", "table"


@pytest.mark.slow
def test_where_bins_and_noise_read_them(ppdm, payroll):
    where = "born >= '1954-01-01' AND pay < 9000"
    assert ppdm("load", *payroll, "--where", where, "--json").json["baskets"] == 4
    ppdm(
        "release",
        *payroll,
        "--bins",
        "born=2",
        "--noise",
        "pay=gaussian:1",
        "--keep",
        "all",
        "--out",
        "o.csv",
    )
    rows = read(Path("o.csv"), ";")
    assert {row["born"] for row in rows} == {"(-inf..1954-09-13]", "(1954-09-13..inf)"}
    assert all(1000.5 <= float(row["pay"].replace(",", ".")) <= 10900.5 for row in rows)
    ppdm("release", *payroll, "--noise", "born=gaussian:1", "--keep", "team", "--out", "d.csv")
    assert all(1950 <= int(row["born"].split(".")[2]) <= 1959 for row in read(Path("d.csv"), ";"))


@pytest.mark.slow
def test_the_options_settle_a_doubt(ppdm):
    Path("in.csv").write_text('born,pay\n02.03.1950,"41,218"\n01.12.1961,950\n')
    load = "load", "in.csv", "--layout", "table", "--json", "--where"
    assert "--decimal" in ppdm(*load, "pay > 1000", code=2).err
    assert ppdm(*load, "pay > 1000", "--decimal", "point").json["baskets"] == 1
    assert "--date-format" in ppdm(*load, "month(born) = 3", code=2).err
    assert ppdm(*load, "month(born) = 3", "--date-format", "%d.%m.%Y").json["baskets"] == 1
