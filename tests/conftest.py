import json
import random
import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

import ppdm_sql
from ppdm_sql.cli import build_app
from ppdm_sql.store import database, instance

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A workspace's secret draws the margins and the dummies, so in tests it is seeded too.
SECRETS = random.Random()
database.secrets = SimpleNamespace(token_bytes=SECRETS.randbytes, randbelow=secrets.randbelow)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    SECRETS.seed(1)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call():
    SECRETS.seed(2)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes all tests on servers, so that only one Spark is started."""
    for item in items:
        if item.get_closest_marker("servers"):
            item.add_marker(pytest.mark.xdist_group("servers"))


@pytest.fixture(autouse=True)
def one_thread_on_small_data(request, monkeypatch):
    """The workers keep all cores busy, and more threads would only wait for each other."""
    if "shared" not in request.fixturenames:
        given = instance.settings
        monkeypatch.setattr(instance, "settings", lambda limits: {"threads": 1} | given(limits))


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder with a copy of `fixtures/`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PPDM_DB", raising=False)
    monkeypatch.delenv("PPDM_PASSPHRASE", raising=False)
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    return tmp_path


@pytest.fixture
def ppdm(folder):
    """Runs a command in `folder` and requires its exit code: `ppdm("list", code=0)`."""

    def run(*words, code=0, input=None):
        words = list(map(str, words))
        result = CliRunner().invoke(build_app(), words, input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return Outcome(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture
def workspace():
    with ppdm_sql.Workspace(":memory:") as opened:
        yield opened


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and benchmark cases, which is no part of the project."""
    if not (path := ROOT.parent / "shared").is_dir():
        pytest.skip("the public data in ../shared is absent")
    return path
