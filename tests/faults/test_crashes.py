"""Real processes that are killed, interrupted, short of disk, or in each other's way."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ppdm_sql import InputError, Workspace, restore
from ppdm_sql.store import database

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits"),
]

DELIVERY = "ppdm_sql.release.delivery"
ROWS = "a\n" + "a,b\n" * 6 + "a,c\n" * 6
RELEASE = ["release", "in.csv", "--hide", "a, b", "--min-count", "3", "--independent"]
RELEASE += ["--depth", "thresholds", "--name", "new", "--out", "new.csv", "--key", "new.key"]


@pytest.fixture
def start(folder):
    """Starts a command beside a workspace that holds the release `old`."""
    Path("in.csv").write_text(ROWS)
    with Workspace() as workspace:
        workspace.load("in.csv").release(
            hide="a, c", min_count=3, depth="thresholds", name="old", out="old.csv"
        )
    started = []

    def run(fault, *words):
        command = [sys.executable, Path(__file__).with_name("fault_driver.py"), fault, *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, text=True, **pipes))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


def assert_whole(folder):
    """Gives the new release's traces. Nothing has a name without all that comes before it."""
    with Workspace(read_only=True) as workspace:
        recorded = "new" in [row[0] for row in workspace.overview().rows()]
    traces = [recorded, Path("new.key").exists(), Path("new.csv").exists()]
    assert traces == sorted(traces, reverse=True)
    if traces[-1]:
        restore("new.csv", "new.key", "back.csv", force=True)
        assert Path("back.csv").read_text() == ROWS
    with Workspace() as workspace:
        workspace.export("old", "again.csv", force=True)
    assert Path("again.csv").read_text() == Path("old.csv").read_text()
    assert not list(folder.glob(".ppdm-*"))
    return sum(traces)


@pytest.mark.parametrize(
    ("step", "traces"),
    [
        (f"{DELIVERY}:verify_release:1", 0),
        ("ppdm_sql.store.releases:note_export:1", 0),
        (f"{DELIVERY}:publish:1", 1),
        ("ppdm_sql.formats.files.writing:publish:1", 2),
        ("ppdm_sql.cli.managing:say_summary:1", 3),
    ],
)
def test_killed_at_a_step_and_run_again(start, folder, ppdm, step, traces):
    assert start(f"kill:{step}", *RELEASE).wait() == -signal.SIGKILL
    left = [*folder.glob(".ppdm-*"), *folder.glob("ppdm.duckdb*")]
    assert len(left) > 1 and not any(path.stat().st_mode & 0o077 for path in left)
    assert assert_whole(folder) == traces
    ppdm(*RELEASE)
    assert assert_whole(folder) == 3
    assert len(ppdm("sql", "FROM releases", "--format", "json").json) == 2


def test_killed_while_creating_the_workspace(start, folder):
    start("kill:ppdm_sql.store.database:append:2", "load", "in.csv", "--db", "b.duckdb").wait()
    assert not Path("b.duckdb").exists()
    Workspace("b.duckdb").close()
    assert not list(folder.glob(".ppdm-*"))


@pytest.mark.parametrize("room", [10, 2000])
def test_out_of_disk(start, folder, room):
    process = start(f"disk:{room}", *RELEASE)
    _, error = process.communicate()
    assert process.returncode == 2 and "Error: " in error and "Traceback" not in error
    assert assert_whole(folder) == 0


@pytest.mark.parametrize("kind", ["query", "native"])
def test_ctrl_c(start, folder, kind):
    process = start(f"stall:{DELIVERY}:verify_release:{kind}", *RELEASE)
    assert process.stdout.readline() == "stalled\n"
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[1].endswith("Interrupted.\n")
    assert process.returncode == 130 and not list(folder.glob(".ppdm-*"))
    assert assert_whole(folder) == 0


def test_a_second_command_names_the_first_and_spares_its_work(start, folder, ppdm, monkeypatch):
    process = start(f"stall:{DELIVERY}:verify_release:native", *RELEASE)
    process.stdout.readline()
    for read_only in False, True:
        with pytest.raises(InputError, match=f"in use by .*PID {process.pid}"):
            Workspace(read_only=read_only, wait=0.1)
    busy = set(folder.glob(".ppdm-*"))
    Workspace("other.duckdb").close()
    assert busy and set(folder.glob(".ppdm-*")) == busy
    other = ppdm(*RELEASE, "--db", "other.duckdb", "--force", code=2)
    assert "Another command is writing" in other.err
    monkeypatch.setattr(database, "PATIENCE", 0)
    monkeypatch.setattr(database, "progress", lambda _: process.kill())
    ppdm(*RELEASE, "--wait", 30)


def test_readers_do_not_block_each_other(start):
    with Workspace(read_only=True):
        assert "old" in start("none", "list").communicate()[0]


def test_help_imports_no_database():
    code = "import sys, ppdm_sql.cli as c; c.build_app(); sys.exit('duckdb' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
