"""Bad input gets a message that names it, and no file."""

import re
from pathlib import Path

import pytest

from ppdm_sql import InputError, Workspace

PATIENTS = "fixtures/people/patients.csv"
SOURCE = Path(__file__).parents[2] / PATIENTS


@pytest.fixture(scope="module")
def patients():
    with Workspace(":memory:") as workspace:
        yield workspace.load(SOURCE, layout="table")


def refused(ppdm, source, options):
    said = ppdm("release", source, *options.split(), "--out", "out.csv", code=2).err
    assert not Path("out.csv").exists()
    return said


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--quasi age --k 61", "only 60 rows"),
        ("--quasi age --k 2 --sensitive smoker --l-diversity 3", "'smoker' has only 2"),
        ("--quasi age --k 2 --sensitive smoker --t-closeness -0.1", "--t-closeness"),
        ("--quasi aeg --k 2", "no column 'aeg'. Did you mean 'age'?"),
        ("--quasi age", "--quasi needs --k"),
        ("--k 2", "--k needs --quasi"),
        ("--quasi age --k 2 --l-diversity 2", "needs --sensitive"),
        ("--quasi age --k 2 --sensitive age", "'age' is in both"),
        ("--quasi age --k 2 --max-suppressed 5%", "--anonymize global"),
        ("--quasi age --k 2 --anonymize pad --sensitive job --t-closeness 0.2", "pad cannot"),
        ("--quasi job --k 2 --anonymize microaggregate", "column of numbers"),
        ("--quasi age --k 2 --importance age=0", "--importance must be above 0"),
        ("--quasi age --k 2 --importance job=2", "not in --quasi"),
        ("--quasi age --k 2 --person age", "id and data too"),
        ("--quasi age --k 2 --weight income", "above 0 in every row"),
        ("--person record", "--person needs --k"),
        ("--top-code job=3", "column 'job' holds"),
        ("--top-code age=old", "takes a number"),
        ("--top-code age=30 --bottom-code age=40", "lies below"),
        ("--quasi age --k 2 --hierarchy job=sets", "not in --quasi"),
        ("--quasi age --k 2 --hierarchy ages.csv", "COL=FILE"),
        ("--quasi age --k 2 --hierarchy age=ages.csv", "ages.csv"),
        ("--quasi job --k 2 --hierarchy job=ranges", "column 'job' holds"),
        ("--noise job=gaussian:0.1", "column 'job' holds"),
        ("--noise job=20", "write 20%"),
        ("--noise job=laplace:1", "cannot read"),
        ("--noise job=5% --noise job,sex=5%", "twice for 'job'"),
        ("--quasi age --k 2 --bins job=3", "column 'job' holds"),
        ("--quasi age --k 2 --bins age=0", "cannot read '0'"),
        ("--quasi age --k 2 --bins age=mdl", "COL=mdl:CLASS"),
        ("--quasi age --k 2 --sample 0.1%", "leaves none"),
    ],
)
def test_bad_options(patients, options, message):
    words, given = options.split(), {}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        name = flag[2:].replace("-", "_")
        given[name] = [given[name], value] if name in given else value
    with pytest.raises(InputError, match=re.escape(message)):
        if given.keys() & {"bins", "sample"}:
            patients.workspace.load(
                SOURCE, layout="table", bins=given.get("bins"), sample=given.get("sample")
            )
        patients.release(**given)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("baker;trade;*\n", "", "lacks the value 'baker' of column 'job'"),
        ("baker;trade;*", "baker;*", "baker"),
        ("baker;trade;*", "baker;;*", "ragged: the line for 'baker'"),
        ("baker;trade;*", "baker;trade;all", "more than one root"),
        ("baker;trade;*", "baker;trade;*\nbaker;health;*", "two different lines for 'baker'"),
    ],
)
def test_bad_hierarchies(patients, folder, old, new, message):
    Path("h.csv").write_text(
        Path("fixtures/people/job_hierarchy.csv").read_text().replace(old, new)
    )
    with pytest.raises(InputError, match=r"h\.csv") as refusal:
        patients.release(quasi="job", k=2, hierarchy="job=h.csv")
    assert message in str(refusal.value)


@pytest.mark.parametrize("options", ["", "--bins 3", "--noise age=gaussian:0.1", "--impute"])
def test_text_in_a_numeric_column(ppdm, options):
    Path("in.csv").write_text("age,job\n31,a\n32,a\nforty,b\n35,b\n,b\n")
    quasi = "job" if options else "age"
    said = refused(ppdm, "in.csv", f"--layout table --quasi {quasi} --k 2 {options}")
    assert "column 'age' holds 'forty'" in said


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--quasi age --k 2 --anonymize pad", "rows differ in a --quasi column"),
        ("--quasi item --k 2", "basket or item column"),
        ("--quasi sex --k 3", "only 2 baskets"),
    ],
)
def test_long_tables(ppdm, options, message):
    Path("in.csv").write_text("order,item,age,sex\n1,tea,30,F\n1,jam,31,F\n2,tea,40,M\n")
    assert message in refused(ppdm, "in.csv", "--basket order --item item " + options)


def test_baskets_have_no_people(ppdm):
    Path("in.csv").write_text("tea,jam\ntea\n")
    assert "--layout table" in refused(ppdm, "in.csv", "--layout baskets --quasi tea --k 2")
