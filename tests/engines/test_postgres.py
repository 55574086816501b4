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


def test_the_suite_runs_without_a_superuser_or_an_extension(postgres):
    assert postgres.run("SELECT rolsuper FROM pg_roles WHERE rolname = current_user") == [(False,)]
    assert postgres.run("SELECT extname FROM pg_extension") == [("plpgsql",)]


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


def test_a_partition_of_the_source_is_not_overwritten(postgres, connect):
    table = fresh("parted")
    postgres.run(
        f"CREATE TABLE {table} (order_id int, product text) PARTITION BY LIST (order_id);"
        f"CREATE TABLE {table}_rest PARTITION OF {table} DEFAULT;"
        f"INSERT INTO {table} VALUES (1, 'tea')"
    )
    rows = read(engine := connect(postgres.source), table=table)
    with pytest.raises(InputError, match="being read"):
        write(engine, rows, table, into=f"{table}_rest", force=True)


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
