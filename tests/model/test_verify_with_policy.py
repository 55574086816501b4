"""`verify FILE --policy P` passes the release that P made, and fails its source."""

from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import pytest

HIDE = "min-count = 4\ndepth = 'thresholds'\nhide = 'tea, jam'\n"
LONG = "basket = 'id'\nitem = 'item'\n"
LINES = [(n, item, "ab"[n % 2]) for n in range(24) for item in ("tea", ("jam", "rye")[n % 2])]
FRAME = pd.DataFrame(LINES, columns=["id", "item", "club"])

CASES = {
    "filtered": ("in.csv", "out.csv", HIDE + LONG + "where = \"club = 'a'\"\nignore = 'club'"),
    "attribute": ("in.csv", "out.csv", HIDE.replace("tea", "club=a") + LONG + "with = 'club'"),
    "table": ("in.duckdb", "out.parquet", HIDE + LONG + "table = 'sales'"),
    "into": ("in.duckdb", "in.duckdb", HIDE + LONG + "table = 'sales'\ninto = 'partner'"),
    "dimension": (
        *("in.duckdb", "out.csv"),
        HIDE.replace("jam", "JAM!") + LONG + "table = 'sales'\ndimension = 'names'\non = 'item'\n"
        "label = 'name'",
    ),
    "sheet": ("in.xlsx", "out.csv", HIDE + LONG + "sheet = 'June'"),
    "bare text": (
        *("bare.txt", "out.parquet"),
        HIDE + LONG + "separator = '|'\nheader = false\ncolumns = 'id,item,club'\n"
        "encoding = 'utf-16'",
    ),
    "bare text kept": (
        *("bare.txt", "out.txt"),
        HIDE + LONG + "separator = '|'\nheader = false\ncolumns = 'id,item,club'\n"
        "encoding = 'utf-16'",
    ),
    "dummy": ("in.csv", "out.csv", HIDE + LONG + "treatment = 'dummy'"),
    "people": (
        *("people.csv", "out.csv"),
        "quasi = 'id'\nk = 4\nbins = 'pay=2'\nnoise = 'item=20%'\nignore = 'club'",
    ),
}


def write(name):
    if name == "in.duckdb":
        with duckdb.connect(name) as connection:
            connection.from_df(FRAME).create("sales")
            connection.execute(
                "CREATE TABLE names AS SELECT DISTINCT item, upper(item) || '!' AS name FROM sales"
            )
        return
    {
        "in.csv": lambda: FRAME.to_csv(name, index=False),
        "people.csv": lambda: FRAME.assign(pay=range(len(FRAME))).to_csv(name, index=False),
        "in.xlsx": lambda: FRAME.to_excel(name, sheet_name="June", index=False),
        "bare.txt": lambda: FRAME.to_csv(
            name, sep="|", header=False, index=False, encoding="utf-16"
        ),
    }[name]()


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_policy_that_made_a_release_checks_it(workspace, folder, case):
    source, out, policy = CASES[case]
    write(source)
    if case == "dimension":
        policy = policy.replace("tea,", "TEA!,")
    Path("p.toml").write_text(policy)
    data = workspace.load(source, policy="p.toml", layout="table" if case == "people" else None)
    data.release(policy="p.toml", out=None if out == source else out)
    assert workspace.verify(out, policy="p.toml").passed
    assert workspace.verify(out, against=source, policy="p.toml").passed
    assert not workspace.verify(data, policy="p.toml").passed


def test_a_secret_in_a_workbook_s_hidden_rows_is_found(workspace, folder):
    write("in.xlsx")
    book = openpyxl.load_workbook("in.xlsx")
    book.active.row_dimensions.group(4, len(FRAME) + 1, hidden=True)
    book.save("in.xlsx")
    Path("p.toml").write_text(HIDE + LONG)
    assert not workspace.verify("in.xlsx", policy="p.toml").passed


@pytest.mark.slow
def test_each_of_several_files_gets_the_attributes_of_its_own_source(ppdm):
    Path("p.toml").write_text(HIDE.replace("tea", "club=b") + LONG + "with = 'club'")
    counts = []
    for month, first in ("june", 0), ("july", 100):
        Path(month).mkdir()
        lines = [(first + n, item, "ab"[n > 9]) for n in range(11) for item in ("tea", "jam")]
        pd.DataFrame(lines, columns=FRAME.columns).to_csv(f"{month}.csv", index=False)
        words = "--policy", "p.toml", "--independent", "--out", f"{month}/feed.csv", "--json"
        counts.append(ppdm("release", f"{month}.csv", *words).json["patterns"][0]["after"]["count"])
    both = ppdm("verify", "june/feed.csv", "july/feed.csv", "--policy", "p.toml", "--json").json
    assert both["patterns"][0]["after"]["count"] == sum(counts) == 2
