"""People who have several rows, and the columns that would point at them."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest
from tables.building import frame, loaded, rows_of, sent
from tables.oracle import ADULT, classes, is_true, read

import ppdm_sql
from ppdm_sql.model.options import Anonymity
from ppdm_sql.tables import stages

DRAWS = Random(3)
PANEL = [
    {
        "nr": str(100 + n),
        "year": str(year),
        "school": school,
        "age": str(age + year),
        "union": DRAWS.choice(unions),
    }
    for n in range(40)
    for school, age, unions in [
        (DRAWS.choice("abc"), DRAWS.randint(20, 50), DRAWS.choice(["y", "n", "yn"]))
    ]
    for year in range(4)
]


@pytest.mark.slow
@pytest.mark.parametrize(("loading", "more"), [({"basket": "nr"}, {}), ({}, {"person": "nr"})])
def test_k_and_l_count_people(workspace, folder, loading, more):
    table = [row | {"line": f"line {n}"} for n, row in enumerate(PANEL)]
    options = {"quasi": "school,age", "k": 5, "sensitive": "union", **more}
    made = loaded(workspace, table, **loading).release(
        **options, keep="line", out="out.csv", key="k"
    )
    rows = read(Path("out.csv"))
    source = {row["line"]: row for row in table}
    renumbered = {(source[row["line"]]["nr"], row["nr"]) for row in rows}
    assert sorted(int(new) for _, new in renumbered) == list(range(1, 41))
    assert len({(row["nr"], row["school"], row["age"]) for row in rows}) == 40
    assert all(is_true(row["age"], source[row["line"]]["age"]) for row in rows)
    for members in classes(rows, ["school", "age"]):
        assert len({row["nr"] for row in members}) >= 5 and len({r["union"] for r in members}) == 2
    assert [made.anonymity[name] for name in ("unit", "people", "rows")] == ["person", 40, 160]
    assert workspace.verify("out.csv", layout="table", **loading, **options)["passed"]
    assert ppdm_sql.restore("out.csv", key="k").to_dict("records") == table


def test_someone_with_several_values_counts_with_that_of_most_of_their_rows(workspace):
    table = [
        {"nr": n, "age": 20 + n // 4, "union": union}
        for n in range(16)
        for union in ("yyn" if n % 2 else "ynn")
    ]
    rows = sent(loaded(workspace, table).release(quasi="age", k=4, sensitive="union", person="nr"))
    assert {row["age"] for row in rows} == {"20", "21", "22", "23"}


def test_verify_sees_one_person_in_many_rows(workspace):
    table = frame({"nr": [*"11122333"], "q": [*"aaabbbbb"], "s": [*"xyzxxxxy"]})
    assert workspace.verify(table, quasi="q", k=2, sensitive="s")["passed"]
    faults = workspace.verify(table, quasi="q", k=2, sensitive="s", person="nr")["faults"]
    assert "1 class has fewer than 2 people" in faults[0] and "2 classes" in faults[1]


@pytest.mark.parametrize("method", ["local", pytest.param("pad", marks=pytest.mark.slow)])
def test_a_customer_is_one_person_over_all_their_baskets(workspace, method):
    lines = [
        {"order": f"{n}-{visit}", "item": item, "customer": f"c{n}", "age": 20 + n}
        for n in range(12)
        for visit in range(3)
        for item in ("tea", "jam")
    ]
    data = loaded(workspace, lines, layout="long", basket="order", item="item")
    rows = sent(data.release(quasi="age", k=3, person="customer", anonymize=method))
    assert min(Counter(age for _, age in {(r["customer"], r["age"]) for r in rows}).values()) >= 3
    assert set(Counter(row["customer"] for row in rows).values()) == {6}
    assert set(Counter(row["order"] for row in rows).values()) == {2}
    assert all(row["customer"].isdigit() for row in rows)


def staff():
    ages = [DRAWS.randint(20, 60) for _ in range(300)]
    degrees = [DRAWS.randint(1, 6) for _ in ages]
    zips = [DRAWS.randint(1000, 1029) for _ in ages]
    return {
        "age": ages,
        "degree": [f"degree {'abcdef'[n - 1]}" for n in degrees],
        "zip": zips,
        "years_of_school": degrees,
        "year_of_birth": [2020 - age - DRAWS.randint(0, 1) for age in ages],
        "town": [f"town {'abc'[code // 10 % 10]}" for code in zips],
        "who": [f"Person {min(n, 296)} Doe" for n in range(300)],
        "first_name": [f"Ann {chr(DRAWS.randint(97, 122))}" for _ in ages],
        "number": range(5000, 5300),
        "pay": [DRAWS.randint(200, 1500) * 100 for _ in ages],
        "team": [DRAWS.choice("abc") for _ in ages],
    }


STAFF = staff()
QUASI = Anonymity(("age", "degree", "zip"), 5)


def test_keep_all_leaves_behind_what_undoes_the_rest(workspace, caplog):
    made = loaded(workspace, STAFF).release(quasi=QUASI.quasi, k=5, keep="all")
    assert list(sent(made)[0]) == ["age", "degree", "zip", "pay", "team"]
    assert "'years_of_school' stays behind: it would give back 'degree'" in caplog.text
    assert "'who' stays behind: it has 297 values for 300 people" in caplog.text


def test_keep_all_knows_card_numbers_birthdays_and_places_although_they_repeat():
    draws = Random(0)
    table = {
        "age": [draws.randint(20, 60) for _ in range(300)],
        "cardid": draws.choices(draws.sample(range(10_000, 110_000), 2000), k=300),
        "paid": draws.choices(draws.sample(range(10_000, 110_000), 2000), k=300),
        "born": [f"1970-01-{draws.randint(1, 28):02}" for _ in range(300)],
        "seen": [f"2020-01-{draws.randint(1, 28):02}" for _ in range(300)],
        "home_lat": [round(draws.uniform(50, 51), 5) for _ in range(300)],
        "fat": [round(draws.uniform(50, 51), 5) for _ in range(300)],
    }
    leaving = stages.leaving(rows_of(table), Anonymity(("age",), 5), set(table), ())
    assert leaving == {"age", "paid", "seen", "fat"}


@pytest.mark.slow
def test_adult_by_default_is_safe_and_has_few_labels(workspace, shared):
    quasi = [
        "age",
        "workclass",
        "education",
        "marital-status",
        "occupation",
        "race",
        "sex",
        "native-country",
    ]
    adult = workspace.load(shared / "data/adult.data", **ADULT)
    found = adult.release(quasi=quasi, k=10, sensitive="class", keep="all").to_frame()
    groups = found.groupby(quasi, dropna=False)["class"]
    assert "education-num" not in found
    assert groups.size().min() >= 10 and groups.nunique().min() == 2
    for column, values in zip(quasi, (73, 9, 16, 7, 15, 5, 2, 42), strict=True):
        assert found[column].nunique() <= 2 * values


def test_a_named_column_leaves_unless_it_gives_another_back(caplog):
    rows = rows_of(STAFF)
    assert stages.leaving(rows, QUASI, {"number", "who"}, {"number", "who"}) >= {"number", "who"}
    assert "'number' is unique to each person and is released as it is" in caplog.text
    with pytest.raises(ppdm_sql.InputError, match=r"give back 'age'\. Add it to --quasi"):
        stages.leaving(rows, QUASI, {"year_of_birth"}, {"year_of_birth"})


@pytest.mark.slow
def test_the_rows_at_risk_are_listed(ppdm):
    frame({"q": [*"aabbbcc", "d"], "s": [*"xyxxxxy", "x"]}).to_csv("in.csv", index=False)
    verify = "verify", "in.csv", "--quasi", "q", "--k", 2, "--sensitive", "s", "--risky-rows"
    assert "Wrote 4 rows at risk" in ppdm(*verify, "risky.csv", code=1).out
    found = read(Path("risky.csv"))
    assert list(found[0]) == ["row", "class_size", "risk", "fault", "q", "s"]
    assert [row["row"] + row["class_size"] for row in found] == ["33", "43", "53", "81"]
    assert "--l-diversity" in found[0]["fault"] and "(--k)" in found[3]["fault"]
    assert found[3]["risk"] == "1"
    assert "add --force" in ppdm(*verify, "risky.csv", code=2).err
    assert "in use by this command" in ppdm(*verify, "in.csv", "--force", code=2).err
    ppdm("verify", "in.csv", "--quasi", "q", "--k", 1, "--risky-rows", "risky.csv", "--force")
    assert read(Path("risky.csv")) == []
