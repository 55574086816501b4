"""The default release, which erases an association, on a server as on a file."""

import random
from collections import Counter
from datetime import date

import pytest
from engines.sites import SALES, ordered

pytestmark = pytest.mark.servers

COLUMNS = SALES | {"store": "text", "day": "date", "customer": "int", "quantity": "int"}
POLICY = ("--basket", "order_id", "--item", "product", "--hide", "tea => jam")
KEEP = ("--keep", "store,day,customer,quantity")
THRESHOLDS = ("--min-support", "5%", "--min-confidence", "50%", "--margin", 0)


def sales():
    draw, lines = random.Random(3), []
    for order in range(1, 401):
        items = draw.sample(["tea", "jam", "bun", "egg", "ham", "oil", "rye", "fig", "nut"], 2)
        if "tea" in items and "jam" not in items and draw.random() < 0.8:
            items.append("jam")
        basket = "ab"[order % 2], date(2024, 1, 1 + order // 100), draw.randrange(150)
        lines += [(order, item, *basket, draw.choice((1, 1, 2))) for item in items]
    return lines


LINES = sales()


@pytest.mark.parametrize(
    ("server", "options"),
    [
        ("postgres", THRESHOLDS),
        ("postgres", (*THRESHOLDS, "--treatment", "delete")),
        ("postgres", ("--treatment", "move")),
        ("postgres", (*THRESHOLDS, "--totals-by", "store")),
        ("spark", (*THRESHOLDS, "--totals-by", "store")),
    ],
    indirect=["server"],
    ids=["default", "delete", "no-thresholds", "totals", "spark"],
)
def test_an_association_is_erased_verified_and_restored(ppdm, local, server, options):
    (sent, into), (again, back) = server.target(), server.target()
    request = (*POLICY, *KEEP, *options, "--json")
    expected = ppdm("release", local.create(LINES, COLUMNS), *request, "--dry-run").json
    source = server.data(server.create(LINES, COLUMNS))
    made = ppdm("release", *source, *request, *into, "--key", "k").json
    [pattern], rows = made["patterns"], server.rows(sent)
    assert pattern["before"] == expected["patterns"][0]["before"]
    assert [view["view"] for view in made["views"]] == [view["view"] for view in expected["views"]]
    assert made["passed"] and pattern["after"]["count"] < pattern["before"]["count"] / 2

    tea, jam = ({row[0] for row in rows if row[1] == item} for item in ("tea", "jam"))
    assert len(tea & jam) == pattern["after"]["count"]
    assert {(row[0], *row[2:5]) for row in rows} <= {(line[0], *line[2:5]) for line in LINES}
    if "--totals-by" in options:
        assert made["lines_moved"] > 0
        assert Counter(row[1:3] for row in rows) == Counter(line[1:3] for line in LINES)

    found = ppdm("verify", *server.data(sent), *POLICY, *THRESHOLDS, "--json").json
    assert found["patterns"][0]["after"]["evidence"] == pytest.approx(pattern["after"]["evidence"])
    ppdm("restore", *server.data(sent), "--key", "k", *back)
    assert ordered(server.rows(again)) == ordered(LINES)
