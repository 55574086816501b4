"""What loading guessed leaves only when the policy names it."""

import pytest
from formats.file_helpers import read, saved

from ppdm_sql import InputError
from ppdm_sql.model.options import Policy
from ppdm_sql.release.doubts import refuse_unsettled

UNIQUE_FIRST = "Zoe,Oslo\n" + "Ann,York\nBob,Hull\n" * 9
SURVEY = "children,tea,jam\n" + "0,1,1\n2,1,0\n1,0,1\n0,1,1\n"


def check(folder, text, layout, **policy):
    schema = read(saved(folder / "in.csv", text), layout=layout).schema
    refuse_unsettled(schema, Policy.parse(policy))


@pytest.mark.parametrize(
    "policy",
    [{"hide_all": True, "keep": "all"}, {"hide_where": "lift > 1"}, {"outsource": True}],
    ids=str,
)
def test_a_guessed_header_stays_unless_the_policy_uses_its_names(tmp_path, policy):
    with pytest.raises(InputError, match="--no-header"):
        check(tmp_path, UNIQUE_FIRST, "table", **policy)
    for naming in {"hide_item": "zoe=Ann"}, {"hide_where": "'Oslo=York' IN consequent"}:
        check(tmp_path, UNIQUE_FIRST, "table", **policy | naming)


def test_a_few_counts_among_flags_stay_unless_the_policy_names_them(tmp_path):
    with pytest.raises(InputError, match="--keep children"):
        check(tmp_path, SURVEY, "flags", hide="tea => jam")
    for naming in {"keep": "Children"}, {"keep": "all"}, {"hide": "children => tea"}:
        check(tmp_path, SURVEY, "flags", **{"hide": "tea => jam"} | naming)


def test_a_release_asks_about_counts_and_follows_the_answer(tmp_path, workspace):
    source = saved(tmp_path / "in.csv", SURVEY)
    secret = {"hide": "tea, jam", "min_count": 2, "depth": "thresholds", "dry_run": True}
    with pytest.raises(InputError, match="may not be items"):
        workspace.load(source, layout="flags").release(**secret)
    mined = workspace.load(source, layout="flags", with_="children")
    assert mined.release(**secret).columns == ["tea", "jam"]
