import oracle
import pytest
from disguise.shops import FLAGS, SHOP, TEA, TEA_WORDS, read, round_trip, write

from ppdm_sql import InputError

pytestmark = pytest.mark.usefixtures("folder")

BLOCK = {**TEA, "treatment": "block"}


def changed(source):
    """The original values of the cells that differ, all of which must be blocked."""
    rows = zip(read(source), read("out.csv"), strict=True)
    pairs = [pair for was, now in rows for pair in zip(was, now, strict=True) if len(set(pair)) > 1]
    assert {now for _, now in pairs} == {"?"}
    return [was for was, _ in pairs]


@pytest.mark.slow
def test_present_and_absent_flags_are_blocked_alike(workspace, ppdm):
    release = round_trip(workspace, FLAGS, {"layout": "flags"}, **BLOCK)
    assert changed(FLAGS).count("T") == changed(FLAGS).count("F") == release.items_removed
    header, *rows = read("out.csv")

    def count(items, marks):
        return sum(all(row[header.index(item)] in marks for item in items) for row in rows)

    least, most = (count(["tea", "jam"], marks) for marks in ("T", "T?"))
    confidence = [least / count(["tea"], "T?"), min(1, most / count(["tea"], "T"))]
    assert release.ranges == [
        {"pattern": "tea => jam", "support": [least / 60, most / 60], "confidence": confidence}
    ]
    ppdm("verify", "out.csv", "--layout", "flags", "--missing", "?", *TEA_WORDS)


@pytest.mark.slow
def test_in_a_table_the_decoys_count_as_side_effects(workspace):
    header, *rows = read(FLAGS)
    source = write("in.csv", [row[-5:] for row in (header, *rows)])
    rules = ["tea=T => jam=T", "tea=F => jam=F"]
    release = round_trip(workspace, source, {"layout": "table"}, **BLOCK | {"hide": rules})
    assert set(changed(source)) == {"T", "F"}
    before, after = (
        [[f"{c}={x}" for c, x in zip(header[-5:], r, strict=True) if x != "?"] for r in read(p)[1:]]
        for p in (source, "out.csv")
    )
    score = oracle.score(before, after, rules, "0.15", "0.6")
    assert score == {name: release.summary[name] for name in score} and not score["exposed"]


def test_it_is_refused_where_the_mark_is_taken_or_has_no_cell(workspace):
    write("in.csv", [[cell.replace("F", "?") for cell in row] for row in read(FLAGS)])
    with pytest.raises(InputError, match="already means absent"):
        workspace.load("in.csv", layout="flags").release(**BLOCK)
    with pytest.raises(InputError, match="Use --treatment move, dummy or delete"):
        workspace.load(SHOP).release(**BLOCK)
