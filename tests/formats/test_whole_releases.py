"""Files as people save them, through a whole release and restore."""

import re

import duckdb
import pandas as pd
import pytest
from formats.file_helpers import FIXTURES, LONG, saved

import ppdm_sql

HIDE = {"hide": "tea, jam", "min_count": 2, "depth": "thresholds", "side_effects": False}


def round_trip(source, out, loading, policy=HIDE):
    """The data set's size, and the restored bytes."""
    key, back = out.with_name("key"), source.with_stem("back")
    with ppdm_sql.Workspace(":memory:") as workspace:
        data = workspace.load(source, **loading)
        data.release(out=out, key=key, **policy)
        size = data.baskets, data.items, data.lines
    ppdm_sql.restore(out, key=key, out=back)
    return size, back.read_bytes()


def from_excel(text):
    return "\ufeffsep=;\r\n" + text.replace(",", ";").replace(
        '"salt; coarse"', "salt, coarse"
    ).replace("\n", "\r\n")


def as_report(text):
    return "Corner shop, March\nPrinted on Monday\n\n" + text


def from_a_chat(text):
    return "```csv\n" + text + "```"


TABLE = HIDE | {"hide": "town=Leeds, smoker=yes"}
CASES = {
    "baskets.csv": ({}, HIDE, (8, 10, 21)),
    "flags.csv": ({"layout": "flags", "basket": "card"}, HIDE, (6, 4, 11)),
    "long.csv": (LONG, HIDE, (5, 6, 10)),
    "table.csv": ({"layout": "table"}, TABLE, (6, 10, 23)),
}


@pytest.mark.slow
@pytest.mark.parametrize("resave", [from_excel, as_report, from_a_chat])
@pytest.mark.parametrize("name", CASES)
def test_a_fixture_saved_again_gives_the_same_data_and_comes_back(tmp_path, name, resave):
    loading, policy, size = CASES[name]
    if resave is as_report and not loading:
        loading = {"skip_first": 2}
    source = saved(tmp_path / name, resave((FIXTURES / name).read_text(encoding="utf-8")))
    out = tmp_path / "out.csv"
    assert round_trip(source, out, loading, policy) == (size, source.read_bytes())
    assert not re.search("Corner|sep=|```", out.read_text(encoding="utf-8"))


TILL = "Zanzibar\nreceipt,day,item,qty\n1,Mon,tea,1\n,,jam,2\n2,Tue,jam,1\n,,tea,700\nAll,,,704\n"


@pytest.mark.slow
@pytest.mark.parametrize("out", ["out.csv", "out.duckdb"])
def test_a_till_export_leaves_with_ids_and_without_its_title_and_totals(tmp_path, out):
    source, path = saved(tmp_path / "in.csv", TILL), tmp_path / out
    loading = LONG | {"fill_down": True}
    assert round_trip(source, path, loading, HIDE | {"keep": "day"})[1] == source.read_bytes()
    if out.endswith(".csv"):
        lines = duckdb.read_csv(str(path)).fetchall()
    else:
        with duckdb.connect(path, read_only=True) as connection:
            lines = connection.table("facts").fetchall()
            tables = [name for (name,) in connection.sql("SHOW TABLES").fetchall()]
            everything = str([connection.sql(f"FROM {name}").fetchall() for name in tables])
        assert "Zanzibar" not in everything and "704" not in everything
    assert 2 <= len(lines) < 4 and all(map(all, lines))


@pytest.mark.slow
def test_lines_that_move_to_other_baskets_come_back_without_their_ids(tmp_path):
    orders = pd.read_csv(FIXTURES.parent / "orders.csv", dtype=str)
    orders.loc[orders.order_id.duplicated(), ["order_id", "till"]] = ""
    source = saved(tmp_path / "in.csv", "Orders\n" + orders.to_csv(index=False))
    loading = {"basket": "order_id", "item": "product", "fill_down": True}
    policy = {"hide": "curd, yogurt => milk", "keep": "all"}
    back = round_trip(source, tmp_path / "out.csv", loading, policy)
    assert back == ((400, 20, 1369), source.read_bytes())
    assert pd.read_csv(tmp_path / "out.csv").notna().all(axis=None)


def test_an_spmf_release_is_sorted_and_its_key_restores_the_order(tmp_path):
    source = saved(tmp_path / "in.csv", "tea,jam,bun\ntea,bun,tea\njam,tea\nrye\n")
    assert round_trip(source, tmp_path / "out.spmf", {})[1] == source.read_bytes()
    lines = [
        line.split() for line in (tmp_path / "out.spmf").read_text().splitlines() if line[0] != "@"
    ]
    assert len(lines) == 4 and all(line == sorted(set(line)) for line in lines)


def test_an_spmf_release_is_restored_by_a_later_key_and_known_to_a_rerun(folder, workspace, caplog):
    source = saved(folder / "in.csv", "tea,jam,bun\ntea,bun,tea\njam,tea\nrye\n")
    data = workspace.load(source)
    release = data.release(**HIDE, out="out.spmf")
    assert data.release(**HIDE, out="out.spmf").rerun == "unchanged"
    release.export(key="later.key")
    ppdm_sql.restore("out.spmf", key="later.key", out="back.csv")
    assert (folder / "back.csv").read_bytes() == source.read_bytes()
    release.export("again.spmf")
    assert "Write the key again" in caplog.text


def test_restore_names_the_columns_beside_lists_of_items(workspace, caplog):
    frame = pd.DataFrame({"order": [7, 8], "note": "", "items": [["tea", "jam"]] * 2})
    release = workspace.load(frame, ignore="note").release(**HIDE)
    assert list(release.restore()) == ["items"]
    assert "loaded without columns: order." in caplog.text


def test_quantities_are_hidden_and_come_back(tmp_path):
    source = saved(tmp_path / "in.csv", "invoice,tea,jam\n101,4,2\n102,2,3\n103,0,1\n104,1,0\n")
    out = tmp_path / "out.csv"
    back = round_trip(source, out, {"layout": "flags"}, HIDE | {"keep": "all"})
    assert back == ((4, 2, 6), source.read_bytes())
    assert duckdb.read_csv(str(out)).filter("tea > 0 AND jam > 0").shape[0] < 2


def test_the_same_rows_under_another_title_restore_with_that_title(tmp_path):
    with ppdm_sql.Workspace(":memory:") as workspace:
        for title in "March", "April":
            source = saved(
                tmp_path / "in.csv", f"{title}\nreceipt,item\n1,tea\n1,jam\n2,tea\n2,jam\n"
            )
            data = workspace.load(source, **LONG)
        data.release(**HIDE).restore(tmp_path / "back.csv")
    assert (tmp_path / "back.csv").read_bytes() == source.read_bytes()
