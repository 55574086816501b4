"""SPSS and Stata files keep their labels and missing values, and a release gives none away."""

import datetime as dt
from dataclasses import replace

import pandas as pd
import pyreadstat
import pytest
from formats.file_helpers import FIXTURES, LONG, cells, edited, read, saved, written

import ppdm_sql
from ppdm_sql.model.errors import InputError

JOBS = {1: "Cook", 2: "Spy", 3: "Vet", 4: "Unused"}
BOTH = pytest.mark.parametrize("kind", ["sav", "dta"])


def survey(path):
    refused = 99.0 if path.suffix == ".sav" else "a"
    frame = pd.DataFrame(
        {
            "job": [1.0, 1.0, 2.0, 3.0] * 3,
            "pay": pd.Series([1.5, 2.0, refused, None] * 3, dtype=object),
            "sex": [1.0, 2.0] * 6,
            "zip": ["007", "1"] * 6,
            "born": [dt.date(1950, 3, 2), None] * 6,
            "seen": pd.Series([dt.datetime(2024, 3, 1, 10, 0, 1, 500_000)] * 12, dtype=object),
        }
    )
    labels = {"job": JOBS, "sex": {1: "Male", 2: "Female"}, "pay": {refused: "Refused"}}
    about = {"column_labels": {"job": "Main job"}, "variable_value_labels": labels}
    if path.suffix == ".sav":
        missing = {"pay": [{"lo": 90.0, "hi": 99.0}]}
        pyreadstat.write_sav(
            frame, path, "Spies", note="2 is a spy", missing_ranges=missing, **about
        )
    else:
        pyreadstat.write_dta(frame, path, "Spies", missing_user_values={"pay": ["a"]}, **about)
    return path


def opened(path):
    reader = pyreadstat.read_sav if str(path).endswith(".sav") else pyreadstat.read_dta
    return reader(path, user_missing=True)


@BOTH
def test_a_survey_is_released_and_restored(workspace, folder, kind):
    source = survey(folder / f"in.{kind}")
    data = workspace.load(source, layout="table")
    mined = [label for (label,) in data.itemsets(min_count=1, max_length=1)["items"]]
    assert sorted(float(label[4:]) for label in mined if label.startswith("pay=")) == [1.5, 2]
    data.release(hide=["job=2"], min_count=1, depth="thresholds", out=f"out.{kind}", key="k")
    assert b"Spy" not in (released := (folder / f"out.{kind}").read_bytes())
    assert b"Spies" not in released and b"spy" not in released
    (_, before), (_, after) = opened(source), opened(f"out.{kind}")
    assert after.column_names_to_labels == before.column_names_to_labels
    assert after.variable_value_labels["sex"] == {1: "Male", 2: "Female"}
    ppdm_sql.restore(f"out.{kind}", "k", f"again.{kind}")
    (original, before), (again, after) = opened(source), opened(f"again.{kind}")
    pd.testing.assert_frame_equal(again, original)
    for part in "variable_value_labels", "missing_ranges", "missing_user_values", "file_label":
        assert getattr(after, part) == getattr(before, part)
    assert (after.notes, after.column_labels) == (before.notes, before.column_labels)


@BOTH
def test_a_generalised_value_loses_its_label(tmp_path, kind):
    rows = read(survey(tmp_path / f"in.{kind}"), layout="table")
    general = edited(rows, [["2-3" if job != "1" else job, *rest] for job, *rest in cells(rows)])
    general = replace(
        general, schema=replace(rows.schema, types=("VARCHAR", *rows.schema.types[1:]))
    )
    first, second = (written(general, tmp_path / f"{n}.{kind}").read_bytes() for n in "ab")
    assert first == second and b"01 Jan" in first
    assert not any(label in first for label in (b"Spy", b"Vet", b"Unused"))
    frame, meta = opened(tmp_path / f"a.{kind}")
    assert set(frame["job"]) == {"1", "2-3"}
    # Stata has no labels for a text variable.
    assert meta.variable_value_labels.get("job") == ({"1": "Cook"} if kind == "sav" else None)
    assert list(meta.variable_value_labels["pay"].values()) == ["Refused"]
    assert "pay" in (meta.missing_ranges or meta.missing_user_values)


def test_a_group_that_is_numbered_like_a_value_does_not_take_its_label(tmp_path):
    rows = read(survey(tmp_path / "in.sav"), layout="table")
    groups = edited(rows, [[min(job, "2"), *rest] for job, *rest in cells(rows)])
    schema = replace(rows.schema, types=("VARCHAR", *rows.schema.types[1:]))
    assert b"Spy" not in written(replace(groups, schema=schema), tmp_path / "o.sav").read_bytes()


def test_a_dummy_code_is_not_the_one_without_a_label(tmp_path):
    rows = read(survey(tmp_path / "in.sav"), layout="table")
    with_dummy = edited(rows, [["7" if job == "2" else job, *rest] for job, *rest in cells(rows)])
    assert "job" not in opened(written(with_dummy, tmp_path / "o.sav"))[1].variable_value_labels


@BOTH
def test_text_cells_are_numbers_only_where_they_read_back(tmp_path, kind):
    source = saved(tmp_path / "in.csv", "receipt,item,price\n1,007,1.5\n2,8,2\n3,9,\n")
    frame, _ = opened(written(read(source, **LONG), tmp_path / f"out.{kind}"))
    assert frame.iloc[1].tolist() == [2.0, "8", 2.0]


@BOTH
def test_what_does_not_fit_names_its_cause(tmp_path, kind):
    with pytest.raises(InputError, match="not a whole"):
        read(saved(tmp_path / f"in.{kind}", "tea,jam\n"))
    with pytest.raises(InputError, match="baskets have none"):
        written(read(FIXTURES / "baskets.csv"), tmp_path / f"out.{kind}")
    with pytest.raises(InputError, match="unit price"):
        rows = read(saved(tmp_path / "in.csv", "receipt,item,unit price\n1,tea,2\n"), **LONG)
        written(rows, tmp_path / f"out.{kind}")
