"""An option is used or refused: on the command line, in the API and in a policy file."""

import csv
from pathlib import Path

import pytest

from ppdm_sql import InputError
from ppdm_sql.api.options import gather
from ppdm_sql.model.options import Anonymity
from ppdm_sql.model.options.commands import RELEASE

BASKETS = [["a", "b"]] * 4 + [["a", "c"]] * 4
HIDE = {"hide": "a, b", "min_count": 3, "depth": "thresholds"}


@pytest.fixture
def people(folder):
    rows = [f"p{n},p{n}@x.org,{1000 + n},{20 + n % 2},{'xy'[n // 4]}" for n in range(8)]
    Path("people.csv").write_text("\n".join(["name,email,zip,age,diet", *rows, ""]))
    return "people.csv"


@pytest.mark.slow
def test_a_list_option_adds_up_when_repeated(ppdm, people):
    lists = "--ignore name --ignore email --quasi zip --quasi age".split()  # noqa: SIM905
    ppdm("release", people, *lists, "--k", 2, "--keep", "all", "--out", "out.csv")
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert header == ["zip", "age", "diet"]
    assert len({row[0] for row in rows}) <= 4
    ppdm("verify", people, "--quasi", "zip", "--quasi", "age", "--k", 2, code=1)


@pytest.mark.parametrize(
    "words",
    [
        "itemsets b.csv --min-count 2 --min-count 3",
        "itemsets b.csv --min-count 2 --out a.csv --out=c.csv",
        "load b.csv --header --no-header",
        "load b.csv --name one --name two",
        "load b.csv --bins age=2 --bins age=3",
        "list --db a.duckdb --db b.duckdb",
        "verify b.csv --against a --against b",
    ],
)
def test_any_other_option_twice_is_an_error(ppdm, words):
    assert "twice" in ppdm(*words.split(), code=2).err


def test_the_same_value_twice_is_that_value(ppdm):
    assert ppdm("list", "--format", "json", "--format", "json").json == []


def test_a_list_adds_to_the_policy_file_s_where_dropping_would_leak(folder):
    Path("p.toml").write_text(
        'ignore = "name, email"\nquasi = ["zip"]\nkeep = ["a"]\nwhere = "consent"\nout = "a.csv"\n'
        'noise = { pay = "10%", diet = "20%" }'
    )
    typed = {"ignore": "phone", "quasi": "age,zip", "keep": "b", "noise": "diet=30%", "into": "t"}
    given = gather({"policy": "p.toml", "where": "month = 3", **typed}, RELEASE)
    assert given["ignore"] == ["name", "email", "phone"]
    assert Anonymity.parse(given).quasi == ("zip", "age")
    assert Anonymity.parse(given).noise == (("pay", "10%"), ("diet", "30%"))
    assert "".join(given["where"].split()) == "(consent)AND(month=3)"
    assert given["keep"] == "b" and "out" not in given


IDLE = {
    "--min-confidence": lambda data: data.itemsets(min_count=2, min_confidence=0.5),
    "--sort": lambda data: data.itemsets(min_count=2, sort="lift"),
    "--out": lambda data: data.rules(min_count=2, min_confidence=0.5, out="r.csv"),
    "--top": lambda data: data.release(**HIDE, top=3),
    "--force": lambda data: data.release(**HIDE, force=True),
    "--slim-key": lambda data: data.release(**HIDE, slim_key=True),
    "--margin": lambda data: data.release(outsource=True, margin=0.3),
    "--name": lambda data: data.compare(**HIDE, name="n"),
    "--ignore": lambda data: data.comparison(**HIDE, ignore="x"),
    "--method": lambda data: data.workspace.verify(data, **HIDE, method="fhsar"),
    "--treatment": lambda data: data.workspace.verify(data, **HIDE, treatment="dummy"),
    "--where": lambda data: data.workspace.verify(BASKETS, against=data, **HIDE, where="true"),
    "--separator": lambda data: data.workspace.verify(BASKETS, **HIDE, separator=";"),
    "--key": lambda data: data.release(**HIDE).restore(key="r.key"),
    "--case-sensitive": lambda data: data.itemsets(min_count=2, case_sensitive=False),
}


@pytest.mark.parametrize("option", IDLE)
def test_a_call_refuses_what_it_would_not_use(workspace, option):
    with pytest.raises(InputError, match=option):
        IDLE[option](workspace.load(BASKETS, case_sensitive=True))


@pytest.mark.parametrize("idle", ["--table t", "--passphrase", "--partial"])
def test_restoring_by_name_refuses_the_options_of_a_key(ppdm, idle):
    assert "--key" in ppdm("restore", "x.csv", "--out", "b.csv", *idle.split(), code=2).err


def test_a_policy_serves_other_calls_but_its_load_options_must_hold(workspace, folder):
    Path("p.toml").write_text("min-count = 4\nmin-confidence = 0.5\nmin-lift = 1\nmethod = 'dsr'")
    data = workspace.load(BASKETS)
    assert len(data.itemsets(policy="p.toml")) == 5
    Path("p.toml").write_text("min-count = 4\nsample = 0.5")
    with pytest.raises(InputError, match="--sample"):
        data.itemsets(policy="p.toml")


def test_the_original_never_goes_where_the_policy_sends_the_release(ppdm, workspace):
    Path("p.toml").write_text("out = 'partner.csv'")
    release = workspace.load(BASKETS).release(**HIDE)
    assert len(release.restore(policy="p.toml")) == len(BASKETS)
    assert "where the original goes" in ppdm("restore", "r", "--policy", "p.toml", code=2).err
    assert not Path("partner.csv").exists()
