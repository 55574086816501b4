"""One PostgreSQL and one Spark for the whole run, each started when a test first needs it."""

import os

import duckdb
import pytest
from engines import servers
from engines.sites import DuckdbSite, PostgresSite, SparkSite

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats import remote


def pytest_configure(config):
    config.addinivalue_line("markers", "smoke: one of the few tests on servers that make test runs")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("servers") and not item.get_closest_marker("smoke"):
            item.add_marker(pytest.mark.slow)


def require(engine):
    if lacking := servers.missing(engine):
        stop = pytest.fail if os.environ.get("PPDM_ALL_ENGINES") else pytest.skip
        stop(f"needs {lacking}; `make test-all` installs what is missing")


@pytest.fixture(scope="session")
def postgres():
    require("postgres")
    with servers.postgres() as server:
        yield PostgresSite(server)


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    require("spark")
    with servers.spark(tmp_path_factory.mktemp("spark")) as (session, address):
        yield SparkSite(session, address)


@pytest.fixture(scope="session")
def local(tmp_path_factory):
    return DuckdbSite(tmp_path_factory.mktemp("duckdb"))


@pytest.fixture(params=["postgres", "spark"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["local", "postgres", "spark"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def connect():
    """Opens engines on a fresh local one, and closes them after the test."""
    opened = [LocalEngine(duckdb.connect())]

    def connect(source):
        opened.append(remote.connect(opened[0], source))
        return opened[-1]

    yield connect
    for engine in reversed(opened):
        engine.close()
