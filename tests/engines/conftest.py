"""One PostgreSQL and one Spark for the whole run, each started when a test first needs it."""

import os
import re
from dataclasses import replace

import duckdb
import pytest
from engines import servers
from engines.sites import DuckdbSite, PostgresSite, SparkSite

from ppdm_sql.engine import LocalEngine
from ppdm_sql.engine.remote import RemoteEngine
from ppdm_sql.engine.steps import read_step
from ppdm_sql.formats import remote


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("servers"):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def only_portable_blocks_reach_a_server(monkeypatch):
    """Other blocks get a comment, which stays with them however they are nested."""

    def labelled(step):
        block = read_step(step)
        is_fit = block.is_portable or step.startswith("engine/postgres:")
        return block if is_fit else replace(block, text=f"/* unmarked {step} */ {block.text}")

    def checked(engine, query):
        unmarked = set(re.findall(r"/\* unmarked (\S+) \*/", query.text))
        assert not unmarked, f"not marked (portable), but run on {engine.title}: {unmarked}"
        return translate(engine, query)

    translate = RemoteEngine.translate
    monkeypatch.setattr("ppdm_sql.engine.base.read_step", labelled)
    monkeypatch.setattr(RemoteEngine, "translate", checked)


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
