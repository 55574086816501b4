from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tables.building import PEOPLE, loaded, sent
from tables.oracle import read

import ppdm_sql

PATIENTS = PEOPLE / "patients.csv"


@pytest.mark.slow
def test_noise_changes_its_share_within_the_range_and_restore_undoes_it(workspace, folder):
    options = {
        "noise": ["job=20%", "age,income=gaussian:0.5"],
        "keep": "record,zip",
        "independent": True,
    }
    data = loaded(workspace, PATIENTS)
    data.release(**options, out="out.csv", key="k")
    before, shuffled = read(PATIENTS), read(Path("out.csv"))
    after = sorted(shuffled, key=lambda row: row["record"])
    pairs = list(zip(before, after, strict=True))
    assert after != shuffled and sum(old["job"] != new["job"] for old, new in pairs) == 12
    assert {row["job"] for row in after} <= {row["job"] for row in before}
    assert all((old["income"] == "") == (new["income"] == "") for old, new in pairs)
    ages = [int(row["age"]) for row in before]
    assert all(
        min(ages) <= int(new["age"]) <= max(ages) and old["zip"] == new["zip"] for old, new in pairs
    )
    ppdm_sql.restore("out.csv", key="k", out="back.csv")
    assert read(Path("back.csv")) == before
    with ppdm_sql.Workspace(":memory:") as other:
        assert (
            sent(data.release(**options))
            == shuffled
            != sent(loaded(other, PATIENTS).release(**options))
        )


def test_gaussian_noise_follows_the_covariance_even_when_singular(workspace):
    a, other = np.random.default_rng(0).normal(size=(2, 2000))
    data = pd.DataFrame({"a": a, "b": 50 * (other - a), "c": 2 * a}).round(2)
    made = workspace.load(data.reset_index(), layout="table").release(
        noise="a,b,c=gaussian:0.25", keep="index"
    )
    added = made.to_frame().set_index("index").sort_index() - data
    assert added.std().to_numpy() == pytest.approx(data.std().to_numpy() / 2, rel=0.1)
    assert added.corr().to_numpy() == pytest.approx(data.corr().to_numpy(), abs=0.08)


def test_a_column_of_mostly_zeros_keeps_its_sign_and_its_mean(workspace):
    gains = [0] * 270 + list(range(1000, 31000, 1000))
    noisy = (
        workspace.load(pd.DataFrame({"gain": gains}), layout="table")
        .release(noise="gain=gaussian:0.1")
        .to_frame()
    )
    assert noisy["gain"].min() == 0 and noisy["gain"].mean() == pytest.approx(np.mean(gains), abs=1)


def test_a_basket_gets_one_draw(workspace):
    orders = list(range(30)) * 2
    lines = pd.DataFrame({"order": orders, "item": ["tea"] * 30 + ["jam"] * 30, "age": orders})
    made = workspace.load(lines, basket="order", item="item").release(noise="age=gaussian:1")
    noisy = made.to_frame()
    assert noisy.groupby("order")["age"].nunique().max() == 1
    assert sorted(noisy["age"]) != sorted(orders)


def test_noise_carries_all_but_ids_unless_some_columns_are_kept(workspace):
    data = loaded(workspace, PATIENTS)
    assert data.release(noise="job=20%", dry_run=True).left_behind == ["record"]
    assert data.release(noise="job=20%", keep="age", dry_run=True).columns == ["age", "job"]


@pytest.mark.slow
def test_hiding_in_a_table_names_a_unique_column(workspace, caplog):
    secret = {"hide": "sex=F => smoker=no", "min_count": 5, "min_confidence": "30%"}
    loaded(workspace, PATIENTS).release(**secret, depth="thresholds", dry_run=True)
    assert "'record' is unique" in caplog.text
