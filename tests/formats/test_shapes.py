"""Files whose shape could hide baskets from the miner, and so from the hiding."""

import pandas as pd
import pytest
from formats.file_helpers import LONG, cells, edited, read, restored, saved, written

from ppdm_sql.formats import files
from ppdm_sql.model.errors import InputError

TILL = "receipt,day,item,qty\n1,Mon,tea,1\n,,jam,2\n,,bun,\n2,,tea,1\n,,jam,1\n3,Tue,bun,4\n"
FILLED = [
    ["1", "Mon", "tea", "1"],
    ["1", "Mon", "jam", "2"],
    ["1", "Mon", "bun", ""],
    ["2", "", "tea", "1"],
    ["2", "", "jam", "1"],
    ["3", "Tue", "bun", "4"],
]


def test_ids_only_on_first_lines_are_refused_unless_the_user_decides(tmp_path):
    source = saved(tmp_path / "in.csv", TILL)
    with pytest.raises(InputError, match="--fill-down"):
        read(source, **LONG)
    assert cells(read(source, fill_down=False, **LONG))[1][0] == ""


def test_a_few_lines_without_an_id_are_not_that_shape(tmp_path):
    text = "receipt,item\n1,tea\n2,tea\n,bun\n1,jam\n2,jam\n"
    assert len(cells(read(saved(tmp_path / "in.csv", text), **LONG))) == 5


@pytest.mark.parametrize(
    "text", [TILL, TILL.replace(",,bun", "1,,bun"), TILL.replace(",,j", " ,,j")]
)
def test_filled_lines_are_blank_again_in_the_restored_file(tmp_path, text):
    rows = read(saved(tmp_path / "in.csv", text), fill_down=True, **LONG)
    assert cells(rows) == FILLED
    assert restored(rows, tmp_path / "back.csv").read_text() == text


def test_ids_are_filled_before_the_filter_takes_a_first_line(tmp_path):
    options = {"where": "item <> 'tea'", "ignore": "day", "fill_down": True}
    rows = read(saved(tmp_path / "in.csv", TILL), **options, **LONG)
    assert restored(rows, tmp_path / "back.csv").read_text() == (
        "receipt,item,qty\n1,jam,2\n,bun,\n2,jam,1\n3,bun,4\n"
    )


def test_workbooks_and_frames_are_filled_down_too(tmp_path):
    blank = read(saved(tmp_path / "in.csv", TILL), fill_down=False, **LONG)
    book = written(blank, tmp_path / "in.xlsx")
    assert cells(read(book, fill_down=True, **LONG)) == FILLED
    frame = pd.DataFrame({"receipt": ["a", None, "b"], "item": ["tea", "jam", "tea"]})
    rows = read(frame, fill_down=True, **LONG)
    assert [row[0] for row in cells(rows)] == ["a", "a", "b"]
    assert [row[0] for row in cells(files.restored(rows))] == ["a", None, "b"]


@pytest.mark.parametrize(
    "text",
    [
        '"tea,jam,whole milk"\nwhole milk\n"jam,tea"\n',
        '"tea; jam; whole milk"\n"whole milk"\n"jam; tea"\n',
        "\"['tea', 'jam', 'whole milk']\"\n['whole milk']\n\"['jam', 'tea']\"\n",
        '"{tea,jam,whole milk}"\n{whole milk}\n"{jam,tea}"\n',
    ],
)
def test_a_basket_in_one_cell_is_cut_and_written_as_one_cell(tmp_path, text):
    rows = read(saved(tmp_path / "in.txt", text))
    assert cells(rows) == [["tea", "jam", "whole milk"], ["whole milk"], ["jam", "tea"]]
    assert written(rows, tmp_path / "out.txt").read_text() == text
    assert cells(read(written(rows, tmp_path / "out.xlsx"))) == cells(rows)


def test_a_list_in_the_item_column_is_refused_with_options_that_read_it(tmp_path):
    source = saved(tmp_path / "in.csv", 'receipt,item\n1,"tea,jam"\n2,tea\n3,"jam,bun"\n')
    with pytest.raises(InputError, match="--layout baskets --header --ignore receipt"):
        read(source, **LONG)
    rows = read(source, layout="baskets", header=True, ignore="receipt")
    assert cells(rows) == [["tea", "jam"], ["tea"], ["jam", "bun"]]
    assert written(rows, tmp_path / "out.csv").read_text() == 'item\n"tea,jam"\ntea\n"jam,bun"\n'


@pytest.mark.parametrize("singles", [30, 9000])
def test_one_comma_among_many_spaces_is_refused(tmp_path, singles):
    source = saved(tmp_path / "in.txt", "whole milk\n" * singles + "whole milk,beer\n")
    with pytest.raises(InputError, match="--separator comma"):
        read(source)
    assert cells(read(source, separator="comma"))[-1] == ["whole milk", "beer"]


def test_items_that_only_look_apart_are_refused(tmp_path):
    text = "tea jam\ntea whole\u00a0milk\njam\n"
    assert cells(read(saved(tmp_path / "a.dat", text)))[1] == ["tea", "whole\u00a0milk"]
    with pytest.raises(InputError, match=r"line 4: .* several items"):
        read(saved(tmp_path / "b.dat", text + "tea\u00a0jam\n"))


@pytest.mark.parametrize(
    ("text", "flags", "unread"),
    [
        ("invoice,tea,jam\n101,1,2\n102,0,1\n103,3,1\n", ["tea", "jam"], []),
        ('n,tea,jam\n0,,"0,5"\n1,2,\n2,2,-1\n', ["tea", "jam"], ["n"]),
        ("age,tea,jam\n31,1,0\n,0,2\n31,1,1\n", ["tea", "jam"], []),
        ("sex,kids,tea,jam\nF,0,T,F\nM,2,T,T\nF,0,F,F\n", ["tea", "jam"], ["kids"]),
        ("sex,age,tea\n,,T\n" + "F,31,T\nF,40,F\nM,31,F\n" * 2, ["tea"], []),
        ("town,tea,jam\nYork,1,0\nHull,0,2 jars\nYork,1,1\n", ["tea"], ["jam"]),
        ("a,b,n,bill\n1,1,2,7\n0,0,0,0\n0,1,1,4\n1,1,2,7\n", ["a", "b"], ["n", "bill"]),
        ("a,b,n\n2,0,2\n2,0,2\n0,1,1\n1,1,2\n", ["a", "b"], ["n"]),
        ("a,b,milk\n1,1,1\n0,0,0\n0,1,2\n1,0,1\n", ["a", "b", "milk"], []),
        ("a,b,milk\n1,1,3\n0,0,2\n0,0,0\n1,0,1\n0,1,1\n", ["a", "b", "milk"], []),
        ("tea,pay\n1,0\n" + "0,900\n1,750\n" * 3, ["tea"], ["pay"]),
        ("tea,jam\nx,\n,✓\nx,\n", ["tea"], ["jam"]),
    ],
)
def test_quantities_are_flags_and_what_is_nearly_one_is_unread(tmp_path, text, flags, unread):
    schema = read(saved(tmp_path / "in.csv", text), layout="flags").schema
    assert (list(schema.items), list(schema.unread)) == (flags, unread)


ARFF = (
    "@relation r\n\n@attribute a {no yes}\n@attribute b {'p q', r}\n@attribute c numeric\n\n@data\n"
)


@pytest.mark.parametrize(
    "data",
    [
        "yes 'p q' 0\nno\tr  2\n",
        "yes, 'p q' 0 % first\nno,r,2,\n",
        "{0 yes}\n{1 r 2 2}\n",
        "{0,yes}\n{ 1 'r', 2 2 }\n",
    ],
)
def test_arff_is_cut_as_weka_cuts_it(tmp_path, data):
    rows = read(saved(tmp_path / "in.arff", ARFF + data))
    assert cells(rows) == [["yes", "p q", "0"], ["no", "r", "2"]]


@pytest.mark.parametrize("data", ["{0 yes 1}", "{3 1}", "{0 yes, 0 no}", "yes r"])
def test_an_arff_row_that_weka_refuses_is_refused(tmp_path, data):
    with pytest.raises(InputError, match="row"):
        read(saved(tmp_path / "in.arff", ARFF + data))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.arff", "% Shop\n@relation r\n\n@attribute a {x,y,z}\n\n@data\nx\n% later\ny\n"),
        ("in.spmf", "# Shop\n@CONVERTED_FROM_TEXT\n@ITEM=1=tea\n2 1\n# later\n1\n"),
    ],
)
def test_comments_are_restored_and_not_released(tmp_path, name, text):
    rows = read(saved(tmp_path / name, text))
    assert "later" not in written(rows, tmp_path / f"out-{name}").read_text()
    assert restored(rows, tmp_path / f"back-{name}").read_text() == text


@pytest.mark.parametrize("roles", ["\t\tclass", "\t\t", ""])
def test_an_orange_table_loses_only_its_rows_of_types_and_roles(tmp_path, roles):
    text = f"town\tage\tpays\nd\tc\tyes no\n{roles}\nYork\t30\tyes\nHull\t?\tno\n"
    rows = read(saved(tmp_path / "in.tab", text))
    assert cells(rows) == [["York", "30", "yes"], ["Hull", "?", "no"]]
    assert "yes no" not in written(rows, tmp_path / "out.tab").read_text()
    assert restored(rows, tmp_path / "back.tab").read_text() == text


def test_an_spmf_release_has_rising_numbers(tmp_path):
    rows = edited(read([["a"]]), [["10", "2", "10"], ["tea", "3"], ["2", "3"]])
    lines = written(rows, tmp_path / "out.spmf").read_text().splitlines()
    assert lines[-3:] == ["2 10", "3 11", "2 3"]


@pytest.mark.parametrize(
    ("name", "options", "option"),
    [
        ("in.parquet", {"separator": ";"}, "--separator"),
        ("in.parquet", {"encoding": "cp1252"}, "--encoding"),
        ("in.jsonl", {"header": False}, "--no-header"),
        ("in.xlsx", {"separator": ";"}, "--separator"),
        ("in.arff", {"skip_last": 1}, "--skip-last"),
        ("in.csv", {"sheet": "March"}, "--sheet"),
        ("in.csv", {"fill_down": True}, "--fill-down"),
    ],
)
def test_an_option_that_does_not_apply_is_refused(tmp_path, name, options, option):
    rows = read(saved(tmp_path / "t.csv", "town,age\nYork,30\nHull,40\n"), layout="table")
    with pytest.raises(InputError, match=f"{option} is for"):
        read(written(rows, tmp_path / name), layout="table", **options)


def test_a_frame_has_no_use_for_the_options_of_files():
    with pytest.raises(InputError, match="--encoding is for"):
        read([["tea"]], encoding="cp1252")
