"""The views and macros from a plain DuckDB client, and `ppdm sql`."""

import duckdb
import oracle
import pandas as pd
import pytest
from database.asking import THRESHOLDS, ask
from hypothesis import given, settings
from hypothesis import strategies as st

import ppdm_sql
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.patterns import quote

PIECES = ["a", " ", "\u00a0", "\n", ",", '"', "'", "{", "}", "=", "-", ">", "=>", "\u21d2", "#SUP:"]


@pytest.mark.slow
@settings(max_examples=5)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join), min_size=150)
)
def test_sql_quotes_labels_as_python_does(labels):
    labels += ["class=>50K", "a => b", "a #SUP: 1", "a -->", "\u201cb"]
    with ppdm_sql.Workspace(":memory:") as workspace:
        rows = workspace.engine.connection.execute("SELECT label_text(unnest(?))", [labels])
        assert [text for (text,) in rows.fetchall()] == list(map(quote, labels))


def test_views_and_macros_agree_with_brute_force(folder, ppdm):
    hide = ("--hide", "bread => butter", "--min-support", "5%", "--min-confidence", "50%")
    ppdm(
        "release",
        "fixtures/shop.csv",
        *hide,
        "--depth",
        "thresholds",
        "--name",
        "r",
        "--out",
        "out.csv",
    )
    before, after = (
        oracle.frequent(oracle.read_baskets(folder / path), "1/20")
        for path in ("fixtures/shop.csv", "out.csv")
    )
    old, new = oracle.strong(before, "1/2"), oracle.strong(after, "1/2")

    def rules(source):
        return {oracle.sides(text) for (text,) in ask("ppdm.duckdb", f"SELECT rule FROM {source}")}

    assert rules("rules WHERE dataset = 'shop'") == old
    assert rules("rules WHERE dataset = 'r'") == new
    assert rules("lost_rules WHERE release = 'r'") == old - new - {oracle.sides(hide[1])}
    assert rules("ghost_rules") == new - old
    lost = {frozenset(items) for (items,) in ask("ppdm.duckdb", "SELECT items FROM lost_itemsets")}
    assert lost == before.keys() - after.keys()
    differing = """FROM rules WHERE confidence <> confidence(dataset, antecedent, consequent)
        OR support <> support(dataset, antecedent || consequent)"""
    assert ask("ppdm.duckdb", differing) == []
    rare = sum({"tea", "beer"} <= set(b) for b in oracle.read_baskets(folder / "out.csv"))
    assert ask("ppdm.duckdb", "SELECT support_count('r', [' TEA', 'beer', 'Tea'])") == [(rare,)]
    with duckdb.connect() as client:
        client.execute("ATTACH 'ppdm.duckdb' AS ppdm (READ_ONLY); USE ppdm")
        assert client.sql("SELECT support('r', ['caviar'])").fetchall() == [(0,)]


@pytest.mark.slow
def test_measures_count_baskets_as_mining_does(workspace):
    flags = pd.DataFrame({"Straße": [1, 1, 0, 0], "Café": [1, 0, 1, 0]})
    workspace.load(flags, "flags").release(hide=["straße, café"], min_count=1, name="r")
    workspace.load([["a", "A"], ["a"]], "exact", case_sensitive=True)
    pairs = pd.DataFrame({"x": ["a, b", "a"], "y": ["c", "b, c"], "item": [7, 8]})
    workspace.load(pairs, "pairs", basket="x,y", item="item")
    answers = workspace.sql("""SELECT
        support('flags', ['STRASSE', 'CAFE\u0301']), support('r', ['Straße', 'Café']),
        basket_count('r'), support('exact', ['A']), support_count('pairs', [7, 8])""")
    assert answers.iloc[0].tolist() == [0.25, 0, 4, 0.5, 0]
    with pytest.raises(InputError, match="no lines of flag"):
        workspace.sql("SELECT support('flag', ['Café'])")


@pytest.mark.slow
def test_rows_that_share_an_id_are_separate_baskets(folder, workspace):
    flags = pd.DataFrame({"card": [7, 7, 7, 7], "a": [1, 1, 1, 0], "b": [1, 1, 0, 1]})
    cards = workspace.load(flags, "cards", layout="flags", basket="card")
    cards.release(hide=["a, b"], min_count=2, margin=0, name="r", out="s.duckdb")
    answers = workspace.sql("SELECT support_count(dataset, ['a', 'b']) AS n FROM basket_counts")
    assert sorted(answers.n) == [1, 2]
    assert ask("s.duckdb", "SELECT support_count('s', ['a', 'b'])") == [(1,)]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM vault.secret",
        "SELECT 1; DROP VIEW rules",
        "SELECT nextval('store.ids')",
        "COPY (SELECT 1) TO 'made'",
        "WITH c AS (COPY (SELECT 1) TO 'made') FROM c",
        "WITH d AS (DELETE FROM vault.secret RETURNING 1) FROM d",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO 'made'",
        "CREATE TABLE t AS PIVOT (SELECT 1 AS a) ON a",
        "ATTACH 'made'",
    ],
)
def test_writing_needs_write(folder, workspace, query):
    with pytest.raises(InputError, match="--write"):
        workspace.sql(query)
    assert not (folder / "made").exists()
    workspace.sql(query, write=True)


@pytest.mark.parametrize(
    ("query", "shape"),
    [
        ("SELECT 'é;' AS a, 2 AS a; -- why", (1, 2)),
        ("/* first */ SELECT 1 -- why", (1, 1)),
        ("SELECT 1; SELECT '$name', count(copy) FROM range(3) AS t(copy);;", (1, 2)),
        ("DESCRIBE basket_counts", (3, 6)),
        ("SUMMARIZE basket_counts", (3, 12)),
        ("PIVOT (FROM range(3)) ON range", (1, 3)),
        ("EXPLAIN SELECT 1", (1, 2)),
    ],
)
def test_reading_statements(workspace, query, shape):
    assert workspace.sql(query).shape == shape


@pytest.mark.slow
def test_the_command(folder, ppdm):
    assert "SELECT" in ppdm("rules", "fixtures/shop.csv", *THRESHOLDS, "--show-sql").err
    assert "lost_rules" in ppdm("sql", "SHOW TABLES").out
    assert "nothing" in ppdm("sql", "SELECT nothing", code=2).err
    assert "empty" in ppdm("sql", "/* only this */", code=2).err
    ppdm("sql", "--write", "CREATE TABLE notes AS SELECT 7 AS n")
    assert ppdm("sql", "PIVOT notes ON n", "--format", "json").json == [{"7": 1}]
    assert ppdm("sql", "FROM notes", "--format", "json", "--show-sql").json == [{"n": 7}]


@pytest.mark.slow
def test_show_sql_names_no_secret(folder, ppdm):
    hide = ("--hide", "pasta => tomatoes", *THRESHOLDS)
    shown = ppdm("release", "fixtures/shop.csv", *hide, "--out", "s.duckdb", "--show-sql").err
    assert "CREATE" in shown and "tomatoes" not in shown
