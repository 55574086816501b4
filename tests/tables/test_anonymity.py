"""Anonymous releases, judged on the rows that leave."""

from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import duckdb
import pandas as pd
import pytest
from tables.building import PEOPLE, frame, loaded, sent
from tables.oracle import classes, distance, is_true, read

PATIENTS = PEOPLE / "patients.csv"
JOBS = {"job": PEOPLE / "job_hierarchy.csv"}


def random_people(draws, count):
    def sometimes(value):
        return "" if draws.random() < 0.05 else value

    return [
        {
            "id": str(n),
            "zip": sometimes(draws.choice(["01067", "01069", "01109", "20095"])),
            "age": sometimes(str(draws.randint(-3, 20))),
            "born": f"19{draws.randint(50, 53)}-0{draws.randint(1, 2)}-15",
            "job": sometimes(draws.choice(["a", "b|c", "d, e", 'f"g', "h"])),
            "secret": sometimes(draws.choice("xxyz" if count % 2 else "1259")),
        }
        for n in range(count)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_criteria_hold_and_cells_stay_true(workspace, seed):
    draws, quasi = Random(seed), ["zip", "age", "born", "job"]
    people = random_people(draws, 40 + seed)
    k, least, most = draws.randint(2, 6), draws.randint(1, 3), draws.choice(["0.15", "0.3", "1"])
    method = {"anonymize": "global", "max_suppressed": "20%"} if seed % 3 == 0 else {}
    made = loaded(workspace, people).release(
        quasi=quasi,
        k=k,
        sensitive="secret",
        keep="id",
        l_diversity=least,
        t_closeness=most,
        **method,
    )
    for members in classes(rows := sent(made), quasi):
        secrets = [row["secret"] for row in members]
        assert len(members) >= k and (least == 1 or len(set(secrets) - {""}) >= least)
        assert distance(secrets, [row["secret"] for row in rows]) <= Fraction(most)
    for row in rows:
        source = people[int(row["id"])]
        assert row["secret"] == source["secret"]
        assert all(is_true(row[column], source[column]) for column in quasi)
    assert 0 < made.anonymity["loss"] <= 1


def test_the_papers_table(workspace):
    table = {
        "zip": ["47918", "47906", "47918", "47916", "47907", "47906"],
        "gender": ["Male", "Male", "Male", "Female", "Male", "Female"],
        "age": [35, 33, 36, 39, 33, 33],
    }
    made = loaded(workspace, table).release(quasi=list(table), k=3)
    assert Counter(tuple(row.values()) for row in sent(made)) == {
        ("4791*", "*", "35..39"): 3,
        ("4790*", "*", "33"): 3,
    }
    found = made.anonymity
    assert found["loss"] == pytest.approx((1 / 3 + 1 + 1 / 3) / 3, abs=1e-6)
    assert found["class_sizes"] == [[3, 2]] and found["column_loss"]["gender"] == 1
    assert found["risk_before"] == {"highest": 1, "mean": 1}
    assert found["risk_after"] == {"highest": 1 / 3, "mean": 1 / 3}
    # Four men and two women read as three of each. Of the zips 2, 1, 1, 2 read as 1.5 each.
    assert found["distribution_error"] == pytest.approx(
        {"zip": 1 / 6, "gender": 1 / 6, "age": 0}, abs=1e-6
    )
    assert found["worst_table"] == {
        "columns": ["zip", "gender"],
        "error": 0.375,
    }


def test_global_uses_one_level_of_a_file_or_a_frame(workspace):
    data = loaded(workspace, PATIENTS)
    for given in JOBS["job"], pd.read_csv(JOBS["job"], sep=";", header=None):
        made = data.release(quasi="job", k=11, hierarchy={"job": given}, anonymize="global")
        assert {row["job"] for row in sent(made)} == {"health", "education", "trade"}


def test_a_hierarchy_matches_values_however_they_are_spelled(workspace, folder):
    Path("h.csv").write_text("\ufeff21, young, *\r\n22, young, *\r\n\r\nOLD, old, *\r\n", "utf-8")
    data = loaded(workspace, {"age": ["21.0", "22.0", "Old", "old", "Old", "", ""], "n": range(7)})
    rows = sent(data.release(quasi="age", k=2, hierarchy="age=h.csv"))
    assert Counter(row["age"] for row in rows) == {"young": 2, "Old": 3, "": 2}


def test_global_suppresses_an_outlier_with_enough_company(workspace):
    data = loaded(workspace, {"a": ["x"] * 10 + ["y"] * 2 + ["z"], "b": ["p"] * 12 + ["q"]})
    made = data.release(quasi="a,b", k=2, anonymize="global", max_suppressed="25%")
    assert Counter(row["a"] + row["b"] for row in sent(made)) == {"xp": 10, "**": 3}
    assert (made.anonymity["suppressed"], made.anonymity["classes"]) == (3, 1)


def test_pad_keeps_every_real_row_and_says_what_it_is_worth(workspace):
    made = loaded(workspace, PATIENTS).release(
        quasi="zip,sex", k=6, sensitive="diagnosis", l_diversity=4, anonymize="pad"
    )
    rows, real = sent(made), read(PATIENTS)
    for members in classes(rows, ["zip", "sex"]):
        assert len(members) >= 6 and len({row["diagnosis"] for row in members}) >= 4
    released = Counter(tuple(row.values()) for row in rows)
    assert Counter(tuple(row[name] for name in rows[0]) for row in real) <= released
    assert made.anonymity["fakes"] == len(rows) - len(real)
    assert made.anonymity["smallest_real_class"] == min(map(len, classes(real, ["zip", "sex"])))


def test_sensitive_alone_asks_for_two_values(workspace):
    data = loaded(workspace, {"age": [30] * 3 + [31] * 3, "illness": ["HIV"] * 3 + ["flu"] * 3})
    options = {"quasi": "age", "k": 3, "sensitive": "illness", "independent": True}
    assert {row["age"] for row in sent(data.release(**options))} == {"30..34"}
    assert {row["age"] for row in sent(data.release(**options, l_diversity=1))} == {"30", "31"}


def test_importance_spares_a_column(workspace):
    data = loaded(workspace, {"a": [*"ppqq"] * 2, "b": [*"xyxy"] * 2})
    for spared in "ab":
        made = data.release(quasi="a,b", k=4, importance={spared: 3}, dry_run=True)
        assert made.anonymity["column_loss"] == {name: name != spared for name in "ab"}


def test_caps_are_written_and_verified(workspace):
    table = {"pay": ["5", "120,5", "9000", "NA"], "born": ["13.01.1920", *["02.03.1950"] * 3]}
    made = loaded(workspace, table).release(
        top_code="pay=1000", bottom_code=["pay=10", "born=1930-01-01"]
    )
    assert [row["pay"] for row in sent(made)] == ["10,0", "120,5", "1000,0", "NA"]
    assert (
        sent(made)[0]["born"] == "01.01.1930" and [cap["changed"] for cap in made.caps] == [1] * 3
    )
    found = workspace.verify(frame(table), quasi="born", k=1, top_code="pay=1000")
    assert found["faults"] == ["The file has 1 value of 'pay' above 1000 (--top-code)."]


def test_weights_give_the_risk_in_the_population(workspace):
    data = loaded(workspace, {"age": [30, 31, 31, 50, 50, 50], "w": [10, 10, 10, 1, 1, 1]})
    made = data.release(quasi="age", k=3, weight="w")
    # Benedetti and Franconi's formulas for one, two and more people, at a tenth or all sampled.
    alone, pair = 2.302585 / 9, 1 / 9 - 2.302585 / 81
    before, after = (made.anonymity[f"population_risk_{when}"] for when in ("before", "after"))
    assert before["expected"] == pytest.approx(alone + 2 * pair + 1, rel=1e-4)
    assert after["expected"] == pytest.approx(3 * 0.1 / 2.1 + 1, rel=1e-4)
    assert list(sent(made)[0]) == ["age"]


@pytest.mark.slow
@pytest.mark.parametrize("out", ["out.parquet", pytest.param("out.arff", marks=pytest.mark.slow)])
def test_typed_columns_take_labels_and_get_their_types_back(ppdm, out):
    duckdb.sql(f"COPY (FROM '{PATIENTS}') TO 'in.parquet'")
    options = "--quasi", "age,zip", "--k", 4, "--noise", "income=gaussian:0.1", "--keep", "all"
    ppdm("release", "in.parquet", "--layout", "table", *options, "--out", out, "--key", "k")
    ppdm("restore", out, "--key", "k", "--out", "back.parquet")
    assert (
        duckdb.sql("FROM 'back.parquet'").fetchall() == duckdb.sql("FROM 'in.parquet'").fetchall()
    )


def verified(workspace, table, **options):
    return workspace.verify(frame(table), layout="table", **options)


def test_a_null_is_a_class_of_one(workspace):
    found = verified(workspace, {"q": ["A", "A", ""], "s": [*"xyz"]}, quasi="q", k=2)
    assert found["anonymity"]["smallest_class"] == 1 and "q=(empty)" in found["faults"][0]


@pytest.mark.parametrize("mark", ["NA", "n/a", "?", "NULL", "Unknown"])
def test_a_mark_for_missing_is_no_diverse_value(workspace, mark):
    table = {"q": [*"aaabbb"], "s": ["HIV", "HIV", mark, "HIV", "flu", "flu"]}
    (fault,) = verified(workspace, table, quasi="q", k=3, sensitive="s")["faults"]
    assert "fewer than 2 values" in fault and "q=a" in fault


def test_suppressed_rows_are_no_class(workspace):
    for cells, expected in ("***xxxx", (1, 4, 3)), ("***", (0, None, 3)):
        found = verified(workspace, {"a": [*cells], "b": [*cells]}, quasi="a,b", k=2)["anonymity"]
        assert (found["classes"], found["smallest_class"], found["suppressed"]) == expected


def test_l_and_t_are_exact_at_their_thresholds(workspace):
    table = {"q": [*"aaaaabbbbb"], "s": [*"xxxxy", "x", "Y", "y", "y", "y"]}
    options = {"quasi": "q", "k": 5, "sensitive": "s"}
    assert verified(workspace, table, **options, t_closeness="0.3", l_diversity=2)["passed"]
    assert verified(workspace, table, **options, t_closeness="0.299")["faults"]
    assert verified(workspace, table, **options, l_diversity=3)["faults"]


def test_verify_finds_the_summarys_figures_again(workspace, folder):
    options = {"quasi": "zip,age,job,sex", "k": 4, "hierarchy": JOBS, "sensitive": "diagnosis"}
    made = loaded(workspace, PATIENTS).release(**options, out="out.csv")
    found = workspace.verify("out.csv", against=PATIENTS, **options)
    assert found["anonymity"] == made.anonymity


@pytest.mark.slow
@pytest.mark.parametrize(("k", "most"), [(5, 0.05025), (10, 0.07375)])
def test_loss_on_adult(workspace, shared, k, most):
    quasi = "sex age race marital-status education native-country workclass occupation"
    files = {c: shared / f"data/hierarchies/adult_hierarchy_{c}.csv" for c in quasi.split()}
    adult = workspace.load(shared / "data/adult_arx.csv", layout="table")
    made = adult.release(quasi=list(files), k=k, hierarchy=files, dry_run=True)
    assert made.anonymity["loss"] <= most
