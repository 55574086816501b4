"""Requests that look right, and must not quietly do something else."""

import stat
from pathlib import Path

import pytest

THRESHOLDS = "--min-support", "5%", "--min-confidence", "50%"
SHALLOW = "--depth", "thresholds"
SECRET = "--hide", "nappies => beer", *THRESHOLDS, *SHALLOW
SHOP, LONG = "fixtures/shop.csv", ("--basket", "order_id", "--item", "product")
POLICY = """basket = "order_id"
item = "product"
where = "till = 'A'"
min-support = "5%"
min-confidence = 0.5
depth = "thresholds"
hide = ["nappies => beer"]
"""


@pytest.mark.slow
def test_a_policys_filter_is_never_passed_over(ppdm):
    Path("p.toml").write_text(POLICY)
    ppdm("load", "fixtures/orders.csv", *LONG, "--name", "everything")
    assert "--where" in ppdm("release", "everything", "--policy", "p.toml", code=2).err
    ppdm("load", "fixtures/orders.csv", "--policy", "p.toml", "--name", "one-till")
    made = ppdm("release", "one-till", "--policy", "p.toml", "--out", "o.csv", "--json").json
    assert made["baskets"] == 134
    assert ppdm("verify", "o.csv", "--policy", "p.toml", "--json").json["baskets"] == 134


@pytest.mark.slow
@pytest.mark.parametrize(
    "condition",
    ["list_contains(consequent, '{}')", "'{}' IN consequent", "list_has_any(consequent, ['{}'])"],
)
def test_labels_in_hide_where_fold_and_typos_are_refused(ppdm, condition):
    def release(label, code=0):
        words = "--hide-where", condition.format(label), *THRESHOLDS, "--dry-run", "--json"
        return ppdm("release", SHOP, *words, *SHALLOW, code=code)

    assert "nappies => beer" in [p["pattern"] for p in release("Beer").json["patterns"]]
    assert "Did you mean 'beer'" in release("bear", code=2).err


@pytest.mark.slow
def test_hide_where_sees_a_rules_text_and_says_when_it_picks_nothing(ppdm):
    picked = ppdm(
        "release", SHOP, "--hide-where", "rule = 'nappies => beer'", *THRESHOLDS, "--json"
    )
    assert len(picked.json["patterns"]) == 1
    assert "No pattern" in ppdm("release", SHOP, "--hide-where", "lift > 99", *THRESHOLDS).out


@pytest.mark.slow
def test_verify_never_passes_what_it_did_not_check(ppdm):
    ppdm("release", SHOP, *SECRET, "--name", "partner", "--out", "partner.csv")
    assert "--where" in ppdm("verify", "partner", *SECRET, "--where", "len(items) > 4", code=2).err
    wrong_column = "fixtures/orders.csv", "--basket", "order_id", "--item", "till"
    assert "misread" in ppdm("verify", *wrong_column, *SECRET, code=2).err
    assert ppdm("rules", "partner.csv", *THRESHOLDS, "--format", "json").json


@pytest.mark.slow
def test_a_release_is_read_as_its_original_was(ppdm):
    made = ppdm("release", "fixtures/orders.csv", *LONG, *SECRET, "--out", "o.csv", "--json").json
    checked = ppdm("verify", "o.csv", "--against", "orders", *SECRET, "--json").json
    assert checked["lost_rules"] == made["lost_rules"]


@pytest.mark.slow
def test_no_listing_replaces_a_source_but_a_lost_one_can_be_restored(ppdm):
    original = Path(SHOP).read_text()
    ppdm("release", SHOP, *SECRET, "--name", "spring")
    for words in ("rules", "shop", *THRESHOLDS), ("sql", "SELECT 1"), ("list",):
        ppdm(*words, "--out", SHOP, "--force", code=2)
    assert Path(SHOP).read_text() == original
    Path(SHOP).unlink()
    ppdm("restore", "spring", "--out", SHOP)
    assert Path(SHOP).read_text() == original
    ppdm("sql", "FROM vault.edits", "--out", "edits.csv")
    assert stat.S_IMODE(Path("edits.csv").stat().st_mode) == 0o600


@pytest.mark.slow
def test_a_policy_can_insist_on_a_passphrase(ppdm, monkeypatch):
    Path("p.toml").write_text("passphrase = true")
    words = "release", SHOP, *SECRET, "--policy", "p.toml", "--key", "k"
    assert "PPDM_PASSPHRASE" in ppdm(*words, code=2).err
    monkeypatch.setenv("PPDM_PASSPHRASE", "open sesame")
    ppdm(*words)
    assert b"scrypt" in Path("k").read_bytes()[:40]


@pytest.mark.slow
def test_mined_rules_can_be_hidden_as_a_frame(workspace, folder):
    data, thresholds = workspace.load(SHOP), {"min_support": 0.05, "min_confidence": 0.5}
    rules = data.rules(**thresholds).head(2)
    hidden = data.release(hide=rules, **thresholds, depth="thresholds").patterns
    assert [pattern["antecedent"] for pattern in hidden] == list(rules.antecedent)


@pytest.mark.slow
def test_anonymity_alone_implies_a_table(ppdm):
    words = "--quasi", "zip,sex,age", "--k", "3"
    ppdm("release", "fixtures/people/patients.csv", *words, "--out", "o.csv")
    assert ppdm("verify", "o.csv", *words, "--json").json["anonymity"]["smallest_class"] >= 3


@pytest.mark.slow
@pytest.mark.parametrize("width", [1, 30])
def test_a_size_limit_names_the_option_that_lifts_it(ppdm, width):
    Path("big.dat").write_text(" ".join(f"{n:0{width}}" for n in range(60_000)) + "\n")
    assert "--size-factor" in ppdm("load", "big.dat", code=2).err
    assert ppdm("load", "big.dat", "--size-factor", "3", "--json").json["items"] == 60_000
