"""Addresses of servers: what is recorded of them, and what is said when they cannot be used."""

import sys

import pytest

from ppdm_sql.formats import remote
from ppdm_sql.model.errors import InputError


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
        "sc://ann:s3cret@db",
    ],
)
def test_an_address_whose_password_has_no_clear_end_is_refused_unseen(address):
    with pytest.raises(InputError) as refusal:
        remote.redact(address)
    assert "s3" not in str(refusal.value) and "cret" not in str(refusal.value)


@pytest.mark.parametrize("source", ["sales.csv", "postgres.csv", "spark", ["spark:local"], None])
def test_other_sources_are_local(source):
    assert not remote.is_remote(source)


def test_a_mistyped_spark_address_gets_the_right_forms(connect):
    with pytest.raises(InputError, match="Write spark:local"):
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
