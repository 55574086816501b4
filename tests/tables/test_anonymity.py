"""Anonymous releases, judged on the written file."""

from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import duckdb
import pytest
from tables.oracle import classes, distance, is_true, read, write

PATIENTS = Path("fixtures/people/patients.csv")
JOBS = "job=fixtures/people/job_hierarchy.csv"
OUT = Path("out.csv")


@pytest.fixture
def release(ppdm):
    """Releases a file, restores it, and gives the released rows and the summary."""

    def run(source, *options, layout="table"):
        made = ppdm(
            "release", source, "--layout", layout, *options, "--out", OUT, "--key", "k", "--json"
        )
        ppdm("restore", OUT, "--key", "k", "--out", "back.csv")
        rows = read(OUT)
        assert read(Path("back.csv")) == [{c: row[c] for c in rows[0]} for row in read(source)]
        return rows, made.json

    return run


def table(**columns):
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return write(Path("in.csv"), rows)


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


@pytest.mark.parametrize("seed", range(7))
def test_criteria_hold_and_cells_stay_true(release, seed):
    draws, quasi = Random(seed), ["zip", "age", "born", "job"]
    people = random_people(draws, 40 + seed)
    k, least, most = draws.randint(2, 6), draws.randint(1, 3), draws.choice(["0.15", "0.3", "1"])
    method = ["--anonymize", "global", "--max-suppressed", "20%"] if seed % 3 == 0 else []
    rows, summary = release(
        write(Path("in.csv"), people),
        *("--quasi", ",".join(quasi), "--k", k, "--sensitive", "secret", "--keep", "id"),
        *("--l-diversity", least, "--t-closeness", most, *method),
    )
    for members in classes(rows, quasi):
        secrets = [row["secret"] for row in members]
        assert len(members) >= k and len(set(secrets) - {""}) >= least
        assert distance(secrets, [row["secret"] for row in rows]) <= Fraction(most)
    for row in rows:
        source = people[int(row["id"])]
        assert row["secret"] == source["secret"]
        assert all(is_true(row[column], source[column]) for column in quasi)
    assert 0 < summary["anonymity"]["loss"] <= 1


def test_the_papers_table(release):
    source = table(
        zip=["47918", "47906", "47918", "47916", "47907", "47906"],
        gender=["Male", "Male", "Male", "Female", "Male", "Female"],
        age=[35, 33, 36, 39, 33, 33],
        diagnosis=["Cancer", "HIV+", "Flu", "Obesity", "Cancer", "Flu"],
    )
    rows, summary = release(source, "--quasi", "zip,gender,age", "--k", 3)
    assert Counter(tuple(row.values()) for row in rows) == {
        ("4791*", "*", "35..39"): 3,
        ("4790*", "*", "33"): 3,
    }
    assert summary["left_behind"] == ["diagnosis"]
    found = summary["anonymity"]
    assert found["loss"] == pytest.approx((1 / 3 + 1 + 1 / 3) / 3, abs=1e-6)
    assert found["class_sizes"] == [[3, 2]] and found["column_loss"]["gender"] == 1
    assert found["risk_before"] == {"highest": 1, "mean": 1}
    assert found["risk_after"] == {"highest": 1 / 3, "mean": 1 / 3}


def test_global_uses_one_level_of_a_file(release):
    options = "--quasi", "job", "--k", 11, "--hierarchy", JOBS, "--anonymize", "global"
    rows, _ = release(PATIENTS, *options)
    jobs = {row["job"] for row in rows}
    assert jobs == {"health", "education", "trade"}


def test_a_hierarchy_matches_values_however_they_are_spelled(release):
    Path("h.csv").write_text("\ufeff21, young, *\r\n22, young, *\r\n\r\nOLD, old, *\r\n", "utf-8")
    source = table(age=["21.0", "22.0", "Old", "Old", "", ""], n=range(6))
    rows, _ = release(source, "--quasi", "age", "--k", 2, "--hierarchy", "age=h.csv", "--keep", "n")
    assert Counter(row["age"] for row in rows) == {"young": 2, "Old": 2, "": 2}


def test_global_suppresses_an_outlier_with_enough_company(release):
    source = table(a=["x"] * 10 + ["y"] * 2 + ["z"], b=["p"] * 12 + ["q"])
    options = "--quasi", "a,b", "--k", 2, "--anonymize", "global", "--max-suppressed", "25%"
    rows, summary = release(source, *options)
    assert Counter(row["a"] + row["b"] for row in rows) == {"xp": 10, "**": 3}
    assert (summary["anonymity"]["suppressed"], summary["anonymity"]["classes"]) == (3, 1)


def test_pad_keeps_every_real_row_and_says_what_it_is_worth(release):
    rows, summary = release(
        PATIENTS, "--quasi", "zip,sex", "--k", 6, "--sensitive", "diagnosis", "--anonymize", "pad"
    )
    sizes = [len(members) for members in classes(read(PATIENTS), ["zip", "sex"])]
    assert min(map(len, classes(rows, ["zip", "sex"]))) == 6
    assert summary["anonymity"]["fakes"] == sum(max(0, 6 - size) for size in sizes)
    assert summary["anonymity"]["smallest_real_class"] == min(sizes)


def test_spellings_that_would_single_someone_out_become_one(release):
    source = table(sex=["Male", "Male", "MALE", "F", "F", "F"], n=range(6))
    rows, _ = release(source, "--quasi", "sex", "--k", 3)
    assert Counter(row["sex"] for row in rows) == {"Male": 3, "F": 3}


def test_a_unique_kept_column_draws_a_notice(ppdm):
    options = "--layout", "table", "--quasi", "age", "--k", 3, "--keep", "record,job"
    said = ppdm("release", PATIENTS, *options).err
    assert "'record' is unique" in said and "'job'" not in said


@pytest.mark.parametrize("out", ["out.parquet", "out.jsonl", "out.arff"])
def test_typed_columns_take_labels_and_get_their_types_back(ppdm, out):
    duckdb.sql(f"COPY (FROM '{PATIENTS}') TO 'in.parquet'")
    options = "--quasi", "age,zip", "--k", 4, "--noise", "income=gaussian:0.1", "--keep", "all"
    ppdm("release", "in.parquet", "--layout", "table", *options, "--out", out, "--key", "k")
    ppdm("restore", out, "--key", "k", "--out", "back.parquet")
    assert (
        duckdb.sql("FROM 'back.parquet'").fetchall() == duckdb.sql("FROM 'in.parquet'").fetchall()
    )


def holding(rows, **cells):
    return sum(all(row[column] == value for column, value in cells.items()) for row in rows)


@pytest.mark.parametrize(
    "more",
    [
        ["--never-edit", "diagnosis=asthma"],
        ["--never-edit", "smoker=yes", "--l-diversity", 2],
        ["--never-edit", "diagnosis=asthma", "--anonymize", "global"],
        ["--never-edit", "diagnosis=asthma", "--anonymize", "pad"],
        ["--never-edit", "diagnosis=asthma", "--treatment", "block"],
        ["--method", "dilute"],
    ],
)
def test_hiding_and_anonymity_hold_together_in_a_table(release, more):
    rows, _ = release(
        PATIENTS,
        *("--quasi", "smoker,sex", "--k", 4, "--sensitive", "diagnosis", *more),
        *("--hide", "smoker=yes => diagnosis=asthma", "--min-count", 5, "--min-confidence", "60%"),
    )
    both = holding(rows, smoker="yes", diagnosis="asthma")
    assert both < 5 or both < 0.6 * holding(rows, smoker="yes")
    for members in classes(rows, ["smoker", "sex"]):
        assert len(members) >= 4
        assert "--l-diversity" not in more or len({r["diagnosis"] for r in members} - {""}) >= 2


def test_hiding_and_anonymity_hold_together_over_flags(release):
    rows, _ = release(
        Path("fixtures/people/shoppers.csv"),
        *("--quasi", "sex,age,income", "--k", 5, "--hide", "beer, crisps => pizza"),
        *("--min-support", "10%", "--min-confidence", "60%"),
        layout="flags",
    )
    both = holding(rows, beer="T", crisps="T", pizza="T")
    assert both < 8 or both < 0.6 * holding(rows, beer="T", crisps="T")
    assert min(map(len, classes(rows, ["sex", "age", "income"]))) >= 5
    assert "card" not in rows[0]


@pytest.mark.parametrize(
    ("seed", "more"), list(enumerate([[], [], ["--treatment", "dummy"], ["--anonymize", "pad"]]))
)
def test_a_long_table_counts_baskets_even_when_hiding_empties_some(release, seed, more):
    draws = Random(seed)
    lines = [
        {"order": f"o{n}", "item": item, "age": age}
        for n, age in enumerate(draws.choices(range(20, 60), k=50))
        for item in draws.sample(["tea", "jam", "bun"], draws.randint(1, 3))
    ]
    rows, summary = release(
        write(Path("in.csv"), lines),
        *("--basket", "order", "--item", "item", "--quasi", "age", "--k", 4),
        *("--hide", "tea", "--min-count", 20, *more),
        layout="long",
    )
    people = {(row["order"], row["age"]) for row in rows}
    assert len(people) == len({order for order, _ in people})
    assert min(Counter(age for _, age in people).values()) >= 4
    assert holding(rows, item="tea") < 20 and summary["anonymity"]["unit"] == "basket"


def verify(ppdm, source, *options, code=0):
    return ppdm("verify", source, "--layout", "table", *options, "--json", code=code).json


def test_a_null_is_a_class_of_one(ppdm):
    found = verify(ppdm, table(q=["A", "A", ""], s="xyz"), "--quasi", "q", "--k", 2, code=1)
    assert found["anonymity"]["smallest_class"] == 1 and "q=(empty)" in found["faults"][0]


def test_suppressed_rows_are_no_class(ppdm):
    found = verify(ppdm, table(a="***xxxx", b="***yyyy"), "--quasi", "a,b", "--k", 2)["anonymity"]
    assert (found["classes"], found["smallest_class"], found["suppressed"]) == (1, 4, 3)
    found = verify(ppdm, table(a="***", b="***"), "--quasi", "a,b", "--k", 2)["anonymity"]
    assert (found["classes"], found["smallest_class"], found["suppressed"]) == (0, None, 3)


def test_l_and_t_are_exact_at_their_thresholds(ppdm):
    source = table(q="aaaaabbbbb", s=[*"xxxxy", "x", "Y", "y", "y", "y"])
    options = "--quasi", "q", "--k", 5, "--sensitive", "s"
    verify(ppdm, source, *options, "--t-closeness", "0.3", "--l-diversity", 2)
    assert verify(ppdm, source, *options, "--t-closeness", "0.299", code=1)["faults"]
    assert verify(ppdm, source, *options, "--l-diversity", 3, code=1)["faults"]


def test_verify_finds_the_summarys_figures_again(ppdm, release):
    options = "--quasi", "zip,age,job,sex", "--k", 4, "--hierarchy", JOBS
    _, summary = release(PATIENTS, *options)
    assert verify(ppdm, OUT, *options, "--against", PATIENTS)["anonymity"] == summary["anonymity"]


@pytest.mark.parametrize(("k", "most"), [(5, 0.056), (10, 0.078)])
def test_loss_on_adult(workspace, shared, k, most):
    quasi = "sex age race marital-status education native-country workclass occupation"
    files = {c: shared / f"data/hierarchies/adult_hierarchy_{c}.csv" for c in quasi.split()}
    adult = workspace.load(shared / "data/adult_arx.csv", layout="table")
    made = adult.release(quasi=list(files), k=k, hierarchy=files, dry_run=True)
    assert made.anonymity["loss"] <= most


def test_a_hierarchy_may_be_a_frame(workspace, folder):
    import pandas as pd

    file = "fixtures/people/job_hierarchy.csv"
    data = workspace.load("fixtures/people/patients.csv", layout="table")
    jobs = [
        sorted(data.release(quasi="job", k=15, hierarchy={"job": given}).to_frame()["job"])
        for given in (file, pd.read_csv(file, sep=";", header=None))
    ]
    assert jobs[0] == jobs[1] and "health" in jobs[1]
