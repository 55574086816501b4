"""What is particular to PostgreSQL: roles, passwords, collations, encodings and lost sessions."""

import time

import pytest
from engines.servers import PASSWORD, free_port
from engines.sites import LINES, cells, fresh, ordered, read, write

from ppdm_sql.formats import remote
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery
from ppdm_sql.store.star import build_star

pytestmark = pytest.mark.servers


LOAD = {"basket": "order_id", "item": "product"}
HIDE = ("--basket", "order_id", "--item", "product", "--hide", "tea, jam", "--min-count", 4)
HIDE += ("--depth", "thresholds")
TEA_AND_JAM = [(n, item) for n in range(6) for item in ("tea", "jam", "bun")]


@pytest.fixture(scope="module")
def lenient(postgres):
    """The server, with types and a collation under which different texts are equal."""
    postgres.run(
        "CREATE EXTENSION citext; CREATE DOMAIN loose_id AS citext; CREATE COLLATION lenient "
        "(provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
    )
    return postgres


def test_the_suite_runs_without_a_superuser(postgres):
    assert postgres.run("SELECT rolsuper FROM pg_roles WHERE rolname = current_user") == [(False,)]


@pytest.mark.parametrize("convention", ["PGPASSWORD", "PGPASSFILE"])
def test_a_password_is_found_where_libpq_looks(
    postgres, connect, monkeypatch, tmp_path, convention
):
    (passwords := tmp_path / "pgpass").touch(mode=0o600)
    passwords.write_text(f"*:*:*:owner:{PASSWORD}\n")
    monkeypatch.setenv(convention, PASSWORD if convention == "PGPASSWORD" else str(passwords))
    engine = connect(remote.redact(postgres.source))
    assert read(engine, table=postgres.create(LINES)).table.count() == len(LINES)


def test_a_failed_connection_does_not_tell_the_password(postgres, connect):
    for address in (
        postgres.server.url(password="wrong-s3cret"),
        postgres.server.url(password="s3cret%zz"),
        postgres.server.url(password="s3cret") + "?sslmode=perhaps",
        f"postgresql://owner:s3cret@127.0.0.1:{free_port()}/shop",
    ):
        with pytest.raises(InputError) as refusal:
            connect(address)
        assert "s3cret" not in str(refusal.value)


def test_a_lost_connection_leaves_nothing(postgres, connect):
    table, name = postgres.create(LINES), fresh("partner")
    engine = connect(f"{postgres.source}?application_name={name}")
    rows = read(engine, table=table)
    with remote.destination(engine, Delivery(into=name), table).stage(rows) as staged:
        postgres.run(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
            f"WHERE application_name = '{name}'"
        )
        with pytest.raises(InputError, match="PostgreSQL"):
            staged.publish()
    # The sessions of earlier tests may still be on their way out.
    for _ in range(100):
        if not (left := [each for each in postgres.tables() if each.startswith(("ppdm_", name))]):
            break
        time.sleep(0.1)
    assert not left


def test_a_query_cannot_change_anything(postgres, connect):
    table = postgres.create(LINES)
    postgres.run(
        f"CREATE FUNCTION purge_{table}() RETURNS text LANGUAGE sql "
        f"AS 'DELETE FROM {table} RETURNING product'"
    )
    with pytest.raises(InputError, match="read-only"):
        read(connect(postgres.source), query=f"SELECT 1 AS order_id, purge_{table}() AS product")
    assert len(postgres.rows(table)) == len(LINES)


@pytest.mark.parametrize(
    ("source", "into", "reason"),
    [
        ({"table": "new"}, "sales", "being read"),
        ({"table": "newer"}, "sales", "being read"),
        ({"table": "sales"}, "newer", "being read"),
        ({"table": "sales", "where": "order_id = 1"}, "newer", "being read"),
        ({"query": "TABLE old"}, "new", "being read"),
        ({"table": "child"}, "parent", "being read"),
        ({"query": "SELECT * FROM ONLY parent"}, "child", "being read"),
        ({"table": "old"}, "child", "partition, a parent or a child"),
        ({"table": "seen"}, "plain", "being read"),
        ({"table": "copied"}, "plain", "depends on"),
        ({"table": "old"}, "seen", "not a table"),
    ],
)
def test_no_table_is_replaced_that_takes_other_rows_with_it(
    postgres, connect, source, into, reason
):
    schema = fresh("family")
    postgres.run(
        f"""CREATE SCHEMA {schema}; SET search_path = {schema};
        CREATE TABLE sales (order_id int, product text) PARTITION BY LIST (order_id);
        CREATE TABLE old PARTITION OF sales FOR VALUES IN (1);
        CREATE TABLE new PARTITION OF sales DEFAULT PARTITION BY LIST (order_id);
        CREATE TABLE newer PARTITION OF new DEFAULT;
        INSERT INTO sales VALUES (1, 'tea'), (2, 'jam');
        CREATE TABLE parent AS TABLE old; CREATE TABLE child () INHERITS (parent);
        INSERT INTO child TABLE new; CREATE TABLE plain AS TABLE old;
        CREATE VIEW seen AS TABLE plain; CREATE MATERIALIZED VIEW copied AS TABLE plain"""
    )
    read(engine := connect(f"{postgres.source}?options=-csearch_path%3D{schema}"), **source)
    with pytest.raises(InputError, match=reason):
        remote.destination(engine, Delivery(into=into, force=True), source.get("table"))


def test_a_view_on_the_target_fails_the_command_and_changes_nothing(ppdm, folder, postgres):
    table, name = postgres.create(TEA_AND_JAM), fresh("partner")
    release = ("release", *postgres.data(table), *HIDE, "--into", name, "--key", "k", "--force")
    ppdm(*release)
    postgres.run(f"CREATE VIEW {name}_view AS TABLE {name}; INSERT INTO {table} VALUES (9, 'tea')")

    def state():
        return (folder / "k").read_bytes(), postgres.rows(name), ppdm("list").out

    before = state()
    assert f"view {name}_view depends" in ppdm(*release, code=2).err
    assert state() == before


def test_a_table_that_was_only_compared_with_may_be_replaced(postgres, connect):
    table, sent = postgres.create(LINES), postgres.create([(7, "old")])
    rows = read(engine := connect(postgres.source), table=table)
    earlier = remote.reread(engine, sent, rows.schema, is_source=False)
    write(engine, rows, table, into=sent, force=True)
    assert cells(earlier) == [("7", "old")] and ordered(postgres.rows(sent)) == ordered(LINES)


def test_a_view_that_comes_late_fails_before_anything_is_published(postgres, connect):
    table, name = postgres.create(LINES), postgres.create([(7, "old")])
    rows = read(engine := connect(postgres.source), table=table)
    with remote.destination(engine, Delivery(into=name, force=True), table).stage(rows) as staged:
        postgres.run(f"CREATE VIEW {name}_view AS TABLE {name}")
        with pytest.raises(InputError, match="depends on"):
            staged.prepare()
    assert postgres.rows(name) == [(7, "old")] and rows.table.count() == len(LINES)


def test_default_privileges_reach_a_release_and_nothing_else(ppdm, postgres, connect):
    postgres.server.as_admin("CREATE DATABASE granting OWNER owner")
    postgres.server.as_admin('CREATE ROLE "the partner"')
    address = postgres.server.url("granting")
    with postgres.server.connect("granting") as owner:
        owner.execute(
            "CREATE TABLE sales AS SELECT generate_series(1, 6) AS order_id, product "
            "FROM unnest(ARRAY['tea', 'jam', 'bun']) AS product;"
            'ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO "the partner";'
            "ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO PUBLIC"
        )
        ppdm("release", address, "--table", "sales", *HIDE, "--into", "sent", "--key", "k")
        ppdm("restore", address, "--table", "sent", "--key", "k", "--into", "again")
        scratch = build_star(read(connect(address), table="sales"))
        readable = owner.execute(
            "SELECT relname FROM pg_class WHERE relowner = 'owner'::regrole AND relkind = 'r' "
            "AND has_table_privilege('the partner', oid, 'SELECT')"
        )
        assert scratch.facts.baskets == 6 and readable.fetchall() == [("sent",)]


@pytest.mark.parametrize(
    ("kind", "usual", "other"),
    [
        ("citext", "a-{}", "A-{}"),
        ("numeric", "{}", "{}.0"),
        ("text COLLATE lenient", "e{}", "É{}"),
        ("loose_id", "a{}", "A{}"),
        ("char(6)", "{}", "{}  "),
        ("interval", "1 day {} s", "24 hours {} s"),
        ("jsonb", "[{}]", "[{}.0]"),
        ("float8", "0", "-0"),
        ("text", "a{}", "A{}"),
    ],
)
def test_ids_that_the_server_holds_equal_are_one_basket(lenient, workspace, kind, usual, other):
    lines = [
        (spelling.format(n), item)
        for n in range(6)
        for spelling, item in ((usual, "tea"), (other, "jam"), (usual, "bun"))
    ]
    table = lenient.create(lines, {"order_id": kind, "product": "text"})
    [(expected,)] = lenient.run(f"SELECT count(DISTINCT order_id) FROM {table}")
    assert workspace.load(lenient.source, table=table, **LOAD).summary["baskets"] == expected


def test_a_secret_under_two_spellings_is_hidden_and_both_are_restored(ppdm, lenient):
    lines = [(f"a{n}", "tea") for n in range(6)] + [(f"A{n}", "jam") for n in range(6)]
    lines += [("a0", "bun"), ("a6", "téa"), ("a6", "jam")]
    lines += [(f"b{n}", item) for n in range(40) for item in ("bun", f"oil {n % 3}")]
    table = lenient.create(lines, {"order_id": "citext", "product": "text COLLATE lenient"})
    (sent, into), (again, back) = lenient.target(), lenient.target()
    ppdm("verify", *lenient.data(table), *HIDE[:-2], code=1)
    ppdm("release", *lenient.data(table), *HIDE, *into, "--key", "k")
    together = lenient.run(
        f"SELECT order_id FROM {sent} a JOIN {sent} b USING (order_id) "
        "WHERE a.product = 'tea' AND b.product = 'jam'"
    )
    assert len(together) < 4
    ppdm("restore", *lenient.data(sent), "--key", "k", *back)
    assert ordered(lenient.rows(again)) == ordered(lines)


def test_odd_names_and_own_types_are_kept_beside_the_source(postgres, connect):
    source = '"Odd; schema"."sales.""2024"" {0} %s"'
    postgres.run(
        """CREATE SCHEMA "Odd; schema"; CREATE TYPE colour AS ENUM ('red');
        CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level1',
            deterministic = false);"""
        f"""CREATE TABLE {source} (order_id uuid, product varchar(9) COLLATE blind, "select" colour,
            tags int[], "row" timestamptz, cells jsonb);
        INSERT INTO {source}
        SELECT md5('1')::uuid, name, 'red', '{{1,NULL}}', '2024-01-01 12:00+02', '{{"a": 1}}'
        FROM unnest(ARRAY['resume', 'résumé']) AS name"""
    )
    rows = read(engine := connect(postgres.source), table=source)
    assert [row[1] for row in cells(rows)] == ["resume", "résumé"]
    write(engine, rows, source, into="Partner's {copy}")
    copy = '"Odd; schema"."Partner\'s {copy}"'
    assert ordered(postgres.run(f"TABLE {copy}")) == ordered(postgres.run(f"TABLE {source}"))
    assert read(engine, table=copy).schema == rows.schema


def test_a_schema_that_may_not_be_written_is_refused_before_any_work(postgres, connect):
    with pytest.raises(InputError, match="--out"):
        remote.destination(connect(postgres.source), Delivery(into="information_schema.x"), None)


def test_a_database_in_another_encoding_gives_the_same_digest(postgres, connect):
    postgres.server.as_admin("CREATE DATABASE old OWNER owner TEMPLATE template0 ENCODING LATIN1")
    query = "SELECT 1 AS order_id, 'café' AS product"
    old, new = (read(connect(postgres.server.url(name)), query=query) for name in ("old", "shop"))
    assert old.digest == new.digest
    assert build_star(old).vocabulary.labels == ("café",)
