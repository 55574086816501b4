"""No row is dropped on a guess. What is skipped is restored, and is never released."""

import pytest
from formats.file_helpers import ENGINE, LONG, cells, read, restored, saved, written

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
CODES = "1 2 3\n2\n1 3\n4 2\n"


def under_header(text, row):
    return text.replace("\n", f"\n{row}\n", 1)


def short(value):
    return value[-16:] if isinstance(value, str) else ""


@pytest.mark.parametrize(
    ("clean", "untidy", "options"),
    [
        (PEOPLE, "Staff, March\n\n" + PEOPLE + "\nAll,,120,60.50\n", TABLE),
        (PEOPLE, "# made by a, b, c, d\n" + PEOPLE + ",,,\n,,,€ 60.5\n", TABLE),
        (PEOPLE, '"Staff\nlist",,,\n,,,\n' + PEOPLE + PEOPLE[:18], TABLE),
        (MANY, MANY + 'Razem,"499,500"\n', TABLE),
        (MARKS, MARKS + "E,3,2\n", FLAGS),
        (BARE, "```csv\n" + BARE + "3,2\n```\n", FLAGS),
        (LINES, "sep=,\n" + LINES.replace("2,tea", "receipt,item,qty\n2,tea") + "Total,,7\n", LONG),
        (LARGE, LARGE + ",,\n" * 400 + "Total,,2000\n", LONG),
        (
            LINES,
            under_header(LINES, "no.,name,pcs") + "\nEnd\nof it\n",
            LONG | {"skip_first": 1, "skip_last": 2},
        ),
        (BASKETS, "Corner shop\n\n" + BASKETS + "6 baskets\n", {"skip_first": 1, "skip_last": 1}),
        ("Item 1,Item 2\ntea,jam\ntea,\n", "Shop\nItem 1,Item 2\ntea,jam\ntea,\n", {}),
        (CODES, "# Week 12\n% till 4\n" + CODES, {}),
    ],
    ids=short,
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_skipped_row_is_restored_and_not_released(tmp_path, clean, untidy, options, newline):
    source = saved(tmp_path / "in.txt", untidy.replace("\n", newline))
    rows = read(source, **options)
    assert written(rows, tmp_path / "out.txt").read_bytes() == clean.replace("\n", newline).encode()
    assert restored(rows, tmp_path / "back.txt").read_bytes() == source.read_bytes()


def test_skipped_rows_follow_the_columns_and_rows_that_were_loaded(tmp_path):
    source = saved(tmp_path / "in.csv", "Staff\n" + PEOPLE + "All,,120,60.50\n")
    rows = read(source, ignore="town", where="age > 30", **TABLE)
    assert restored(rows, tmp_path / "back.tsv").read_text() == (
        "Staff\nname\tage\tpay\nBob\t40\t20\nCy\t50\t30\nAll\t120\t60.50\n"
    )


def test_a_workbook_gets_its_title_and_totals_back(tmp_path):
    rows = read(saved(tmp_path / "in.csv", "Staff\n" + PEOPLE + "All,,120,60.50\n"), **TABLE)
    again = read(restored(rows, tmp_path / "back.xlsx"), **TABLE)
    assert cells(again) == cells(rows)
    assert [row["cells"][0] for row in again.schema.style["skipped"]] == ["Staff", "All"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (FIRMS + "Total,80\n", TABLE),
        (MARKS + "Total,1,0\n", FLAGS),
        (LINES + "2,Total,7\n", LONG),
        (under_header(PEOPLE, "Di,Bath,unknown,?"), TABLE),
        (under_header(PEOPLE, "?,?,?,?"), TABLE),
        ("tea,jam\n-,-\nt,t\nt,t\n", FLAGS),
        ("kids,cars\n0,1\n1,0\n1,1\n2,2\n", TABLE),
        ("Export Lager 2024\n" + BASKETS, {}),
        ("Sales report,orders\n" + BASKETS, {}),
        ("#10 envelopes,tea\n" + BASKETS, {}),
        ("POST 2001 23\n" + CODES, {}),
    ],
    ids=short,
)
def test_words_never_make_a_row_no_data(tmp_path, text, options):
    rows = read(saved(tmp_path / "in.txt", text), **options)
    assert len(cells(rows)) == text.count("\n") - bool(options)


@pytest.mark.parametrize(
    ("text", "options", "option"),
    [
        (FIRMS + "Exxon,190\n", TABLE, "skip_last"),
        (PEOPLE + "Average,,n.a.,20.17\n", TABLE, "skip_last"),
        (PEOPLE + "Printed on Monday,,,\n", TABLE, "skip_last"),
        ("id,tea,jam\n0,x,\n1,x,x\n2,x,\n3,,\n", FLAGS, "skip_last"),
        (under_header(PEOPLE, ",,years,EUR/h"), TABLE, "skip_first"),
        (under_header(PEOPLE, ",,-,-"), TABLE, "skip_first"),
        (under_header(MARKS, "id,0/1,0/1"), TABLE, "skip_first"),
        (under_header(LARGE, ",,kg"), LONG, "skip_first"),
        ("# 10 envelopes,tea\n" + BASKETS, {}, "skip_first"),
        ("Corner shop\n\n" + BASKETS, {}, "skip_first"),
        ("Week twelve\n" + CODES, {}, "skip_first"),
    ],
    ids=short,
)
def test_in_doubt_the_user_decides(tmp_path, text, options, option):
    path = saved(tmp_path / "in.txt", text)
    with pytest.raises(InputError, match=f"--{option.replace('_', '-')} 1 to leave"):
        read(path, **options)
    kept, skipped = (cells(read(path, **options, **{option: n})) for n in (0, 1))
    assert skipped == (kept[1:] if option == "skip_first" else kept[:-1])


@pytest.mark.parametrize(("first", "is_odd"), [("Items", True), ("Shop,,", True), ("bun", False)])
def test_a_first_basket_unlike_all_others_is_pointed_out(tmp_path, caplog, first, is_odd):
    assert len(cells(read(saved(tmp_path / "in.csv", f"{first}\n" + BASKETS * 4)))) == 25
    assert ("--skip-first 1" in caplog.text) == is_odd


def test_totals_above_a_footer_are_refused_with_it(tmp_path):
    with pytest.raises(InputError, match="--skip-last 2"):
        read(saved(tmp_path / "in.csv", PEOPLE + "Sum,,120,60.50\nMean,,40,20.17\n"), **TABLE)


def test_the_last_rows_are_found_above_any_number_of_empty_ones(tmp_path):
    path = saved(tmp_path / "in.csv", LARGE + ",,\n" * 700)
    assert len(cells(read(path, skip_last=2, **LONG))) == 998
    assert len(cells(read(path, **TABLE))) == 1000


@pytest.mark.parametrize(
    "first", ["Zoe,Oslo,astronaut,71", "Zoe,Oslo,nurse,?", "Zoe,Oslo,astronaut,1950-03-02"]
)
def test_a_unique_first_record_is_no_header(tmp_path, first):
    text = first + "\n" + "Ann,York,nurse,30\nBob,Hull,cook,40\n" * 5
    assert len(cells(read(saved(tmp_path / "in.csv", text), **TABLE))) == 11


def test_a_first_row_that_may_be_either_is_refused(tmp_path):
    path = saved(tmp_path / "in.csv", "Zoe,Oslo\nAnn,York\nBob,Hull\n")
    with pytest.raises(InputError, match="--header or --no-header"):
        read(path, **TABLE)
    assert len(cells(read(path, header=False, **TABLE))) == 3


def test_a_hierarchy_may_have_a_title_and_a_value_called_total(tmp_path):
    path = saved(tmp_path / "h.csv", "Firms;;\n;;\nShell;oil;*\nBP;oil;*\nTotal;1;*\n")
    assert [line[0] for line in read_lines(ENGINE, str(path))] == ["Shell", "BP", "Total"]


def test_anonymity_is_verified_on_a_row_that_looks_like_totals(ppdm, folder):
    saved(folder / "in.csv", "name,age\nAnn,10\nAnn,10\nBob,15\nBob,15\nSuma,50\n")
    words = ("verify", "in.csv", "--layout", "table", "--quasi", "name,age", "--k", 2)
    ppdm(*words, code=1)
    ppdm(*words, "--skip-last", 1)
