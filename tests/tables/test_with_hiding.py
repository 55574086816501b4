"""Anonymity and hidden rules hold of the same file, and its key restores the original."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest
from tables.building import PEOPLE
from tables.oracle import classes, distance, read, write

import ppdm_sql

slow = pytest.mark.slow


@pytest.fixture
def release(workspace, folder):
    def run(source, loading, **options):
        data = workspace.load(source, **loading)
        made = data.release(**{"depth": "thresholds", **options}, out="out.csv", key="k")
        ppdm_sql.restore("out.csv", key="k", out="back.csv")
        assert read(Path("back.csv")) == read(source)
        return read(Path("out.csv")), made

    return run


def holding(rows, **cells):
    return sum(all(row[column] == value for column, value in cells.items()) for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize(
    "more",
    [
        {"never_edit": "diagnosis=asthma"},
        pytest.param({"never_edit": "smoker=yes"}, marks=slow),
        pytest.param({"never_edit": "diagnosis=asthma", "anonymize": "global"}, marks=slow),
        pytest.param({"never_edit": "diagnosis=asthma", "anonymize": "pad"}, marks=slow),
        pytest.param({"never_edit": "diagnosis=asthma", "treatment": "block"}, marks=slow),
        pytest.param({"method": "dilute"}, marks=slow),
    ],
)
def test_in_a_table(release, more):
    rows, _ = release(
        PEOPLE / "patients.csv",
        {"layout": "table"},
        **{"quasi": "smoker,sex", "k": 4, "sensitive": "diagnosis", **more},
        **{"hide": "smoker=yes => diagnosis=asthma", "min_count": 5, "min_confidence": "60%"},
    )
    both = holding(rows, smoker="yes", diagnosis="asthma")
    assert both < 5 or both < 0.6 * holding(rows, smoker="yes")
    for members in classes(rows, ["smoker", "sex"]):
        assert len(members) >= 4 and len({row["diagnosis"] for row in members} - {"", "?"}) >= 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "hide",
    [
        "smoker=yes => illness=lungs",
        *(
            pytest.param(rule, marks=slow)
            for rule in ("job=miner => illness=lungs", "job=miner => sex=M")
        ),
    ],
)
def test_k_l_and_t_hold_after_values_are_exchanged(release, hide):
    draws, people = Random(0), []
    for _ in range(300):
        job, smoker = draws.choice(["miner", "clerk", "nurse"]), draws.choice(["yes", "no"])
        lungs = draws.random() < 0.15 + 0.25 * (job == "miner") + 0.35 * (smoker == "yes")
        sex = "M" if draws.random() < (0.9 if job == "miner" else 0.4) else "F"
        illness = "lungs" if lungs else draws.choice(["back", "heart"])
        people.append(
            {
                "age": draws.randint(20, 60),
                "sex": sex,
                "job": job,
                "smoker": smoker,
                "illness": illness,
            }
        )
    quasi = ["age", "sex", "job"]
    rows, made = release(
        write(Path("in.csv"), people),
        {"layout": "table"},
        **{"quasi": quasi, "k": 5, "sensitive": "illness", "l_diversity": 2, "t_closeness": "0.4"},
        **{"keep": "smoker", "hide": hide, "depth": None},
    )
    (pattern,) = made.patterns
    assert pattern["before"]["evidence"] > 2 and pattern["after"]["evidence"] < 1
    everyone = [row["illness"] for row in rows]
    for members in classes(rows, quasi):
        values = [row["illness"] for row in members]
        assert (
            len(values) >= 5
            and len(set(values) - {""}) >= 2
            and distance(values, everyone) <= 0.4001
        )
    assert made.anonymity["loss"] < 0.5
    assert all(cell for row in rows for cell in row.values())
    assert Counter(everyone) == Counter(person["illness"] for person in people)


@slow
def test_over_flags(release):
    rows, _ = release(
        PEOPLE / "shoppers.csv",
        {"layout": "flags"},
        **{"quasi": "sex,age,income", "k": 5, "hide": "beer, crisps => pizza"},
        **{"min_support": "10%", "min_confidence": "60%"},
    )
    both = holding(rows, beer="T", crisps="T", pizza="T")
    assert both < 8 or both < 0.6 * holding(rows, beer="T", crisps="T")
    assert min(map(len, classes(rows, ["sex", "age", "income"]))) >= 5
    assert "card" not in rows[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "more",
    [{}, *(pytest.param(m, marks=slow) for m in ({"treatment": "dummy"}, {"anonymize": "pad"}))],
)
def test_a_long_table_counts_baskets_even_when_hiding_empties_some(release, more):
    draws = Random(len(str(more)))
    lines = [
        {"order": f"o{n}", "item": item, "age": age}
        for n, age in enumerate(draws.choices(range(20, 60), k=50))
        for item in draws.sample(["tea", "jam", "bun"], draws.randint(1, 3))
    ]
    source, loading = write(Path("in.csv"), lines), {"basket": "order", "item": "item"}
    rows, made = release(source, loading, quasi="age", k=4, hide="tea", min_count=20, **more)
    people = {(row["order"], row["age"]) for row in rows}
    assert len(people) == len({order for order, _ in people})
    assert min(Counter(age for _, age in people).values()) >= 4
    assert holding(rows, item="tea") < 20 and made.anonymity["unit"] == "basket"
