"""Series that mix hiding with the protection of people."""

import pytest

HIDING = {"hide": "sex=F => smoker=no", "min_count": 5, "min_confidence": "30%"}
PEOPLE = {"quasi": ["zip", "sex", "age"], "k": 3, "sensitive": "diagnosis"}


@pytest.fixture
def people(workspace, folder):
    return workspace.load("fixtures/people/patients.csv", layout="table")


@pytest.mark.parametrize(
    "options", [PEOPLE, {"noise": "job=20%"}, {"hide": "sex=M, smoker=yes", "min_count": 5}]
)
def test_inherited_patterns_bring_their_thresholds(people, folder, options):
    people.release(out="h.csv", **HIDING)
    release = people.release(out="k.csv", **options)
    assert "can be mined at support 5 baskets, confidence 30%" in str(release)
    release.report("k.html")
    assert (folder / "k.html").exists()
