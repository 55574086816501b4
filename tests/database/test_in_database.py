"""DuckDB files, connections and relations as sources, and `--into`."""

import subprocess
import sys

import duckdb
import pytest
from database.asking import BY_ID, HIDE, LONG, SECRET, ask, tables, tell

import ppdm_sql
from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats.database import Database
from ppdm_sql.model.errors import InputError, PolicyError
from ppdm_sql.model.options import Loading

SALES = ("shop.duckdb", "--table", "sales", *LONG)
KEPT = "order_id, customer, product_id, quantity, price"
OWN = {"sales", "products", "customers"}


@pytest.mark.slow
def test_release_verify_and_restore_beside_the_source(shop, ppdm):
    before = ask(shop, "FROM sales")
    ppdm("release", *SALES, *HIDE, "--keep", "all", "--into", "partner", "--key", "k")
    assert tables(shop) == OWN | {"partner"}
    assert ask(shop, "DESCRIBE FROM partner") == ask(shop, f"DESCRIBE SELECT {KEPT} FROM sales")
    ppdm("verify", shop, "--table", "partner", *LONG, *HIDE)
    ppdm("verify", *SALES, *HIDE, code=1)
    ppdm("restore", shop, "--table", "partner", "--key", "k", "--into", "again")
    assert ask(shop, "FROM again") == before
    ppdm("export", "sales-release-1", "--into", "second")
    assert ask(shop, "FROM second") == ask(shop, "FROM partner")
    assert ask(shop, "FROM sales") == before
    assert not list(shop.parent.glob("shop.duckdb.*"))


def test_reading_leaves_the_file_as_it_was(shop, ppdm):
    before = shop.read_bytes()
    query = "SELECT order_id, product_id FROM sales WHERE order_id < 1011; -- ten"
    assert ppdm("load", shop, "--query", query, *LONG, "--json").json["baskets"] == 10
    assert ppdm("load", *SALES, "--where", "order_id < 1006", "--json").json["baskets"] == 5
    assert shop.read_bytes() == before


def test_every_type_comes_back(folder, workspace):
    connection = duckdb.connect()
    connection.execute("""
        SET TimeZone = 'Asia/Tokyo';
        CREATE SCHEMA "my shop";
        CREATE TABLE "my shop"."sales 2.0" AS
        SELECT n // 2 AS basket, ['a', 'b'][n % 2 + 1]::ENUM('a', 'b') AS item, *
        FROM (SELECT range AS n FROM range(12)), (SELECT
            uuid() AS "the ""id", 170141183460469231731687303715884105727::HUGEINT AS huge,
            1.50::DECIMAL(9, 2) AS money, 0.1::FLOAT AS single, 'nan'::DOUBLE AS nan,
            TIMESTAMPTZ '2020-01-01 12:00:00.5+02' AS zoned, TIMETZ '10:00:00+03' AS clock,
            INTERVAL 1 MONTH AS span, '\\x00\\xFF'::BLOB AS bytes, '101'::BIT AS bits,
            {'a': 'x, ''y', 'b': [1, NULL]} AS nested, ['p, q', NULL, 'NULL', ''] AS tags,
            MAP {'k': 1} AS pairs, '{"a": 1}'::JSON AS json, '' AS empty, NULL::DATE AS never,
            ' 007 ' AS text);
        ALTER TABLE "my shop"."sales 2.0" DROP n""")
    table = '"my shop"."sales 2.0"'
    sales = workspace.load(connection, table=table, basket="basket", item="item")
    sales.release(
        hide=["a, b"], min_count=4, depth="thresholds", keep="all", into="the release", key="k"
    )
    ppdm_sql.restore(connection, "k", table="the release", into="again")
    for query in "DESCRIBE FROM {}", "SELECT COLUMNS(*)::VARCHAR FROM {}":
        again, source = (connection.sql(query.format(name)).fetchall() for name in ("again", table))
        assert again == source
    assert len(connection.sql("FROM information_schema.tables").fetchall()) == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "into"),
    [
        (("--table", "sales"), "sales"),
        (("--table", "main.sales"), "SHOP.Sales"),
        (("--table", "recent"), "sales"),
        (("--table", "recent"), "recent"),
        (("--query", "FROM recent"), "sales"),
        (("--query", "FROM recent"), "recent"),
        (("--query", "FROM sales JOIN customers USING (customer)"), "customers"),
        (("--table", "sales", "--dimension", "products", "--with", "category"), "products"),
    ],
)
def test_a_source_is_never_overwritten(shop, ppdm, source, into):
    tell(shop, "CREATE VIEW recent AS FROM sales")
    before = ask(shop, f"FROM {into}")
    ppdm("release", shop, *source, *LONG, *HIDE, "--into", into, "--force", code=2)
    assert ask(shop, f"FROM {into}") == before
    assert ppdm("list", "--format", "json").json == []


@pytest.mark.slow
def test_restore_spares_the_original_and_force_replaces_other_tables(shop, ppdm):
    tell(shop, "CREATE SCHEMA public; CREATE TABLE public.sales (old INTEGER)")
    release = ("release", *SALES, *HIDE, "--into", "public.sales", "--key", "k")
    assert "--force" in ppdm(*release, code=2).err
    ppdm(*release, "--force")
    restore = ("restore", shop, "--table", "public.sales", "--key", "k", "--force")
    for into in "sales", "public.sales":
        assert "never overwritten" in ppdm(*restore, "--into", into, code=2).err
    assert "in use" in ppdm(*restore, "--out", shop, code=2).err


@pytest.mark.slow
def test_a_failed_check_leaves_the_old_table(shop, workspace, monkeypatch):
    def fail(*_):
        raise PolicyError("failed")

    tell(shop, "CREATE TABLE partner AS SELECT 1 AS old")
    monkeypatch.setattr("ppdm_sql.release.delivery.verify_release", fail)
    with pytest.raises(PolicyError):
        workspace.load(shop, table="sales", **BY_ID).release(**SECRET, into="partner", force=True)
    assert ask(shop, "FROM partner") == [(1,)]
    assert tables(shop) == OWN | {"partner"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("shop.duckdb",), "customers, products, sales"),
        (("shop.duckdb", "--table", "sale"), "Did you mean 'sales'"),
        (("shop.duckdb", "--table", "sales; DROP TABLE sales"), "no table"),
        (("shop.duckdb", "--table", "sales", "--query", "FROM sales"), "not both"),
        (("shop.duckdb", "--query", "DELETE FROM sales"), "one SELECT"),
        (("shop.duckdb", "--query", "FROM sales; FROM sales"), "one SELECT"),
        (("shop.duckdb", "--query", "WITH c AS (COPY sales TO 'c.csv') FROM c"), "one SELECT"),
        (("shop.duckdb", "--query", "SELECT nothing FROM sales"), "nothing"),
        (("shop.duckdb", "--query", "SELECT order_id, order_id FROM sales"), "order_id"),
        (("shop.duckdb", "--query", "FROM sales WHERE false"), "empty"),
        (("shop.duckdb", "--query", "SELECT *, customer::INTEGER FROM sales"), "onver"),
        (("absent.duckdb", "--table", "sales"), "absent.duckdb"),
        (("text.duckdb", "--table", "sales"), "not a DuckDB database"),
        (("ppdm.duckdb", "--table", "vault.secret"), "workspace"),
        (("fixtures/star/sales.csv", "--query", "FROM sales"), "--where"),
        (("fixtures/star/sales.csv", "--table", "sales"), "reads from a database"),
    ],
)
def test_bad_sources(shop, ppdm, words, message):
    shop.with_name("text.duckdb").write_text("order_id,product_id\n")
    assert message in ppdm("load", *words, *LONG, code=2).err
    assert not shop.with_name("absent.duckdb").exists()


@pytest.mark.slow
def test_verify_gives_the_table_to_the_database(shop, ppdm):
    lost = ppdm("release", *SALES, *HIDE, "--into", "partner", "--json").json["lost_rules"]
    ppdm("export", "sales-release-1", "--out", "partner.csv")
    for released, table, original in (
        (shop, "partner", "fixtures/star/sales.csv"),
        ("partner.csv", "sales", shop),
    ):
        words = (released, "--table", table, "--against", original, *LONG, *HIDE, "--json")
        assert ppdm("verify", *words).json["lost_rules"] == lost
    ppdm("verify", shop, "--table", "partner", "--against", shop, *LONG, *HIDE, code=2)


@pytest.mark.slow
def test_a_connection_stays_its_owners(shop, workspace):
    with duckdb.connect(shop) as connection:
        connection.execute("CREATE SEQUENCE ids; CREATE TEMP TABLE few AS FROM sales LIMIT 9")
        assert workspace.load(connection, table="few", **BY_ID).lines == 9
        assert workspace.load(shop, table="sales", **BY_ID).baskets == 120
        with pytest.raises(InputError, match="read-only"):
            workspace.load(connection, query="SELECT *, nextval('ids') FROM sales", **BY_ID)
        connection.begin()
        connection.execute("DELETE FROM sales WHERE order_id = 1001")
        sales = workspace.load(connection, table="sales", **BY_ID)
        assert sales.baskets == 119
        with pytest.raises(InputError, match="Commit it first"):
            sales.release(**SECRET, into="partner")
        connection.commit()
        with pytest.raises(InputError, match="in use"):
            sales.release(**SECRET, out=shop, force=True)
        sales.release(**SECRET, into="partner")
    assert ask(shop, "SELECT count(DISTINCT order_id) FROM sales") == [(119,)]


def test_relations_and_list_columns(folder, workspace):
    connection = duckdb.connect()
    connection.execute("CREATE TABLE carts AS SELECT [1, 2, range + 3] AS items FROM range(9)")
    assert workspace.load(connection.table("carts").limit(4)).baskets == 4
    carts = workspace.load(connection, table="carts")
    carts.release(hide=["1, 2"], min_count=5, depth="thresholds", into="partner", key="k")
    ppdm_sql.restore(connection.table("partner"), "k", "again.duckdb")
    assert ask("again.duckdb", "FROM facts") == connection.table("carts").fetchall()


def is_locked(path):
    """Whether another process finds a POSIX lock on the file."""
    probe = "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'r+'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
    done = subprocess.run([sys.executable, "-IS", "-c", probe, path], capture_output=True)
    return b"BlockingIOError" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", ["shop.duckdb", "shop.db"])
def test_the_programs_own_lock_on_the_file_stays(shop, workspace, name):
    shop = shop.rename(shop.with_name(name))
    assert not is_locked(shop)
    with duckdb.connect(shop):
        workspace.load(shop, table="sales", **BY_ID).release(**SECRET, into="partner")
        assert is_locked(shop)
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{shop}' AS shop")
        with pytest.raises(InputError, match="Give that connection"):
            workspace.load(shop, table="sales", **BY_ID)
        assert is_locked(shop)


def test_a_query_may_join_with_using(shop, workspace):
    query = "FROM sales JOIN customers USING (customer)"
    sales = workspace.load(shop, query=query, **BY_ID)
    assert sales.baskets == 120
    with pytest.raises(InputError, match="never overwritten"):
        sales.release(**SECRET, into="customers", force=True)


def test_the_files_behind_a_view_or_macro_are_never_replaced(shop, workspace):
    tell(
        shop,
        """COPY sales TO 'part 1.parquet'; COPY sales TO 'other.csv'; COPY sales TO 'plain.csv';
        CREATE MACRO parts() AS TABLE FROM read_parquet('part*.parquet');
        CREATE VIEW behind AS FROM parts() UNION ALL FROM 'plain.csv';
        CREATE VIEW unrelated AS FROM 'other.csv'""",
    )
    source = Database(shop, LocalEngine(duckdb.connect()), {})
    rows = source.read(Loading.parse({"table": "behind", **BY_ID}))
    assert [path.name for path in rows.schema.source_files] == ["part 1.parquet", "plain.csv"]
    with pytest.raises(InputError, match="in use"):
        workspace.load(shop, table="behind", **BY_ID).release(**SECRET, out="plain.csv", force=True)


def test_an_attached_file_is_never_replaced(shop, workspace):
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{shop}' AS shop")
        sales = workspace.load(connection, table="shop.sales", **BY_ID)
        for output in {"out": shop}, {"into": "shop.main.sales"}:
            with pytest.raises(InputError, match=r"in use|never overwritten"):
                sales.release(**SECRET, **output, force=True)


def test_a_failed_into_keeps_the_table_its_key_and_the_records(shop, workspace):
    sales = workspace.load(shop, table="sales", **BY_ID)
    key = shop.with_name("k")
    key.write_text("the live table's key")
    tell(
        shop, "CREATE TABLE partner (a INT PRIMARY KEY); CREATE TABLE b (a INT REFERENCES partner)"
    )
    before = ask(shop, "FROM duckdb_columns() SELECT table_name, column_name")
    with pytest.raises(InputError, match="Cannot write"):
        sales.release(**SECRET, into="partner", key=key, force=True)
    assert ask(shop, "FROM duckdb_columns() SELECT table_name, column_name") == before
    assert key.read_text() == "the live table's key"
    assert workspace.sql("SELECT count(*) FROM releases").iloc[0, 0] == 0


@pytest.mark.slow
def test_an_exported_file_is_in_the_format_of_duckdb_1(shop, workspace):
    query = "SELECT *, '01:02:03.123456789'::TIME_NS AS clock FROM sales"
    workspace.load(shop, query=query, **BY_ID).release(**SECRET, keep="clock", out="an.duckdb")
    # The header's storage version: 64 is what DuckDB 1.0 reads and writes.
    assert shop.with_name("an.duckdb").read_bytes()[12:20] == (64).to_bytes(8, "little")
    assert ask("an.duckdb", "SELECT DISTINCT typeof(clock) FROM facts") == [("VARCHAR",)]
