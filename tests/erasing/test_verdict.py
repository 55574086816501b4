"""The summary's verdict claims no more than is true."""

import pytest
from erasing.planted import shop


@pytest.mark.slow
@pytest.mark.parametrize(
    ("depth", "verdict"), [("full", "seen above chance"), ("association", "told from chance")]
)
def test_a_gap_is_not_said_to_look_like_chance(workspace, depth, verdict):
    data = workspace.load(shop(0, ["i0 => i1"], size=1000), name="data")
    release = data.release(hide="i0 => i1", depth=depth, min_support="1%", min_confidence="5%")
    assert (release.patterns[0]["after"]["evidence"] <= -3) == (depth == "full")
    assert f"0 of 1 sensitive pattern can be {verdict}" in str(release)
