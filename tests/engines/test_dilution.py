"""Fake baskets, over all three engines."""

import csv
import re
from collections import Counter, defaultdict
from statistics import mean
from uuid import UUID

import oracle
import pytest
from engines.sites import SALES, ordered
from engines.test_commands import (
    COLUMNS,
    CONFIDENCE,
    COUNTED,
    LOAD,
    ORDERS,
    POLICY,
    SECRETS,
    SUPPORT,
    baskets,
)

pytestmark = pytest.mark.servers

DILUTE = ("--method", "dilute", "--margin", "0", "--independent", "--depth", "thresholds")
TEA = ("--hide", "tea => jam", "--min-count", 2, "--min-confidence", "40%", "--no-side-effects")


def contents(rows, ids=1):
    """Each basket's lines, by its id."""
    held = defaultdict(list)
    for row in rows:
        if None not in row[:ids]:
            held[tuple(str(part).strip() for part in row[:ids])].append(tuple(row[ids:]))
    return {basket: tuple(ordered(lines)) for basket, lines in held.items()}


def bag(rows, ids=1):
    return Counter(contents(rows, ids).values())


def dilute(ppdm, site, table, *options):
    target, writing = site.target()
    made = ppdm("release", *site.data(table), *DILUTE, *writing, *options, "--json")
    return made.json, target


def restored(ppdm, site, table):
    target, writing = site.target()
    ppdm("restore", *site.data(table), "--key", "k", *writing)
    return ordered(site.rows(target))


def test_every_engine_adds_the_same_fakes_and_takes_them_out_again(ppdm, local, server):
    options = (*LOAD, *POLICY, "--keep", "quantity")
    _, file = dilute(ppdm, local, local.create(ORDERS, COLUMNS), *options, "--db", "other.duckdb")
    summary, table = dilute(ppdm, server, server.create(ORDERS, COLUMNS), *options, "--key", "k")
    rows = server.rows(table)
    assert bag(rows) == bag(local.rows(file)) > bag(COUNTED)
    assert (bag(rows) - bag(COUNTED)).total() == summary["baskets_added"]
    score = oracle.score(baskets(ORDERS), baskets(rows), SECRETS, SUPPORT, CONFIDENCE)
    assert {field: summary[field] for field in score} == score and not score["exposed"]
    assert restored(ppdm, server, table) == ordered(COUNTED)


def test_copies_lose_the_same_items_over_several_rounds(ppdm, local, postgres):
    held = [("tea", "jam", "bun"), ("egg", "ham", "tea", "jam"), ("egg", "ham"), ("oil",)] * 4
    lines = [(n, item) for n, items in enumerate(held) for item in items]
    options = (*LOAD, *TEA, "--hide", "egg => ham")
    _, file = dilute(ppdm, local, local.create(lines), *options, "--db", "other.duckdb")
    _, table = dilute(ppdm, postgres, postgres.create(lines), *options)
    assert bag(postgres.rows(table)) == bag(local.rows(file)) > bag(lines)


def test_neither_id_nor_place_marks_a_fake(ppdm, postgres):
    """The rule is certain, so the fakes are the baskets without jam."""
    lines = [(n, item) for n in range(1, 401) for item in ("tea", "jam", f"own {n}")]
    summary, table = dilute(ppdm, postgres, postgres.create(lines), *LOAD, *TEA)
    found, fakes = contents(postgres.rows(table)), summary["baskets_added"]
    assert {int(n) for (n,) in found} == set(range(1, 401 + fakes))
    is_fake = {int(n): ("jam",) not in held for (n,), held in found.items()}
    share, by_place = fakes / len(found), list(is_fake.values())
    for part in ([is_fake[n] for n in range(1, 401)], by_place[:400], by_place[-400:]):
        assert abs(mean(part) - share) < 0.07
    assert not any(found[(str(n),)] == held for (n,), held in contents(lines).items())


@pytest.mark.parametrize(
    ("kind", "spell", "shape"),
    [
        ("smallint", lambda n: n - 20, r"-?\d+"),
        ("varchar(8)", lambda n: f"A-{n:04}/x", r"A-\d{4}/x"),
        ("text", lambda n: "abcdefghijkl"[n], r"\d*[a-l]"),
        ("uuid", lambda n: UUID(int=7**n << 70, version=4), r".{14}4.{21}"),
        ("char(16)", lambda n: f"{7**n:016X}".replace("0", "F"), r"[0-9A-F]{16}"),
        ("numeric(6,2)", lambda n: n * 1.25, r"\d+\.\d\d"),
        ("float8", float, r"\d+\.0"),
    ],
    ids=["negative", "padded", "letters", "uuid", "hash", "decimal", "float"],
)
def test_new_ids_fit_their_column(ppdm, postgres, kind, spell, shape):
    lines = [(spell(n), item) for n in range(12) for item in ("tea", "jam")]
    source = postgres.create(lines, SALES | {"order_id": kind})
    summary, table = dilute(ppdm, postgres, source, *LOAD, *TEA, "--key", "k")
    ids = [basket for (basket,) in contents(postgres.rows(table))]
    assert len(ids) == 12 + summary["baskets_added"] and all(re.fullmatch(shape, n) for n in ids)
    assert restored(ppdm, postgres, table) == ordered(postgres.rows(source))


def test_ids_that_cannot_be_made_up_are_refused(ppdm, postgres):
    lines = [(f"2024-01-0{n}", item) for n in (1, 2) for item in ("tea", "jam")]
    data = postgres.data(postgres.create(lines, SALES | {"order_id": "date"}))
    assert "--query" in ppdm("release", *data, *LOAD, *TEA, *DILUTE, code=2).err


@pytest.mark.parametrize(
    ("server", "treatment"), [("postgres", "dummy"), ("spark", "delete")], indirect=["server"]
)
def test_a_file_with_odd_ids_restores_with_no_server(ppdm, folder, server, treatment, monkeypatch):
    monkeypatch.setattr("ppdm_sql.disguise.permute_ids._BASKETS_IN_A_RING", 15)
    lines = [("ab"[n % 2], f"é{n // 2}", item) for n in range(12) for item in ("tea", "jam")]
    lines += [(" a", "é0 ", "bun"), ("a", None, "tea"), (None, "é1", "jam"), ("c", "é1", None)]
    lines += [("d", str(n), "oil") for n in range(30)]
    data = server.data(server.create(lines, {"shop": "text", **SALES, "order_id": "text"}))
    options = ("--basket", "shop,order_id", "--item", "product", "--treatment", treatment)
    policy = (*TEA[:3], 8, *TEA[4:])
    ppdm("release", *data, *options, *policy, *DILUTE, "--out", "out.csv", "--key", "k")
    ppdm("verify", "out.csv", *options[:4], *policy[:-1])
    ppdm("restore", "out.csv", "--key", "k", "--out", "again.csv")
    again = list(csv.reader((folder / "again.csv").read_text(encoding="utf-8").splitlines()))[1:]
    assert ordered(again) == ordered(line for line in lines if all(line))
