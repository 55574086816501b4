from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tables.oracle import read

PATIENTS = Path("fixtures/people/patients.csv")


def test_noise_changes_its_share_and_restore_undoes_it(ppdm):
    options = "--layout", "table", "--noise", "job=20%", "--noise", "age,income=gaussian:0.5"
    ppdm("release", PATIENTS, *options, "--out", "out.csv", "--key", "k")
    before, after = read(PATIENTS), read(Path("out.csv"))
    pairs = list(zip(before, after, strict=True))
    assert sum(old["job"] != new["job"] for old, new in pairs) == 12
    assert {row["job"] for row in after} <= {row["job"] for row in before}
    assert all((old["income"] == "") == (new["income"] == "") for old, new in pairs)
    assert all(new["age"].lstrip("-").isdigit() and old["zip"] == new["zip"] for old, new in pairs)
    ppdm("restore", "out.csv", "--key", "k", "--out", "back.csv")
    assert read(Path("back.csv")) == before
    ppdm("release", PATIENTS, *options, "--out", "again.csv")
    ppdm("release", PATIENTS, *options, "--out", "other.csv", "--db", "other.duckdb")
    assert read(Path("again.csv")) == after != read(Path("other.csv"))


def test_gaussian_noise_follows_the_covariance_even_when_singular(workspace):
    a, other = np.random.default_rng(0).normal(size=(2, 3000))
    data = pd.DataFrame({"a": a, "b": 50 * (other - a), "c": 2 * a}).round(3)
    made = workspace.load(data, layout="table").release(noise="a,b,c=gaussian:0.25")
    added = made.to_frame() - data
    # Each tolerance is over seven standard errors, since the secret is new at every run.
    assert added.std().to_numpy() == pytest.approx(data.std().to_numpy() / 2, rel=0.1)
    assert added.corr().to_numpy() == pytest.approx(data.corr().to_numpy(), abs=0.08)


def test_a_basket_gets_one_draw(workspace):
    orders = list(range(30)) * 2
    lines = pd.DataFrame({"order": orders, "item": ["tea"] * 30 + ["jam"] * 30, "age": orders})
    made = workspace.load(lines, basket="order", item="item").release(noise="age=gaussian:1")
    noisy = made.to_frame()
    assert noisy.groupby("order")["age"].nunique().max() == 1
    assert (noisy["age"] != noisy["order"]).any()


def test_noise_carries_every_column_unless_some_are_kept(ppdm):
    options = "release", PATIENTS, "--layout", "table", "--noise", "job=20%"
    assert "'record' is unique to each row" in ppdm(*options, "--out", "all.csv").err
    assert read(Path("all.csv"))[0].keys() == read(PATIENTS)[0].keys()
    assert "unique" not in ppdm(*options, "--keep", "age", "--out", "two.csv").err
    assert list(read(Path("two.csv"))[0]) == ["age", "job"]


def test_hiding_in_a_table_says_what_leaves(ppdm):
    secret = "--hide", "sex=F => smoker=no", "--min-count", 5, "--min-confidence", "30%"
    said = ppdm("release", PATIENTS, "--layout", "table", *secret, "--keep", "age").err
    assert "'record' is unique" in said and "whatever --keep says" in said
