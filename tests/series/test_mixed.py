"""Series that mix hiding with the protection of people."""

import pytest

from ppdm_sql.editing.draft import FIRST_FAKE
from ppdm_sql.series.matching import FAR
from ppdm_sql.series.sent import all_sent
from ppdm_sql.series.sent_files import sent_files

HIDING = {
    "hide": "sex=F => smoker=no",
    "min_count": 5,
    "min_confidence": "30%",
    "depth": "thresholds",
}
PEOPLE = {"quasi": ["zip", "sex", "age"], "k": 3, "sensitive": "diagnosis"}


@pytest.fixture
def people(workspace, folder):
    return workspace.load("fixtures/people/patients.csv", layout="table")


@pytest.mark.parametrize(
    "options", [PEOPLE, {"noise": "job=20%"}, {"hide": "sex=M, smoker=yes", "min_count": 5}]
)
@pytest.mark.slow
def test_inherited_patterns_bring_their_thresholds(people, folder, options):
    people.release(out="h.csv", **HIDING)
    release = people.release(out="k.csv", **options)
    assert "mined at support 5 rows, confidence 30%" in str(release)
    release.report("k.html")
    assert (folder / "k.html").exists()


@pytest.mark.slow
def test_padded_rows_count_in_the_merge_as_other_people(workspace, people):
    padded = people.release(out="pad.csv", anonymize="pad", **PEOPLE)
    sent = all_sent(workspace.engine)
    (pool,) = sent_files(people.record, people.star, people.star.vocabulary, sent)
    fakes = [key for key in pool.baskets.column() if key > FAR]
    assert len(fakes) == padded.baskets - people.baskets > 0 and max(fakes) < FIRST_FAKE
    assert people.release(out="h.csv", **HIDING).exposed == 0
