from pathlib import Path

import pytest
from tables.oracle import ADULT, write

PATIENTS = "fixtures/people/patients.csv"


def separable(name, numbers, stop=""):
    rows = [
        {"x": n, "side": "ab"[n % 2], "c": ("low" if n < 50 else "high") + stop} for n in numbers
    ]
    return write(Path(name), rows)


@pytest.mark.slow
def test_a_separable_table_is_learnt(ppdm):
    source = separable("in.csv", [*range(20), *range(80, 100)])
    found = ppdm("explore", source, "--layout", "table", "--target", "c", "--json").json
    assert found["release"] is None
    assert found["original"]["confusion"] == [[20, 0], [0, 20]]
    assert found["original"]["information_gain"] == {"x": 1, "side": 0}
    found = found["original"]
    assert (found["kappa"], found["precision"], found["recall"]) == (
        1,
        *[{"high": 1, "low": 1}] * 2,
    )
    assert (
        next(iter(found["weights"]["low"].items()))[0] == "x" and found["weights"]["low"]["x"] < 0
    )
    # The two sides lie further apart than the two ends of x.
    centres = sorted(one["centre"]["side"] for one in found["centroids"])
    assert centres == ["a", "b"] and [one["rows"] for one in found["centroids"]] == [20, 20]
    assert sorted(one["centre"]["x"] for one in found["centroids"]) == [49, 50]


@pytest.mark.slow
def test_a_test_file_is_put_in_the_datas_bins(ppdm):
    source = separable("in.csv", [*range(20), *range(80, 100)])
    options = "--layout", "table", "--ignore", "side", "--target", "c", "--bins", 2, "--json"
    found = ppdm("explore", source, *options, "--test", separable("t.csv", [-5, 30, 200], ".")).json
    assert found["original"]["confusion"] == [[1, 0], [0, 2]]
    assert found["original"]["cluster_error"] == 0


@pytest.mark.slow
def test_a_release_stands_beside_its_original(ppdm):
    options = "--quasi", "age,job,zip", "--k", 5, "--sensitive", "diagnosis", "--keep", "smoker"
    ppdm("release", PATIENTS, "--layout", "table", *options, "--name", "study")
    found = ppdm("explore", "study", "--target", "diagnosis", "--json").json
    before, after = (found[side]["information_gain"] for side in ("original", "release"))
    assert before.keys() == after.keys() == {"age", "job", "zip", "smoker"}
    assert before["smoker"] == after["smoker"] > 0
    shown = ppdm("explore", "study", "--target", "diagnosis").out
    assert "original  release" in shown and f"{found['release']['kappa']:.3f}" in shown
    for title in "precision  recall", "SVM weights for asthma (release)", "centroids (release)":
        assert title in shown
    assert "lacks 'sex'" in ppdm("explore", "study", "--target", "sex", code=2).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "record"], "occur at least twice"),
        (["--target", "income"], "--bins income=5"),
        (["--target", "diagnose"], "Did you mean 'diagnosis'?"),
        (["--target", "sex", "--test", "fixtures/people/shoppers.csv"], "does not fit"),
    ],
)
def test_bad_input(ppdm, options, message):
    assert message in ppdm("explore", PATIENTS, "--layout", "table", *options, code=2).err


@pytest.mark.slow
def test_adult_on_its_test_file(workspace, shared):
    adult = workspace.load(shared / "data/adult.data", **ADULT)
    found = adult.explore("class", shared / "data/adult.test")["original"]
    assert found["tested"] == 16281 and found["accuracy"] > 0.849
    assert list(found["information_gain"])[:2] == ["relationship", "marital-status"]
