"""Whole releases with moved lines. How a move is written is tested in tests/editing."""

from collections import Counter

import pytest
from disguise.shops import FLAGS, LONG, SALES, SHOP, grouped, read, round_trip, supports, write

pytestmark = pytest.mark.usefixtures("folder")

MOVE = {"hide": ["tea => jam"], "treatment": "move"}


@pytest.mark.slow
def test_every_item_keeps_its_total(workspace):
    summary = round_trip(workspace, SHOP, **MOVE).summary
    assert summary["lines_moved"] and not summary["items_removed"] and not summary["items_added"]
    assert supports(read("out.csv")) == supports(read(SHOP))


def test_every_flag_keeps_its_total(workspace):
    assert round_trip(workspace, FLAGS, {"layout": "flags"}, **MOVE).summary["lines_moved"]
    before, after = (
        dict(zip(rows[0], map(Counter, zip(*rows[1:], strict=True)), strict=True))
        for rows in map(read, (FLAGS, "out.csv"))
    )
    assert all(before[column] == counts for column, counts in after.items())


@pytest.mark.slow
def test_the_lines_view_shows_what_the_file_holds(workspace):
    release = round_trip(workspace, SALES, LONG, **MOVE, keep="all")
    header, *rows = read("out.csv")
    held = grouped((row[header.index("receipt")], row[header.index("item")]) for row in rows)
    shown = workspace.sql(f"SELECT basket, item FROM lines WHERE dataset = '{release.name}'")
    assert sorted(map(tuple, shown.values)) == sorted(
        {(b, x.lower()) for b in held for x in held[b]}
    )
    assert len(rows) == len(read(SALES)) - 1 and release.summary["lines_moved"]


@pytest.mark.slow
def test_a_table_keeps_each_columns_values_and_gets_no_blank(workspace):
    rows = [["a", "x"]] * 30 + [["a", "y"]] * 10 + [["b", "x"]] * 10 + [["b", "y"]] * 50
    source = write("in.csv", [["one", "two"], *rows])
    round_trip(workspace, source, {"layout": "table"}, hide=["one=a => two=x"])
    after = read("out.csv")[1:]
    assert after.count(["a", "x"]) < 20
    assert all(Counter(r[at] for r in after) == Counter(r[at] for r in rows) for at in (0, 1))
