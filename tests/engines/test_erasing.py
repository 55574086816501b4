"""The default release, which erases an association, on a server as on a file."""

import random
from collections import Counter
from datetime import date

import pytest
from engines.sites import SALES, ordered

pytestmark = pytest.mark.servers

COLUMNS = SALES | {"store": "text", "day": "date", "customer": "int", "quantity": "int"}
RANGES = {"tea": "hot", "mate": "hot", "jam": "sweet", "bun": "bread", "rye": "bread"}
LOAD = ("--basket", "order_id", "--item", "product")
ITEMS, CATEGORIES = ("--hide", "tea => jam"), ("--hide", "range=hot => range=sweet")
KEEP = ("--keep", "store,day,customer,quantity")
THRESHOLDS = ("--min-support", "5%", "--min-confidence", "50%")
TOTALS = ("--totals-by", "store")


def sales(start, stop, first_id=None):
    lines = []
    for order in range(start, stop):
        draw = random.Random(order)
        items = draw.sample([*RANGES, "egg", "ham", "oil", "fig"], draw.randint(2, 3))
        if "tea" in items and "jam" not in items and draw.random() < 0.8:
            items.append("jam")
        id = order if first_id is None else order - start + first_id
        basket = "ab"[order % 2], date(2024, 1, 1 + order // 100), draw.randrange(150)
        lines += [(id, item, *basket, draw.choice((1, 1, 2))) for item in items]
    return lines


def totals(rows):
    return Counter((item, store, quantity) for _, item, store, *_, quantity in rows)


def together(rows):
    tea, jam = ({row[0] for row in rows if row[1] == item} for item in ("tea", "jam"))
    return len(tea & jam)


LINES = sales(0, 400)


@pytest.fixture(autouse=True)
def same_draws(monkeypatch):
    """A release's draws follow from its data set, and a table is another one than a file."""
    monkeypatch.setattr("ppdm_sql.release.pipeline._request_secret", lambda *_: b"secret")


def release(ppdm, site, lines, *options):
    target, writing = site.target()
    if CATEGORIES[1] in options:
        ranges = site.create(list(RANGES.items()), {"product": "text", "range": "text"})
        options += ("--dimension", ranges, "--with", "range")
    source = site.create(lines, COLUMNS)
    made = ppdm(
        "release", *site.data(source), *LOAD, "--no-side-effects", *options, *writing, "--json"
    )
    return made.json, source, target


@pytest.mark.parametrize(
    ("server", "options"),
    [
        ("postgres", ITEMS),
        ("postgres", (*CATEGORIES, *THRESHOLDS, *TOTALS)),
        ("spark", (*CATEGORIES, *THRESHOLDS, *TOTALS)),
    ],
    indirect=["server"],
    ids=["postgres-deleting", "postgres-moving", "spark-moving"],
)
def test_a_server_erases_as_duckdb_does_and_restores(ppdm, local, server, options):
    expected, _, file = release(ppdm, local, LINES, *KEEP, *options, "--independent")
    made, _, sent = release(ppdm, server, LINES, *KEEP, *options, "--key", "k")
    rows = server.rows(sent)
    assert ordered(rows) == ordered(local.rows(file))
    for field in "patterns", "views", "lines_moved", "items_removed", "customers_affected":
        assert made[field] == expected[field]
    assert len(made["views"]) == 6 and together(rows) < together(LINES)
    assert (totals(rows) == totals(LINES)) == (TOTALS[0] in options)
    again, writing = server.target()
    ppdm("restore", *server.data(sent), "--key", "k", *writing)
    assert ordered(server.rows(again)) == ordered(LINES)


def test_verify_counts_evidence_and_totals_on_a_server(ppdm, local, postgres):
    moved = [(1, "tea", "b", *LINES[0][3:]), *LINES]
    data = postgres.data(postgres.create(moved, COLUMNS))
    expected = [
        ppdm(
            "verify",
            *released,
            "--against",
            original,
            *LOAD,
            *ITEMS,
            *TOTALS,
            "--no-side-effects",
            "--json",
            code=1,
        ).json
        for released, original in (
            ([local.create(moved, COLUMNS)], local.create(LINES, COLUMNS)),
            (data, postgres.create(LINES, COLUMNS)),
            (data, local.create(LINES, COLUMNS)),
        )
    ]
    for field in "faults", "patterns", "views":
        assert expected[0][field] == expected[1][field] == expected[2][field]
    assert expected[0]["faults"][0] == "tea => jam is evident."
    assert "lines in store=b" in expected[0]["faults"][-1]


def test_overlapping_tables_are_merged_and_show_no_moved_line(ppdm, server):
    options = *ITEMS, "--treatment", "move", "--series", "partner", "--keep", "customer,quantity"
    (_, _, first), (made, _, second) = (
        release(ppdm, server, sales(start, start + 400), *options) for start in (0, 200)
    )
    january, february = (set(server.rows(table)) for table in (first, second))
    assert {row for row in january if row[0] >= 200} == {row for row in february if row[0] < 400}
    sold = Counter((line[1], line[-1]) for line in sales(0, 600))
    assert Counter((row[1], row[-1]) for row in january | february) == sold
    assert "baskets merged by customer from the merged files" in str(made["views"])


def test_ids_that_start_again_on_a_server_get_no_earlier_moves(ppdm, postgres):
    options = *ITEMS, *TOTALS, "--series", "partner", "--keep", "store,quantity"
    release(ppdm, postgres, LINES, *options)
    later = sales(400, 800, first_id=0)
    made, _, sent = release(ppdm, postgres, later, *options)
    assert totals(postgres.rows(sent)) == totals(later)
    assert made["patterns"][0]["after"]["evidence"] < 1
