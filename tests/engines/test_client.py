"""What reaches the client and its workspace, and what Spark plans for the fact table."""

import os
import subprocess
import sys

import pytest
from engines.servers import PASSWORD
from engines.sites import LINES, fresh
from engines.test_commands import WITH_OWN_STEPS

import ppdm_sql
from ppdm_sql.engine.remote import RemoteEngine

pytestmark = pytest.mark.servers

LOAD = {"basket": "order_id", "item": "product"}
POLICY = {"hide": ["item0, item1"], "min_count": 50, "margin": 0, "depth": "thresholds"}
HIDE = ("--hide", "item0, item1", "--min-count", "50", "--margin", "0", "--depth", "thresholds")


def shop(site, baskets):
    """A table of baskets whose first 60 hold the secret, so that the need is always 11."""
    lines = [(n, f"item{k}") for n in range(60) for k in range(2)]
    lines += [(n, f"item{k}") for n in range(60, baskets) for k in (n % 2, 2 + n % 3, 5)]
    return site.create(lines)


@pytest.fixture
def received(monkeypatch):
    """The number of rows in each answer of a server."""
    sizes = []
    translate, hand_over = RemoteEngine.translate, RemoteEngine.hand_over

    def counting_hand_over(engine, table):
        sizes.append((copy := hand_over(engine, table)).count())
        return copy

    def watching_translate(engine, query):
        if "fetch" not in vars(engine):
            fetch = engine.fetch
            engine.fetch = lambda query: sizes.append(len(rows := fetch(query))) or rows
        return translate(engine, query)

    # The guided planner's fixed allowance of spare baskets would hold all of so small a table.
    monkeypatch.setattr("ppdm_sql.hiding.problem.shortlist._SPARE_BASKETS", 100)
    monkeypatch.setattr(RemoteEngine, "hand_over", counting_hand_over)
    monkeypatch.setattr(RemoteEngine, "translate", watching_translate)
    return sizes


@pytest.fixture(scope="module")
def growing(postgres):
    """Tables by their baskets, in which the rule's holders grow with the data."""
    tables = {}
    for baskets in (3_000, 30_000):
        holders = baskets // 5
        lines = [(n, "tea") for n in range(2 * holders - 10)] + [(n, "jam") for n in range(holders)]
        lines += [(n, f"item{k}") for n in range(baskets) for k in (n % 2, 2 + n % 3)]
        tables[baskets] = postgres.create(lines)
    return tables


@pytest.mark.parametrize(
    "options",
    [*({"method": name} for name in ("guided", "dilute", *WITH_OWN_STEPS)), {"treatment": "dummy"}],
    ids=lambda options: "".join(options.values()),
)
def test_the_client_receives_no_more_when_the_baskets_grow_tenfold(
    postgres, growing, received, options
):
    policy = {"hide": "tea => jam", "min_confidence": "1/2", "margin": 0, "depth": "thresholds"}
    totals = []
    for baskets, table in growing.items():
        received.clear()
        with ppdm_sql.Workspace(":memory:") as workspace:
            made = workspace.load(postgres.source, table=table, **LOAD).release(
                **policy, **options, min_count=baskets // 5 - 10, into=fresh("partner")
            )
        assert 0 < made.items_removed + made.items_added + made.baskets_added < 50
        totals.append(sum(received))
    print(f"{options}: {totals} rows of {[*growing]} baskets")
    assert totals[1] <= 1.5 * totals[0] and totals[1] < 5_000


@pytest.mark.parametrize(
    "policy",
    [POLICY, {**POLICY, "min_count": None, "min_support": "2.99%", "method": "dilute"}],
    ids=["guided", "dilute"],
)
def test_spark_neither_broadcasts_nor_collects_the_facts(
    spark, received, workspace, monkeypatch, policy
):
    from ppdm_sql.engine.spark import SparkEngine

    plans, frame_of = [], SparkEngine._frame

    def planned(engine, query):
        frame = frame_of(engine, query)
        plans.append((query.step, frame._jdf.queryExecution().executedPlan()))
        return frame

    def broadcast_sizes(plan):
        if plan.nodeName() == "BroadcastExchange":
            yield plan.child().execute().count()
        for at in range(plan.children().size()):
            yield from broadcast_sizes(plan.children().apply(at))

    sizes, drop = [], SparkEngine.drop

    def measure_then_drop(engine, name):
        while plans:
            step, plan = plans.pop()
            assert step == "formats/remote:read" or "FileScan" not in plan.toString()
            sizes.extend(broadcast_sizes(plan))
        drop(engine, name)

    monkeypatch.setattr(SparkEngine, "_frame", planned)
    monkeypatch.setattr(SparkEngine, "drop", measure_then_drop)
    cached = set(spark.session.sparkContext._jsc.getPersistentRDDs())
    sales = workspace.load(spark.session, table=shop(spark, 2_000), **LOAD)
    made = sales.release(**policy, into=fresh("partner"))
    assert (made.items_removed, made.baskets_added) in ((11, 0), (0, 7))
    workspace.close()
    assert sizes and max(sizes) < 500 and sum(received) < 1_000
    assert set(spark.session.sparkContext._jsc.getPersistentRDDs()) <= cached


def test_writes_during_a_release_do_not_reach_it(postgres, workspace):
    table, name = shop(postgres, 200), fresh("partner")
    before = len(postgres.rows(table))
    sales = workspace.load(postgres.source, table=table, **LOAD)
    postgres.run(f"INSERT INTO {table} SELECT order_id + 1000, product FROM {table}")
    sales.release(**POLICY, into=name)
    assert len(postgres.rows(name)) == before - 11


def test_a_release_that_fails_its_check_leaves_no_table(ppdm, folder, postgres):
    lines = [(n, item) for n in range(20) for item in "ab"] + [(n, "c") for n in range(20, 60)]
    table = postgres.create(lines, {"order_id": "int", "product": "varchar(1)"})
    (folder / "dummies.txt").write_text("".join(f"able{n}\n" for n in range(40)))
    ppdm(
        *("release", *postgres.data(table), "--hide", "a, b", "--min-count", 18, "--margin", 0),
        *("--treatment", "dummy", "--dummy-items", "dummies.txt", "--into", "cut", "--key", "k"),
        *("--depth", "thresholds"),
        code=1,
    )
    assert "cut" not in postgres.tables() and not (folder / "k").exists()


def test_neither_password_nor_rows_are_kept(ppdm, folder, postgres):
    table = postgres.create([*LINES, (77_123_456, "bun")])
    policy = ("--hide", "tea, jam", "--min-count", 1, "--into", fresh("partner"), "--key", "k")
    policy += ("--depth", "thresholds")
    told = ppdm("release", *postgres.data(table), *policy, "--show-sql")
    assert "on PostgreSQL" in told.err and PASSWORD not in told.out + told.err
    with ppdm_sql.Workspace() as workspace:
        assert workspace.show(table)["source"] == postgres.server.url(password="")
        assert workspace.sql("FROM store.rows").empty
    for kept in ("k", "ppdm.duckdb"):
        assert PASSWORD.encode() not in (folder / kept).read_bytes()


def test_spark_connect_makes_a_release(ppdm, folder, spark):
    data = (spark.address, "--table", shop(spark, 200))
    ppdm("release", *data, *HIDE, "--no-side-effects", "--out", "partner.csv")
    lines = (folder / "partner.csv").read_text().splitlines()[1:]
    orders = [{line.split(",")[0] for line in lines if line.endswith(k)} for k in "01"]
    assert len(orders[0] & orders[1]) == 49


def test_a_spark_of_our_own_with_separate_executors_writes_a_folder_and_no_table(
    ppdm, folder, spark, local
):
    """In a process of its own, since a process can hold only one Spark."""
    source = shop(local, 200)
    policy = {**POLICY, "side_effects": False, "key": "k"}
    program = f"""
import ppdm_sql, pytest
with ppdm_sql.Workspace(":memory:") as workspace:
    sales = workspace.load("spark:local-cluster[2,1,1024]", table={source!r}, **{LOAD})
    with pytest.raises(ppdm_sql.InputError, match="--into ./partner"):
        sales.release(**{policy}, into="partner")
    sales.release(**{policy}, into="./partner")
"""
    quick = {**os.environ, "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1"}
    subprocess.run([sys.executable, "-c", program], check=True, timeout=900, env=quick)
    ppdm("release", source, *HIDE, "--layout", "long", "--out", "expected.parquet")
    assert sorted(local.rows("partner/*.parquet")) == sorted(local.rows("expected.parquet"))
    ppdm("restore", *spark.data("./partner"), "--key", "k", "--into", "./again")
    assert sorted(local.rows("again/*.parquet")) == sorted(local.rows(source))
    assert (folder / "again").stat().st_mode & 0o077 == 0
