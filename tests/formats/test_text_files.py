"""Delimited files as people save them, and output that looks like them."""

import gzip

import pytest
from formats.file_helpers import ENGINE, FIXTURES, LONG, cells, edited, read, saved, written

from ppdm_sql.formats import files
from ppdm_sql.model.errors import InputError

BASKETS = [["tea", "jam", "bun"], ["tea"], ["jam", "007"]]
LINES = [["1", "tea"], ["1", "jam"], ["2", "tea"]]


@pytest.mark.parametrize(
    "content",
    [
        "tea,jam,bun\ntea\njam,007\n",
        "tea,jam,bun\r\ntea\r\njam,007",
        "tea,jam,bun\rtea\rjam,007\r",
        "\ufefftea;jam;bun\ntea\njam;007\n",
        "tea\tjam\tbun\ntea\njam\t007\n".encode("utf-16"),
        "tea, jam, bun\ntea\njam, 007\n",
        "tea jam bun \ntea \njam 007 \n",
        "tea,jam,bun,\ntea,\njam,007,\n",
        "tea,jam,bun\ntea,,\njam,007,\n",
        '"tea","jam","bun"\n"tea"\n"jam","007"\n',
        "Item(s),Item 1,Item 2,Item 3\n3,tea,jam,bun\n1,tea,,\n2,jam,007,\n",
    ],
)
def test_a_clean_basket_file_is_written_again_byte_for_byte(tmp_path, content):
    source = saved(tmp_path / "in.txt", content)
    rows = read(source)
    assert cells(rows) == BASKETS
    assert written(rows, tmp_path / "out.txt").read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        "tea,jam,bun\r\ntea\n\n  \n,,\rjam,,007\n",
        "# Week 12\n\ntea  jam bun\n tea\njam 007\n",
        "sep=;\ntea;jam;bun\ntea\njam;007\n",
        "```csv\ntea,jam,bun\ntea\njam,007\n```\n",
        "```\r\ntea jam bun\r\ntea\r\njam 007\r\n",
        'tea, "jam",bun\ntea\njam,007\n',
        gzip.compress(b"tea,jam,bun\ntea\njam,007\n", mtime=0),
    ],
)
def test_an_untidy_basket_file_gives_the_same_baskets(tmp_path, content):
    assert cells(read(saved(tmp_path / "in.txt", content))) == BASKETS


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tea, jam, bun\ntea\njam,bun\n", "jam, bun\njam\n"),
        ("tea,jam,bun\ntea,,\njam,bun,\n", "jam,bun\njam,\n"),
        ("n,Item 1,Item 2,Item 3\n3,a,b,c\n1,a,,\n", "n,Item 1,Item 2\n2,jam,bun\n1,jam,\n"),
    ],
)
def test_nothing_around_the_items_points_at_an_edit(tmp_path, before, after):
    rows = edited(read(saved(tmp_path / "in.csv", before)), [["jam", "bun"], ["jam"]])
    assert written(rows, tmp_path / "out.csv").read_text() == after


@pytest.mark.parametrize(
    "content",
    [
        "Sales, March\n\nreceipt;item\n1;tea\n1;jam\n;\n2;tea\n",
        ",Sales,,\n,,,\n, Receipt ,ITEM,\n,1,tea,\n,1,jam,\n,2,tea,\n",
        "receipt,item\n1,tea\n1,jam,\nreceipt,item\n2,tea\n",
        '"receipt","item"\n1,"tea"\n1,"jam"\n2,"tea"\n',
    ],
)
def test_a_long_table_is_found_among_titles_margins_and_gaps(tmp_path, content):
    rows = read(saved(tmp_path / "in.csv", content), **LONG)
    assert cells(rows) == LINES
    assert [name.lower() for name in rows.schema.basket + rows.schema.items] == ["receipt", "item"]


@pytest.mark.parametrize(
    "content",
    [
        "receipt,item\n1,tea\n2,jam\n",
        "a,b\nb,a\n",
        "receipt,item\n1,\n2,jam\n",
        "Sales\nreceipt,item\n1,a\n1,b\n2,a\n2,c\n3,a\n",
        "receipt,item\n1,a\n1,b\n2,a\n2,c\n3,a\nEnd of report\n",
        "receipt item\n1 tea\n2 jam\n",
    ],
)
def test_what_looks_like_a_table_is_never_read_as_baskets_unasked(tmp_path, content):
    source = saved(tmp_path / "in.txt", content)
    with pytest.raises(InputError, match="--layout"):
        read(source)
    assert len(cells(read(source, layout="baskets", skip_first=0))) == content.count("\n")


@pytest.mark.parametrize("first", ["item1,item2", "B1,B2", "0,1", "1,2,3"])
def test_a_first_basket_of_numbered_items_is_no_header(tmp_path, first):
    content = f"{first}\nitem1,tea,jam\ntea\n"
    assert len(cells(read(saved(tmp_path / "in.csv", content)))) == 3


@pytest.mark.parametrize("label", ["salt, coarse", "two\n\nlines", 'a\n"b"\nc', '5" pipe'])
def test_a_rare_quoted_label_stays_whole_and_in_its_place(tmp_path, label):
    baskets = [["tea"]] * 9 + [["jam", label], ["bun", "tea"], [label]]
    assert cells(read(written(read(baskets), tmp_path / "out.csv"))) == baskets


def test_only_the_whole_file_shows_that_even_lines_are_baskets(tmp_path):
    assert len(cells(read(saved(tmp_path / "a.csv", "a,b\n" * 400 + "a\n")))) == 401
    assert len(cells(read(saved(tmp_path / "b.dat", "1 2\n3 4\n5 6\n")))) == 3


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    source = saved(tmp_path / "in.data", "|junk\n39, Male, ?\n50, Male, Cuba\n38, Female, Peru\n")
    rows = read(source, layout="table")
    assert rows.schema.columns == ("column1", "column2", "column3")
    assert cells(rows)[0] == ["39", "Male", "?"]
    rows = read(source, layout="table", columns="age,sex,land", ignore="sex")
    assert written(rows, tmp_path / "out.data").read_text() == "39, ?\n50, Cuba\n38, Peru\n"


def test_an_ignored_column_of_ids_leaves_with_its_name(tmp_path):
    rows = read(saved(tmp_path / "in.csv", "TID,Item 1,Item 2\n7,tea,jam\n8,tea,\n"), ignore="tid")
    assert written(rows, tmp_path / "out.csv").read_text() == "Item 1,Item 2\ntea,jam\ntea,\n"


def test_an_empty_column_beside_true_and_false_is_no_flag(tmp_path):
    source = saved(tmp_path / "in.csv", "note,tea\n,T\n,F\n")
    assert read(source, layout="flags").schema.items == ("tea",)


def test_flag_columns_are_told_from_the_others():
    schema = read(FIXTURES / "flags.csv", layout="flags", basket="card", with_="REGION").schema
    assert (schema.basket, schema.attributes) == (("card",), ("region",))
    assert schema.flags == dict.fromkeys(["tea", "scones", "jam", "milk"], ("T", "F"))


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("Yes", "No"), ("t", "?"), ("x", "")])
def test_a_column_that_shows_one_mark_learns_the_other(tmp_path, yes, no):
    content = f"a,b,c\n{yes},{yes},{no}\n{no},{yes},{no}\n"
    flags = read(saved(tmp_path / "in.csv", content), layout="flags").schema.flags
    assert flags == dict.fromkeys("abc", (yes, no))


def test_an_empty_row_is_a_basket_only_where_blank_means_absent(tmp_path):
    assert len(cells(read(saved(tmp_path / "a.csv", "a,b\nx,\n,\n,x\n"), layout="flags"))) == 3
    assert len(cells(read(saved(tmp_path / "b.csv", "a,b\n1,0\n,\n0,1\n"), layout="flags"))) == 2


@pytest.mark.parametrize(
    ("where", "count"),
    [
        ("Quantity > 0 AND receipt NOT LIKE 'C%'", 9),
        ("quantity > 9", 1),
        ("quantity * price >= 8", 2),
        ("price = 3.5", 4),
        ("quantity > price", 3),
        ("quantity IN (2, 3) AND item <> 'tea'", 2),
        ("day >= '2024-03-14' AND month(day) = 3", 4),
    ],
)
def test_where_compares_numbers_and_dates_but_leaves_the_cells_alone(where, count):
    kept = cells(read(FIXTURES / "long.csv", where=where, **LONG))
    assert len(kept) == count
    assert all(row in cells(read(FIXTURES / "long.csv", **LONG)) for row in kept)


def test_where_sees_a_basket_as_a_list():
    assert len(cells(read(FIXTURES / "baskets.csv", where="len(items) > 2"))) == 5


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        ("receipt,item\n", LONG, "no rows"),
        ("receipt,item\n1,tea\n\n2,salt,coarse\n3,a\n", LONG, "line 4 has 3 fields"),
        ("receipt,item\n1,tea\n2", LONG, "line 3 has 1 field"),
        ('receipt,item\n1,"tea\n2,jam\n', LONG, "line 2: a quote"),
        ('tea,"jam"\n5" pipe,"bun', {}, "line 2: a quote"),
        ("receipt,items\n1,tea\n", LONG, "Did you mean 'items'"),
        ("receipt,item,Item\n1,a,b\n", LONG, "two columns"),
        ("receipt,item\n1,tea\n", LONG | {"where": "item > 1"}, "'tea'"),
        ("receipt,item\n1,tea\n", LONG | {"where": "item = 'jam'"}, "No row"),
        ("receipt,item\n1,tea\n", LONG | {"with_": "sex"}, "no column 'sex'"),
        ("receipt,item\n1,tea\n", LONG | {"ignore": "item"}, "--ignore"),
        ("a,b\nred,green\n", {"layout": "flags"}, "only flags"),
        ("café,tea\ntea\n".encode("cp1252"), {}, "--encoding cp1252"),
        (gzip.compress(b"tea,jam\n" * 50, mtime=0)[:-9], {}, "incomplete gzip"),
        (b"\x01\x00\x02\x03" * 99, {}, "not text"),
        pytest.param("a" * 1_100_000, {}, "1,000,000 characters", id="long line"),
        pytest.param("1 " * 50_001, {}, "limit is 50,000", id="giant basket"),
        ("Corner shop\r\n\r\n" + "tea,jam\r\ntea\r\n" * 3, {}, "--skip-first 1"),
        ("Shop,\n,\n" + "tea,jam\ntea,\n" * 3, {"layout": "baskets"}, "--skip-first 1"),
        ("TID,Item 1,Item 2\n7,tea,jam\n8,tea,\n", {}, "--ignore TID"),
        (",0,1\n0,tea,jam\n1,tea,\n", {"layout": "baskets"}, "--ignore column1"),
        ("a;b,c\na;b;c,d,e\nf\n", {}, "--separator"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, content, options, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path / "in.csv", content), **options)


def test_a_named_encoding_is_kept_in_the_output(tmp_path):
    source = saved(tmp_path / "in.csv", "café,€\ncafé\n".encode("cp1252"))
    rows = read(source, encoding="windows-1252")
    assert cells(rows) == [["café", "€"], ["café"]]
    assert written(rows, tmp_path / "out.csv").read_bytes() == source.read_bytes()


@pytest.mark.parametrize("name", ["a[1]", "a*", "a?", "it's", "a\\1", "x=1", "{a,b}"])
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_path_is_taken_literally(tmp_path, name, kind):
    (folder := tmp_path / name).mkdir()
    written(read([["decoy"]]), folder / f"a1.{kind}")
    assert cells(read(written(read(BASKETS), folder / f"{name}.{kind}"))) == BASKETS


def test_the_extension_picks_the_separator(tmp_path):
    rows = read(saved(tmp_path / "in.dat", "1 2 \n3 \n"))
    assert written(rows, tmp_path / "out.csv").read_text() == "1,2\n3\n"
    assert written(rows, tmp_path / "out.tsv").read_text() == "1\t2\n3\n"
    with pytest.raises(InputError, match="holds white space"):
        written(read(FIXTURES / "baskets.csv"), tmp_path / "out.dat")
    assert not list(tmp_path.glob(".ppdm*")) and not (tmp_path / "out.dat").exists()


@pytest.mark.parametrize(("name", "options"), [("baskets.csv", {}), ("long.csv", LONG)])
def test_a_file_saved_again_by_the_partner_reads_back(tmp_path, name, options):
    rows = read(FIXTURES / name, **options)
    text = written(rows, tmp_path / "out.csv").read_text(encoding="utf-8")
    text = text.replace(",", ";").replace("salt;", "salt,").replace("\n", "\r\n")
    again = saved(tmp_path / "again.csv", "\ufeff" + text + "\r\n")
    assert files.reread(ENGINE, again, rows.schema).digest == rows.digest


def test_only_an_extract_may_have_more_columns(tmp_path):
    schema = read(saved(tmp_path / "in.csv", "receipt,item\n1,tea\n"), **LONG).schema
    extract = saved(tmp_path / "extract.csv", "score,ITEM,receipt\n0.5,tea,1\n")
    rows = files.reread(ENGINE, extract, schema, extract=True)
    assert (rows.schema.columns, cells(rows)) == (
        ("receipt", "item", "score"),
        [["1", "tea", "0.5"]],
    )
    with pytest.raises(InputError, match="--partial"):
        files.reread(ENGINE, extract, schema)


def test_a_hierarchy_is_read_whole(tmp_path):
    table = files.read_table(ENGINE, saved(tmp_path / "sex.csv", "Male;*\nFemale;*\n"), False)
    assert table.rows() == [("Male", "*"), ("Female", "*")]


def test_what_was_understood_is_put_in_words():
    assert files.describe(read(FIXTURES / "long.csv", **LONG).schema) == (
        "long layout, comma-separated text, with a header, baskets by receipt, items in item"
    )
