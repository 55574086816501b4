"""What holds when the files of a series are merged."""

import random
from pathlib import Path
from types import SimpleNamespace

import oracle
import pytest
from series.sending import FLAGS, HIDE, LIMITS, POLICY, baskets, exposed, load, part

from ppdm_sql import PolicyError


@pytest.mark.slow
@pytest.mark.parametrize("with_ids", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_overlapping_extracts_stay_hidden_when_merged(send, with_ids):
    data = baskets()
    files = [send(part(data, n, n + 160), with_ids)[1] for n in (0, 40, 80)]
    assert [exposed(file) for file in files] == [0, 0, 0]
    assert exposed(*files[:2]) == exposed(*files) == 0
    assert exposed(*files[1:]) == 0
    assert all(files[1][id] <= files[0][id] for id in range(40, 160))


@pytest.mark.slow
def test_independent_releases_undo_each_other(send, ppdm):
    data = baskets()
    _, first = send(data)
    release, second = send(data, independent=True, method="maxfia")
    assert exposed(first, second) and not release.notes
    hide = [word for pattern in HIDE for word in ("--hide", pattern)]
    found = ppdm("verify", "out0.csv", "out1.csv", *hide, *FLAGS, "--json", code=1).json
    assert (found["exposed"], found["baskets"]) == (exposed(first, second), len(data))


@pytest.mark.slow
@pytest.mark.parametrize("method", ["exact", "fhsar", "minfia", "maxmin"])
def test_other_methods_plan_in_a_series(send, method):
    data = baskets(90)
    _, first = send(part(data, 0, 60))
    _, second = send(part(data, 20, 90), method=method)
    assert exposed(second) == exposed(first, second) == 0


@pytest.mark.slow
def test_reordered_baskets_without_ids_keep_their_edits(send):
    data = baskets()
    _, first = send(data)
    _, second = send(dict(random.Random(2).sample(sorted(data.items()), len(data))))
    assert sorted(map(sorted, first.values())) == sorted(map(sorted, second.values()))


@pytest.mark.slow
def test_a_basket_that_grows_does_not_complete_a_pattern_across_files(send):
    _, first = send({n: ["c", "z"] for n in range(20)} | {20: [*"abdz"]}, with_ids=True)
    _, second = send({n: ["d", "z"] for n in range(20)} | {21: [*"abcz"]}, with_ids=True)
    assert exposed(first, second) == 0


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"margin": 0.2}, {"hide": [], "hide_item": "a"}])
def test_the_same_request_gives_the_same_release(send, options):
    data = baskets(120)
    send(part(data, 0, 80), **options)
    _, first = send(part(data, 30, 120), **options)
    assert send(part(data, 30, 120), **options)[1] == first


@pytest.mark.slow
def test_earlier_patterns_stay_hidden_at_their_own_thresholds(send):
    data = baskets()
    _, first = send(part(data, 0, 120))
    release, second = send(part(data, 60, 240), hide="e, f", min_support="1/2")
    assert exposed(second) == exposed(first, second) == 0
    assert {entry["pattern"] for entry in release.patterns if entry["inherited"]} == set(HIDE)
    assert "merged with shop-release-1" in str(release)


@pytest.mark.slow
def test_a_pattern_that_was_already_sent_is_named(send):
    send(baskets())
    release, second = send(baskets(), hide="e, f")
    assert exposed(second, patterns=[*HIDE, "e, f"]) == 0
    assert "cannot be taken back: e, f can be mined from shop-release-1" in str(release)


@pytest.mark.slow
def test_what_joins_a_series(send):
    send(baskets(40))
    assert send(baskets(40), name="copy")[0].sent_before == ["shop-release-1"]
    assert not send(baskets(40, 2), name="north", series="partner")[0].notes
    assert send(baskets(40, 3), name="south", series="partner")[0].sent_before == [
        "north-release-1"
    ]
    assert not send(baskets(40), independent=True, series="auditor")[0].notes
    assert send(baskets(40), independent=True, series="auditor")[0].sent_before == [
        "shop-release-2"
    ]


def test_never_edit_cannot_undo_a_sent_edit(send):
    send(baskets(60), never_edit="c")
    with pytest.raises(PolicyError, match="--never-edit d would undo"):
        send(baskets(60), never_edit="d")


@pytest.mark.slow
def test_export_checks_against_what_was_sent_since(workspace, folder):
    dataset = load(workspace, folder, baskets())
    one, same = dataset.release(**POLICY), dataset.release(**POLICY)
    other = dataset.release(**POLICY, method="maxfia")
    one.to_frame()
    with pytest.raises(PolicyError, match="can be mined from the merged files"):
        other.export("other.csv")
    with pytest.raises(PolicyError, match="Release shop again"):
        other.to_frame()
    assert not (folder / "other.csv").exists()
    same.export("same.csv")
    one.export("one.csv")


@pytest.mark.slow
def test_a_release_without_anonymity_says_that_it_can_undo_an_earlier_one(workspace, folder):
    people = workspace.load("fixtures/people/patients.csv", layout="table")
    people.release(quasi=["sex", "age"], k=3, out="one.csv")
    plain = people.release(hide="sex=M, smoker=yes", min_count=5, depth="thresholds")
    assert "merged files can tell more" in str(plain)


def test_verify_merges_extracts_at_an_offset(workspace, folder):
    rows = list(baskets().values())
    thinned = [items[1:] if n % 9 == 0 else items for n, items in enumerate(rows)]
    found = workspace.verify(rows[:160], thinned[70:], hide="a", depth="thresholds", **LIMITS)
    expected = sum("a" in items for items in rows[:160] + thinned[160:])
    assert (found.baskets, found.patterns[0]["after"]["count"]) == (240, expected)


def test_verify_keeps_different_months_apart_and_checks_each(workspace):
    months = [list(baskets(100, seed).values()) for seed in (1, 2)]
    assert workspace.verify(*months, hide="a", depth="thresholds", **LIMITS).baskets > 190
    found = workspace.verify([["x", "y"]] * 3, months[0], hide="x, y", depth="thresholds", **LIMITS)
    assert not found.exposed and not found.passed


@pytest.mark.slow
def test_the_groceries_trial(workspace, folder, shared):
    rows = oracle.read_baskets(shared / "data/groceries.csv")
    policy = {
        "hide_file": shared / "bench/cases/groceries-20-rules.txt",
        "min_support": "0.5%",
        "min_confidence": 0.2,
        "margin": 0,
        "depth": "thresholds",
    }
    workspace.load(rows[:8000], "g").release(out="first.csv", **policy)
    later = workspace.load(rows[1835:], "g")
    later.release(out="apart.csv", independent=True, **policy)
    later.release(out="second.csv", **policy)
    assert workspace.verify("first.csv", "apart.csv", **policy).exposed > 5
    assert workspace.verify("first.csv", "second.csv", **policy).passed


@pytest.mark.slow
def test_drop_guards_what_was_sent(ppdm, monkeypatch):
    policy = ["--hide", "a => b", *FLAGS]
    Path("in.csv").write_text("a\n" + "a,b\n" * 5 + "a,c\n" * 5)
    ppdm("release", "in.csv", *policy, "--name", "unsent")
    ppdm("release", "in.csv", *policy, "--name", "keyed", "--out", "1.csv", "--key", "1.key")
    ppdm("release", "in.csv", *policy, "--name", "keyless", "--out", "2.csv")
    ppdm("drop", "unsent")
    assert "restore" not in ppdm("drop", "keyed", code=2).err
    assert "nothing else can restore it" in ppdm("drop", "keyless", code=2).err
    ppdm("drop", "keyed", "--force")
    terminal = SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("ppdm_sql.cli.managing.sys", terminal)
    ppdm("drop", "keyless", input="n\n", code=1)
    ppdm("drop", "keyless", input="y\n")
    assert not ppdm("release", "in.csv", *policy, "--json").json["notes"]


@pytest.mark.slow
def test_a_pattern_that_another_series_hid_is_pointed_out(ppdm):
    policy = ["--hide", "a => b", *FLAGS]
    for name, count in ("jan", 5), ("feb", 6):
        Path(f"{name}.csv").write_text("a\n" + "a,b\n" * count + "a,c\n" * 5)
    ppdm("release", "jan.csv", *policy, "--out", "1.csv")
    said = " ".join(ppdm("release", "feb.csv", *policy).err.split())
    assert "jan-release-1 also hid a => b" in said and "--series jan" in said
    for quiet in ["--series", "jan", *policy], ["--independent", *policy], ["--hide", "c", *FLAGS]:
        assert "also hid" not in ppdm("release", "feb.csv", *quiet).err


@pytest.mark.slow
def test_a_release_that_gives_up_its_name_is_called_by_its_new_one(workspace, folder):
    dataset = load(workspace, folder, baskets(60))
    dataset.release(name="a", out="1.csv", **POLICY)
    second = dataset.release(name="a", force=True, **POLICY | {"hide": "e, z"})
    assert second.sent_before == ["shop-release-1"] == [workspace.find("shop-release-1").name]
    assert "merged with shop-release-1" in str(second)
    assert "can be mined from shop-release-1" in str(second)
