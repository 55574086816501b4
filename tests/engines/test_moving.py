"""Moved lines. `test_erasing` moves them on Spark too."""

import random
from collections import Counter

import pytest
from engines.sites import ordered

pytestmark = pytest.mark.servers

COLUMNS = {"order_id": "int", "item": "text", "store": "text", "units": "int"}
LOAD = ("--basket", "order_id", "--item", "item", "--with", "store", "--keep", "store,units")
MOVE = ("--hide", "tea => jam", "--treatment", "move", "--key", "k")


@pytest.mark.parametrize("site", ["local", "postgres"], indirect=True)
def test_a_line_takes_its_units_along_and_comes_back(ppdm, site):
    chance, held = random.Random(1), [("tea", "jam", "jam"), ("egg", "ham"), ("egg", "oil")]
    lines = [(n, x, f"s{n % 4}", chance.randint(1, 9)) for n in range(30) for x in held[n % 3]]
    target, writing = site.target()
    source = site.data(site.create(lines, COLUMNS))
    summary = ppdm("release", *source, *LOAD, *MOVE, *writing, "--json").json
    rows = site.rows(target)
    assert summary["lines_moved"] > 3 and summary["items_removed"] == 0
    assert Counter(row[1::2] for row in rows) == Counter(row[1::2] for row in lines)
    assert {row[::2] for row in rows} == {row[::2] for row in lines}
    assert ordered(rows) != ordered(lines)
    back, writing = site.target()
    ppdm("restore", *site.data(target), "--key", "k", *writing)
    assert ordered(site.rows(back)) == ordered(lines)
