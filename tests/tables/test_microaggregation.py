from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from tables.building import frame, loaded, sent
from tables.oracle import classes, distance

from ppdm_sql.tables import microaggregation


def test_groups_share_their_means_and_numbers_stay_numbers(workspace):
    table = pd.DataFrame({"a": [1, 2, 4, 50, 51, 52], "b": [1.5, 1.5, 3.0, 9.0, 9.0, 9.0]})
    made = workspace.load(table, layout="table").release(
        quasi="a,b", k=3, anonymize="microaggregate"
    )
    assert sorted(made.to_frame().to_numpy().tolist()) == [[2.33, 2.0]] * 3 + [[51.0, 9.0]] * 3
    within = (table - table.groupby([0, 0, 0, 1, 1, 1]).transform("mean")).var() / table.var()
    assert made.anonymity["loss"] == pytest.approx(within.mean(), abs=1e-3)


@pytest.mark.parametrize("more", [{"l_diversity": 3}, {"t_closeness": "0.2"}])
def test_with_l_or_t_words_dates_and_gaps(workspace, monkeypatch, more):
    monkeypatch.setattr(microaggregation, "_LARGEST_BLOCK", 30)
    draws = Random(1)
    pays = [draws.randint(10, 99) for _ in range(120)]
    table = {
        "pay": [f"{pay},5" if n % 17 else "" for n, pay in enumerate(pays)],
        "born": [f"{draws.randint(13, 28)}.03.19{draws.randint(50, 90)}" for _ in pays],
        "sex": [draws.choice("FM") for _ in pays],
        "s": ["wxyz"[(pay + draws.randint(0, 30)) // 33] for pay in pays],
    }
    quasi = ["pay", "born", "sex"]
    made = loaded(workspace, table).release(
        quasi=quasi, k=3, sensitive="s", anonymize="microaggregate", **more
    )
    found = classes(rows := sent(made), quasi)
    for members in found:
        values = [row["s"] for row in members]
        assert len(members) >= 3 and len(set(values)) >= more.get("l_diversity", 1)
        assert distance(values, table["s"]) <= Fraction(more.get("t_closeness", 1))
    assert len(found) >= 8
    known = [float(row["pay"].replace(",", ".")) for row in rows if row["pay"]]
    assert np.mean(known) == pytest.approx(np.mean(pays), abs=3)
    assert all(1950 <= int(row["born"].split(".")[2]) <= 1990 for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize(("k", "most"), [(3, 0.051), (5, 0.080), (10, 0.122)])
def test_loss_on_the_census(workspace, shared, k, most):
    before = pd.read_csv(shared / "data/casc_census.csv").rename_axis("n").reset_index()
    data, quasi = workspace.load(before, layout="table"), list(before)[1:]
    made = data.release(quasi=quasi, k=k, anonymize="microaggregate", keep="n")
    after = made.to_frame().sort_values("n").reset_index(drop=True)
    loss = (((before - after) / before.std(ddof=0))[quasi] ** 2).to_numpy().mean()
    assert loss <= most and made.anonymity["loss"] == pytest.approx(loss, abs=1e-4)
    assert after.groupby(quasi).size().min() >= k


def test_labelled_codes_are_not_averaged(workspace, folder):
    pyreadstat = pytest.importorskip("pyreadstat")
    table = frame({"age": range(20, 27), "sex": [1, 1, 1, 2, 2, 2, 3]}).astype(float)
    labels = {"sex": {1: "female", 2: "male", 3: "other"}}
    pyreadstat.write_sav(table, "in.sav", variable_value_labels=labels)
    made = loaded(workspace, Path("in.sav")).release(
        quasi="age,sex", k=3, anonymize="microaggregate"
    )
    assert {row["sex"] for row in sent(made)} <= {"1", "2", "1|2", "*"}
