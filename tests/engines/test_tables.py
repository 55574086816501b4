"""Reading users' tables on a server, and writing new ones beside them."""

from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest
from engines.servers import free_port
from engines.sites import LINES, SALES, cells, fresh, ordered, read, write

from ppdm_sql.formats import remote
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery

pytestmark = pytest.mark.servers

TYPED = {
    "order id": "bigint",
    'Pro.du`ct" %s $x {0}': "text",
    "day": "date",
    "price": "decimal(6,2)",
    "weight": "float",
    "paid": "boolean",
}
TYPED_LINES = [
    (1, "007", date(2024, 2, 29), Decimal("1.50"), 2.0, True),
    (2, "é ", None, Decimal("-0.05"), 0.25, False),
]


def test_values_are_read_as_duckdb_spells_them_and_written_back_typed(server, connect):
    table, engine = server.create(TYPED_LINES, TYPED), connect(server.source)
    basket, item, *_ = TYPED
    rows = read(engine, table=table, basket=[basket], item=item)
    assert rows.schema.columns == tuple(TYPED)
    assert rows.schema.types[:4] == ("BIGINT", "VARCHAR", "DATE", "DECIMAL(6,2)")
    assert cells(rows) == [
        ("1", "007", "2024-02-29", "1.50", "2.0", "true"),
        ("2", "é ", None, "-0.05", "0.25", "false"),
    ]
    write(engine, rows, table, into=(copy := fresh("copy")))
    assert ordered(server.rows(copy)) == TYPED_LINES
    assert remote.reread(engine, copy, rows.schema).digest == rows.digest
    assert read(engine, table=copy, basket=[basket], item=item).schema == rows.schema


def test_where_query_and_ignore_choose_what_is_read(server, connect):
    lines = [(1, "tea", "Fr"), (2, "it's \\ $x", "Fr"), (3, "jam", "De")]
    table, engine = server.create(lines, SALES | {"Land": "text"}), connect(server.source)
    where = r"LAND = 'Fr' AND (order_id // 2 = 0 OR product = 'it''s \ $x')"
    expected = [("1", "tea"), ("2", "it's \\ $x")]
    assert cells(read(engine, table=table.upper(), where=where, ignore="land")) == ordered(expected)
    query = f"SELECT product, order_id FROM {table} WHERE product LIKE 'j%' -- jam only\n;"
    assert cells(read(engine, query=query)) == [("jam", "3")]


def test_what_cannot_be_read_is_refused_with_a_reason(server, connect):
    table, engine = server.create(LINES), connect(server.source)
    for options, reason in [
        ({"table": "nowhere"}, "nowhere"),
        ({"table": table, "item": "prodcut"}, "Did you mean 'product'"),
        ({"table": table, "layout": "flags"}, "CSV or Parquet file"),
        ({"table": "file://key:s3cret@127.0.0.1/sales"}, "holds a password"),
        ({"table": table, "ignore": "product"}, "another option needs"),
        ({"table": table, "where": "order_id > 9"}, "No row"),
        ({"table": table, "where": "order_id IN (SELECT 1)"}, "row's own values"),
        ({"table": table, "query": "SELECT 1"}, "either --table or --query"),
        ({"query": "SELECT 1 AS product, 2 AS product"}, "product|same name"),
        ({"query": f"DROP TABLE {table}"}, "says"),
        ({"query": f"SELECT * FROM {table}; DELETE FROM {table}"}, "says"),
    ]:
        with pytest.raises(InputError, match=reason):
            read(engine, **options)
    assert ordered(server.rows(table)) == ordered(LINES)


def test_rows_are_those_of_the_moment_of_reading(server, connect):
    table = server.create(LINES)
    rows = read(connect(server.source), table=table)
    server.run(f"INSERT INTO {table} VALUES (9, 'late')")
    assert rows.table.count() == len(LINES)


def test_a_new_table_appears_only_when_published_and_in_the_order_of_its_content(server, connect):
    table, engine, name = server.create(LINES[:4]), connect(server.source), fresh("partner")
    rows = read(engine, table=table)
    with remote.destination(engine, Delivery(into=name), table).stage(rows) as staged:
        staged.prepare()
        assert name not in server.tables()
    assert not [left for left in server.tables() if left.startswith((name, "ppdm_new"))]
    write(engine, rows, table, into=name)
    assert server.rows(name) == [(1, "jam"), (1, "tea"), (2, "Bun"), (2, "tea")]


def test_only_force_overwrites_a_table_and_nothing_overwrites_the_source(server, connect):
    table, other = server.create(LINES), server.create([(7, "old")])
    server.run(f"CREATE VIEW {table}_view AS SELECT * FROM {table}")
    for source in (
        {"table": table},
        {"table": f"{table}_view"},
        {"query": f"SELECT * FROM {table}"},
    ):
        rows = read(engine := connect(server.source), **source)
        with pytest.raises(InputError, match="being read"):
            write(engine, rows, source.get("table"), into=table, force=True)
    with pytest.raises(InputError, match="--force"):
        write(engine, rows, into=other)
    write(engine, rows, into=other, force=True)
    assert ordered(server.rows(other)) == ordered(server.rows(table)) == ordered(LINES)


def test_closing_spark_leaves_no_scratch_table(spark, connect):
    table = spark.create(LINES)
    context, settings = spark.session.sparkContext, dict(spark.run("SET"))
    tables, cached = spark.tables(), len(context._jsc.getPersistentRDDs())
    engine = connect(spark.source)
    rows = read(engine, table=table)
    assert len(context._jsc.getPersistentRDDs()) == cached + 1
    del rows
    kept = engine.put({"item": "INTEGER"}, [(1,)])
    assert len(context._jsc.getPersistentRDDs()) == cached and kept.column() == [1]
    engine.close()
    assert (spark.tables(), dict(spark.run("SET"))) == (tables, settings)


def test_spark_writes_one_parquet_file_and_keeps_every_type(spark, connect, tmp_path):
    source, out = tmp_path / "sales [1].parquet", tmp_path / "partner {a}.parquet"
    duckdb.sql(
        "SELECT 1 AS order_id, 'tea' AS product, [1, NULL] AS list, {'a b': 'x'} AS nested, "
        "'\\xFF'::BLOB AS bytes, TIMESTAMP '2024-03-31 02:30:00.5' AS wall, "
        "TIMESTAMPTZ '2024-03-31 02:30:00+02' AS instant"
    ).write_parquet(str(tmp_path / "made.parquet"))
    (tmp_path / "made.parquet").rename(source)
    rows = read(engine := connect(spark.source), table=str(source))
    assert cells(rows)[0][-2:] == ("2024-03-31 02:30:00.5", "2024-03-31 00:30:00+00")
    with pytest.raises(InputError, match="part of the source"):
        write(engine, rows, out=source, force=True)
    write(engine, rows, out=out)
    assert set(tmp_path.iterdir()) == {source, out}
    wall = datetime(2024, 3, 31, 2, 30, 0, 500_000)
    written = duckdb.read_parquet(str(out)).select("* REPLACE (epoch(instant) AS instant)")
    assert written.fetchall() == [(1, "tea", [1, None], {"a b": "x"}, b"\xff", wall, 1711845000)]


@pytest.mark.parametrize("address", ["source", "address"])
def test_on_spark_into_a_path_is_a_new_parquet_folder(spark, connect, tmp_path, address):
    source, into = tmp_path / "sales", tmp_path / "partner [1]"
    spark.session.table(spark.create(LINES)).write.parquet(str(source))
    rows = read(engine := connect(getattr(spark, address)), table=str(source))
    with remote.destination(engine, Delivery(into=str(into)), None).stage(rows) as staged:
        staged.read_back()
        assert not into.exists()
    assert list(tmp_path.iterdir()) == [source]
    write(engine, rows, into=str(into))
    for taken in (into, source, tmp_path):
        with pytest.raises(InputError, match="exists"):
            write(engine, rows, into=str(taken), force=True)
    with pytest.raises(InputError, match="part of the source"):
        write(engine, rows, into=str(source / "partner"))
    written = duckdb.read_parquet(str(into.rename(tmp_path / "partner") / "*.parquet"))
    assert ordered(written.fetchall()) == ordered(LINES)


def test_spark_gives_back_partitions_and_nested_times_as_they_came(spark, connect, tmp_path):
    (part := tmp_path / "sales" / "store=007").mkdir(parents=True)
    duckdb.sql(
        "SELECT 1 AS order_id, 'tea' AS product, {'wall': t, 'instants': [t::TIMESTAMPTZ]} AS s, "
        "MAP {1: 'x'} AS map FROM (VALUES (TIMESTAMP '2024-03-31 12:30:00.123456'), "
        "(TIMESTAMP '2024-03-31 12:30:00.5')) AS times(t)"
    ).write_parquet(str(part / "a.parquet"))
    engine, out = connect(spark.source), tmp_path / "partner.parquet"
    with pytest.raises(InputError, match="as it came"):
        write(engine, read(engine, table=str(part.parent)), out=out)
    rows = read(engine, table=str(part.parent), ignore="map", where="store = 7")
    assert '12:30:00.500"' in cells(rows)[1][2], "as earlier keys have it in their digests"
    write(engine, rows, out=out)
    source = duckdb.read_parquet(str(part / "a.parquet"), hive_partitioning=False)
    found = duckdb.read_parquet(str(out)).select("store, s::VARCHAR").fetchall()
    assert ordered(found) == ordered(source.select("'007', s::VARCHAR").fetchall())


def test_spark_replaces_no_table_above_or_below_its_source(spark, connect, tmp_path):
    source = tmp_path / "lake" / "sales"
    spark.session.table(spark.create(LINES)).write.partitionBy("order_id").parquet(str(source))
    names = [fresh("near") for _ in range(2)]
    for name, place in zip(names, (source.parent, source / "order_id=9"), strict=True):
        spark.run(f"CREATE TABLE {name} (product string) USING parquet LOCATION '{place}'")
    engine = connect(spark.address)
    read(engine, query=f"SELECT * FROM parquet.`{source}` WHERE order_id = '1'")
    for into in (*names, f"file:{source}/order_id=8", f"{tmp_path}/x/../lake/sales/y", "sales/y"):
        with pytest.raises(InputError, match=r"being read|part of the source"):
            remote.destination(engine, Delivery(into=into, force=True), None)


def test_ids_that_spark_holds_equal_get_one_spelling(spark, connect):
    lines = [("a1", "tea"), ("A1", "jam"), ("a1", "bun"), ("B2", "tea")]
    table = spark.create(lines, SALES | {"order_id": "string collate UTF8_LCASE"})
    rows = remote.with_one_spelling(read(connect(spark.source), table=table))
    assert [basket for basket, _ in cells(rows)] == ["B2", "a1", "a1", "a1"]


def test_spark_connect_reads_and_writes_too(spark, connect):
    table, name = spark.create(LINES), fresh("partner")
    engine = connect(f"{spark.address}/;user_id=ann")
    rows = read(engine, table=table)
    assert rows.digest == read(connect(spark.session), table=table).digest
    write(engine, rows, table, into=name)
    spark.run(f"REFRESH TABLE {name}")
    assert ordered(spark.rows(name)) == ordered(LINES)
    with pytest.raises(InputError, match="nowhere"):
        read(engine, table="nowhere")


def test_a_failed_spark_connection_does_not_tell_the_token(spark, connect):
    for address in (f"sc://127.0.0.1:{free_port()}", "sc://127.0.0.1:port/;token=s3cret;odd"):
        with pytest.raises(InputError, match="Spark Connect") as refusal:
            connect(address)
        assert "s3cret" not in str(refusal.value)
