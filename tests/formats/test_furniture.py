"""Titles, units and totals are no data, and data is never taken for them."""

import pytest
from formats.file_helpers import ENGINE, LONG, cells, read, saved, written

from ppdm_sql.model.errors import InputError
from ppdm_sql.tables.hierarchy_choice import read_lines

TABLE, FLAGS = {"layout": "table"}, {"layout": "flags"}
PEOPLE = "name,town,age,pay\nAnn,York,30,10.50\nBob,Hull,40,20\nCy,York,50,30\n"
FIRMS = "firm,staff\nShell,90\nBP,70\nEni,30\n"
MARKS = "card,tea,jam\nA,1,0\nB,1,1\nC,0,1\nD,1,0\n"
BARE = "tea,jam\nT,F\nT,T\nF,T\nT,F\n"
LINES = "receipt,item,qty\n1,tea,2\n1,jam,1\n2,tea,4\n"
LARGE = "receipt,item,qty\n" + "".join(f"{n},tea,2\n" for n in range(1000))
MANY = "name,pay\n" + "".join(f"p{n},{n}\n" for n in range(1000))
BASKETS = "tea,whole milk\ntea\njam,bun,tea\nbun\njam,tea\ntea\n"
SPACED = "tea jam\ntea\njam bun tea\nbun\n"
COUNTS = "kids,cars\n" + "1,2\n1,1\n" * 4
CODES = "1 2 3\n2\n1 3\n4 2\n"


def under_header(text, row):
    return text.replace("\n", f"\n{row}\n", 1)


@pytest.mark.parametrize(
    ("clean", "untidy", "options"),
    [
        (PEOPLE, PEOPLE + "Total,,120,60.50\n", TABLE),
        (PEOPLE, PEOPLE + ",,,\nGrand total:,,,€ 60.5\n,,,\n", TABLE),
        (PEOPLE, PEOPLE + ",,120,60.50\n", TABLE),
        (PEOPLE, PEOPLE + "Sum,,120,60.50\nAverage,,40,20.17\n", TABLE),
        (PEOPLE, PEOPLE + ",,,\n,,,\n", TABLE),
        (LARGE, LARGE + ",,\n" * 700, TABLE),
        (LARGE, LARGE + ",,\n" * 400 + "Total,,2000\n" + ",,\n" * 400, LONG),
        (FIRMS, FIRMS + "TOTAL,190\n", TABLE),
        (MANY, MANY + 'Total,"499,500"\n', TABLE),
        (MARKS, MARKS + "Total,3,2\n", FLAGS),
        (BARE, BARE + "3,2\n", FLAGS),
        (LINES, LINES + "Total,,7\n", LONG),
        (LINES, LINES + ",Total,7\n", LONG),
        (LINES, LINES + "Total,3,7\n", LONG),
        (LARGE, LARGE + "Total,,2000\n", LONG),
        (PEOPLE, under_header(PEOPLE, ",,years,EUR/h"), TABLE),
        (PEOPLE, under_header(PEOPLE, "-,-,[a],(€)") + "Total,,120,60.5\n", TABLE),
        (PEOPLE, under_header(PEOPLE, "----,----,---,---"), TABLE),
        (MARKS, under_header(MARKS, "id,0/1,0/1"), FLAGS),
        (BARE, under_header(BARE, "(T/F),(T/F)"), FLAGS),
        (LINES, under_header(LINES, "no.,name,pcs"), LONG),
        (LARGE, under_header(LARGE, ",,kg"), LONG),
        (BASKETS, "Sales report\n" + BASKETS, {}),
        (BASKETS, "Sales report\n\n" + BASKETS, {}),
        (BASKETS, "Baskets, March 2024\nExported 2024-04-01\n" + BASKETS, {}),
        (SPACED, "Sales report\n" + SPACED, {}),
        (COUNTS, COUNTS + "8,12\n", TABLE),
        (CODES, "Transactions of the corner shop\n" + CODES, {}),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "",
)
def test_what_is_surely_no_data_is_skipped(tmp_path, clean, untidy, options):
    expected = read(saved(tmp_path / "clean.txt", clean), **options)
    rows = read(saved(tmp_path / "untidy.txt", untidy), **options)
    assert (cells(rows), rows.schema.items) == (cells(expected), expected.schema.items)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (FIRMS + "Total,80\n", TABLE),
        (FIRMS + "Exxon,190\n", TABLE),
        (PEOPLE + "Total,Paris,120,60.50\n", TABLE),
        (PEOPLE + ",,45,\n", TABLE),
        (MARKS + "Total,1,0\n", FLAGS),
        (LINES + "2,Total,7\n", LONG),
        ("item,receipt\ntea,1\njam,1\ntea,2\nTotal,4\n", LONG),
        (under_header(PEOPLE, "Di,Bath,unknown,n/a"), TABLE),
        (under_header(PEOPLE, "Di,Bath,90+,<5"), TABLE),
        (under_header(PEOPLE, "?,?,?,?"), TABLE),
        ("size,sex\nL,m\nS,f\nXL,f\n", TABLE),
        (under_header(LINES, "A,salt,"), LONG),
        ("tea,jam\n-,-\nt,t\nt,t\n", FLAGS),
        ("organic green tea\n" + BASKETS, {}),
        ("calendar 2024\n" + BASKETS, {}),
        ("gift baskets\n" + BASKETS + "picnic baskets\n", {}),
        ("cleaning products\n" + BASKETS, {}),
        ("id,tea,jam\n0,x,\n1,x,x\n2,x,\n3,,\n", FLAGS),
        ("receipt,item\n1,tea\n1,jam\n2,tea\n4,\n", LONG),
        ("POST\n" + CODES, {}),
        ("POST 2001 23\n" + CODES, {}),
        ("85123A,2001,DOT\n" + CODES.replace(" ", ","), {}),
        ("printed mug,calendar 2024\n" + BASKETS, {}),
        ("printed mug,gift baskets\n" + BASKETS, {}),
        ("home,orders,receipts\n" + BASKETS, {}),
        ("kids,cars\n0,1\n1,0\n1,1\n2,2\n", TABLE),
        ("tea,jam\n1,0\n1,0\n0,1\n2,1\n", FLAGS),
        ("quality,price\ngood,3\npoor,4\naverage,7\n", TABLE),
        ("rating\ngood\npoor\naverage\n", TABLE),
        ("source,medium\n(direct),(not set)\ngoogle,cpc\nbing,cpc\n", TABLE),
        (under_header(PEOPLE, "-,-,-,-"), TABLE),
    ],
)
def test_data_that_resembles_it_is_kept(tmp_path, text, options):
    rows = read(saved(tmp_path / "in.txt", text), **options)
    assert len(cells(rows)) == text.count("\n") - bool(options)


@pytest.mark.parametrize(
    ("text", "options", "option"),
    [
        (FIRMS + "Total,100\n", TABLE, "skip_last"),
        (PEOPLE + ",,,60.50\n", TABLE, "skip_last"),
        (under_header(PEOPLE, "first,home,completed,gross"), TABLE, "skip_first"),
        (FIRMS + "Average,63.3\n", TABLE, "skip_last"),
        (COUNTS + "1,1\n" * 700 + "999,999\n", TABLE, "skip_last"),
        ("Corner shop sales\n" + BASKETS, {}, "skip_first"),
        ("gift baskets 2024\n" + BASKETS, {}, "skip_first"),
        ("orders,reports\n" + BASKETS, {}, "skip_first"),
        ("Corner shop\n\n" + BASKETS, {}, "skip_first"),
    ],
)
def test_in_doubt_the_user_decides(tmp_path, text, options, option):
    path = saved(tmp_path / "in.csv", text)
    with pytest.raises(InputError, match=f"--{option.replace('_', '-')} 1 to leave"):
        read(path, **options)
    kept, skipped = (cells(read(path, **options, **{option: n})) for n in (0, 1))
    assert skipped == (kept[1:] if option == "skip_first" else kept[:-1])


def test_the_last_rows_are_found_above_any_number_of_empty_ones(tmp_path):
    path = saved(tmp_path / "in.csv", LARGE + ",,\n" * 700)
    assert len(cells(read(path, skip_last=2, **LONG))) == 998


def test_a_hierarchy_may_have_a_title_and_a_value_called_total(tmp_path):
    path = saved(tmp_path / "h.csv", "Firms;;\n;;\nShell;oil;*\nBP;oil;*\nTotal;1;*\n")
    assert [line[0] for line in read_lines(ENGINE, str(path))] == ["Shell", "BP", "Total"]


def test_a_workbooks_totals_are_skipped(tmp_path):
    rows = read(saved(tmp_path / "in.csv", FIRMS + "Total,190\n"), skip_last=0, **TABLE)
    assert len(cells(read(written(rows, tmp_path / "in.xlsx"), **TABLE))) == 3


def test_anonymity_is_verified_on_a_row_that_looks_like_totals(ppdm, folder):
    saved(folder / "in.csv", "name,age\nAnn,10\nAnn,10\nBob,15\nBob,15\nSuma,50\n")
    words = ("verify", "in.csv", "--layout", "table", "--quasi", "name,age", "--k", 2)
    ppdm(*words, code=1)
    ppdm(*words, "--skip-last", 1)


def test_skipped_rows_are_neither_released_nor_skipped_again(ppdm, folder):
    saved(folder / "in.csv", LINES + "3,jam,1\nEnd of report\n")
    words = ("--basket", "receipt", "--item", "item", "--skip-last", 1)
    hide = ("--hide", "tea, jam", "--min-count", 1)
    ppdm("release", "in.csv", *words, *hide, "--out", "o.csv")
    assert "End" not in (folder / "o.csv").read_text()
    assert (
        ppdm("verify", "o.csv", "--against", "in.csv", *words, *hide, "--json").json["baskets"] == 3
    )
