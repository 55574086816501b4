"""Addresses of servers: what is recorded of them, and what is said when they cannot be used."""

import re
import sys

import pytest

from ppdm_sql.formats import remote
from ppdm_sql.model.addresses import has_password, without_secrets
from ppdm_sql.model.errors import InputError

FOREIGN = [
    "mysql+pymysql://ann:s3 c/@cret@db/shop",
    "jdbc:postgresql://db/shop?user=ann&password=s3cret",
    "jdbc:sqlserver://db;user=ann;password=s3cret",
    "https://s3cret@host/sales.csv",
    "https://host/sales.csv?sig=s3cret",
    "host=db dbname=shop password='s3 cret'",
    "Driver=x;Server=db;PWD=s3cret",
]


@pytest.mark.parametrize(
    ("address", "recorded"),
    [
        ("postgresql://localhost/shop", "postgresql://localhost/shop"),
        ("postgres://ann:s3cret@db:5433/shop", "postgres://ann@db:5433/shop"),
        ("postgresql://ann:s3:cr#et%40@[::1]/shop", "postgresql://ann@[::1]/shop"),
        ("postgresql:///shop?password=s3cret&host=/run", "postgresql:///shop?host=/run"),
        ("postgresql://db/shop?pass%77ord=s3cret", "postgresql://db/shop"),
        ("postgresql://db/?sslkey=a.key&sslpassword=s3cret", "postgresql://db/?sslkey=a.key"),
        ("sc://db:443/;token=s3cret;x-key=s3cret;user_id=ann", "sc://db:443/;user_id=ann"),
        ("PostgreSQL+psycopg://ann:s3cret@db/shop", "postgresql://ann@db/shop"),
        ("postgresql://a:1,b:2/shop?options=-c%20my.token%3Ds3cret", "postgresql://a:1,b:2/shop"),
        ("spark:local[2]", "spark:local[2]"),
    ],
)
def test_an_address_is_recorded_without_its_secrets(address, recorded):
    assert remote.is_remote(address)
    assert remote.redact(address) == recorded


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://ann:s3@cret@db/shop",
        "postgresql://ann:s3/cret@db/shop",
        "postgresql://db/shop?password=s3@cret",
        "postgresql://db:5432?password=s3@cret",
        "postgresql://db/shop?password=s3&cret",
        "postgresql://ann:s3cret/shop",
        "postgresql://db/shop;password=s3cret",
        "sc://ann:s3cret@db",
        "sc://ann:s3cret",
        "spark://ann:s3cret@db:7077",
        "ann:s3cret@db/shop",
        *FOREIGN,
    ],
)
def test_an_address_that_is_not_understood_is_refused_unseen(address):
    assert remote.is_remote(address)
    with pytest.raises(InputError, match="address") as refusal:
        remote.redact(address)
    assert not re.search("s3|cret", str(refusal.value))


@pytest.mark.parametrize(
    "words",
    [
        "rules {} --min-count 1",
        "show {}",
        "load fixtures/orders.csv {}",
        "load fixtures/shop.csv --db {}",
    ],
)
def test_a_command_does_not_repeat_a_password(ppdm, words):
    told = ppdm(*words.format("mysql://ann:s3cret@127.0.0.1/shop").split(), code=2)
    assert "s3cret" not in told.out + told.err


@pytest.mark.parametrize("address", [*FOREIGN, "postgresql:/ann:s3cret@db/shop"])
def test_a_message_loses_the_secret_of_any_address_in_it(address):
    told = without_secrets(f"Cannot write {address} today.")
    assert told.startswith(f"Cannot write {address[:4]}") and not re.search("s3|cret", told)


@pytest.mark.parametrize(
    "told", ["Write postgresql://user@host:port/database.", "user=ann => secret=yes", "C:/a@b.csv"]
)
def test_other_messages_stay_whole(told):
    assert without_secrets(told) == told


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("s3a://key:s3cret@bucket/sales", True),
        ("SELECT * FROM dblink('host=db password=s3cret', 'TABLE sales')", True),
        ("abfss://container@account/sales", False),
        ("SELECT * FROM sales WHERE site = 'https://shop' AND password = ''", False),
    ],
)
def test_a_password_is_found_in_a_path_or_a_query(text, holds):
    assert has_password(text) == holds


@pytest.mark.parametrize(
    "source", ["sales.csv", "postgres.csv", "spark", "C:/a@b.csv", ["spark:local"], None]
)
def test_other_sources_are_local(source):
    assert not remote.is_remote(source)


def test_a_mistyped_spark_address_gets_the_right_forms(connect):
    with pytest.raises(InputError, match="spark:local"):
        connect("spark:locale")


@pytest.mark.parametrize(
    ("address", "extra", "package"),
    [("postgresql:///shop", "postgres", "psycopg"), ("spark:local", "spark", "pyspark.sql")],
)
def test_a_missing_extra_gets_its_install_command(connect, monkeypatch, address, extra, package):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"ppdm_sql.engine.{extra}", raising=False)
    with pytest.raises(InputError, match=rf"pip install 'ppdm-sql\[{extra}\]'"):
        connect(address)
