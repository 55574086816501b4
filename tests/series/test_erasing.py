"""Monthly releases at the default depth, merged as their recipient would and counted afresh."""

import csv
import gzip
import random
from bisect import bisect_right
from collections import Counter, defaultdict
from math import sqrt

import pandas as pd
import pytest
from series.sending import merged

from ppdm_sql import PolicyError

POLICY = {"hide": "a => b", "min_support": "4%", "min_confidence": "50%", "side_effects": False}
MONTH = 300


def orders(start, stop):
    """By id: (household, items). A third of the households buy both a and b, often together."""
    found = {}
    for id in range(start, stop):
        draw = random.Random(id)
        household, items = draw.randrange(150), set(draw.sample("cdefghijkl", draw.randint(2, 4)))
        if household % 3 == 0:
            items |= set(draw.choice(["ab", "ab", "a", "b", ""]))
        elif draw.random() < 0.1:
            items.add(draw.choice("ab"))
        found[id] = household, items
    return found


def evidence(baskets):
    """Mantel-Haenszel, for a against b, among baskets with like numbers of other items."""
    bands = defaultdict(list)
    for basket in baskets:
        bands[bisect_right([2, 3, 4, 6, 9, 14], len(basket - {"a", "b"}))].append(basket)
    excess = variance = 0
    for band in bands.values():
        n, a, b = len(band), sum("a" in x for x in band), sum("b" in x for x in band)
        excess += sum({"a", "b"} <= x for x in band) - a * b / n
        variance += a * b * (n - a) * (n - b) / (n * n * max(n - 1, 1))
    return excess / sqrt(max(variance, 1))


def totals(baskets):
    return Counter(item for basket in baskets for item in basket)


@pytest.fixture
def load(workspace, folder):
    def run(data):
        with (folder / "in.csv").open("w", newline="") as file:
            rows = (
                (id, f"h{who}", id // MONTH, x, random.Random(f"{id}{x}").randint(1, 9))
                for id, (who, items) in data.items()
                for x in random.Random(id).sample(sorted(items), len(items))
            )
            csv.writer(file).writerows([("id", "household", "month", "item", "units"), *rows])
        return workspace.load("in.csv", "shop", basket="id", item="item")

    return run


@pytest.fixture
def send(load, folder):
    def run(data, **options):
        out = folder / f"out{len(list(folder.glob('out*')))}.csv"
        release = load(data).release(out=out, **POLICY | options)
        rows = csv.DictReader(out.read_text().splitlines())
        return release, merged(*({int(row["id"]): {row["item"]}} for row in rows))

    return run


def test_overlapping_months_are_erased_alone_merged_and_among_the_new_baskets(send, folder):
    original = [items for _, items in orders(0, 4 * MONTH).values()]
    sent = [send(orders(n * MONTH, (n + 2) * MONTH), keep="units") for n in range(3)]
    files = [file for _, file in sent]
    assert evidence(original) > 10
    for number, file in enumerate(files[1:], 1):
        before = merged(*files[:number])
        assert all(file[id] == before[id] for id in file.keys() & before.keys())
        assert evidence(file[id] for id in file.keys() - before.keys()) < 1
        assert evidence(file.values()) < 3
    assert evidence(merged(*files).values()) < 1
    assert totals(merged(*files).values()) == totals(original)
    assert "Item totals are kept over the files merged" in str(sent[1][0])
    first, second = (
        [
            row
            for row in (folder / name).read_text().split()[1:]
            if MONTH <= int(row.split(",")[0]) < 2 * MONTH
        ]
        for name in ("out0.csv", "out1.csv")
    )
    assert first == second, "a moved line has the same place and units in both files"


@pytest.mark.slow
def test_a_product_that_only_a_move_brought_into_an_extract_stays_there(workspace, folder):
    """Each line of the secret's two ranges is a product of its own."""
    lines = [
        (id, f"{x}{id * (x in 'ab')}")
        for id, (_, items) in orders(0, 600).items()
        for x in sorted(items)
    ]
    products = pd.DataFrame(
        {(x, x.upper(), x[0]) for _, x in lines}, columns=["item", "name", "range"]
    )
    options = {"dimension": products, "on": "item", "label": "name", "with_": "range"}
    files = []
    for start in 0, 200:
        rows = pd.DataFrame(
            [x for x in lines if start <= x[0] < start + 400], columns=["id", "item"]
        )
        sales = workspace.load(rows, "shop", basket="id", item="item", **options)
        sent = sales.release(hide="range=a => range=b", side_effects=False).to_frame()
        files.append(sent[sent["id"].between(200, 399)].to_numpy().tolist())
    assert files[0] == files[1]


@pytest.mark.slow
def test_totals_hold_in_each_month_of_a_series_without_thresholds(send):
    options = {"totals_by": "month", "min_support": None, "min_confidence": None}
    _, first = send(orders(0, 2 * MONTH), **options)
    _, second = send(orders(MONTH, 3 * MONTH), **options)
    both = merged(first, second)
    for start in range(0, 3 * MONTH, MONTH):
        month = orders(start, start + MONTH)
        assert totals(map(both.get, month)) == totals(items for _, items in month.values())
    assert evidence(both.values()) < 1


@pytest.mark.slow
def test_totals_that_sent_edits_have_changed_are_refused(send):
    send(orders(0, MONTH), depth="thresholds")
    with pytest.raises(PolicyError, match=r"lines of [ab] in month=0: .* in shop-release-1"):
        send(orders(0, 2 * MONTH), totals_by="month")


@pytest.mark.slow
def test_a_growing_file_repeats_its_moves_and_inherits_the_depth(send):
    first, _ = send(orders(0, MONTH))
    second, file = send(orders(0, 2 * MONTH), hide="c, d")
    assert second.lines_moved > first.lines_moved
    assert (second.items_removed, second.items_added) == (0, 0)
    entry = next(one for one in second.patterns if one["pattern"] == "a => b")
    assert (entry["inherited"], entry["depth"]) == (True, "full") and evidence(file.values()) < 1


@pytest.mark.slow
def test_households_merged_over_three_months_show_nothing(send, workspace, folder):
    data, options = orders(0, 3 * MONTH), {"keep": "household", "depth": "association"}

    def households(files):
        return merged(*({data[id][0]: items} for id, items in merged(*files).items())).values()

    months = [orders(n * MONTH, (n + 1) * MONTH) for n in range(3)]
    apart = [send(month, independent=True, **options)[1] for month in months]
    together = [send(month, **options)[1] for month in months]
    assert evidence(households(apart)) > 3 > evidence(households(together))
    files, checked = sorted(folder.glob("out*")), {"basket": "id", "item": "item", "hide": "a => b"}
    faults = workspace.verify(*files[:3], **checked).faults
    assert faults == ["a => b is evident in the baskets merged by household."]
    assert workspace.verify(*files[3:], **checked).passed
    views = [view["view"] for view in workspace.find("shop-release-6").summary["views"]]
    assert "baskets merged by household from the merged files" in views


@pytest.mark.slow
def test_a_pattern_named_again_is_erased_in_the_new_baskets(send):
    _, first = send(orders(0, 2 * MONTH), depth="thresholds", margin=0)
    release, second = send(orders(0, 3 * MONTH), margin=0)
    assert all(second[id] == first[id] for id in first)
    assert evidence(second[id] for id in second.keys() - first.keys()) < 1
    assert "cannot be taken back: a => b is evident in shop-release-1" in str(release)
    assert release.summary["given_away"] == ["a => b"] and "gave away 1 of 1" in str(release)


@pytest.mark.slow
def test_many_small_releases_do_not_creep_past_the_limit(send):
    files = [send(orders(0, MONTH + new))[1] for new in (0, 3, 15, 24)]
    assert evidence(files[-1].values()) < 1
    assert all(files[-1][id] == items for file in files for id, items in file.items())


@pytest.mark.slow
def test_only_a_depth_that_is_given_lowers_an_earlier_one(send):
    months = [orders(n * MONTH, (n + 1) * MONTH) for n in range(4)]
    send(months[0])
    assert evidence(send(months[1], method="minfia")[1].values()) < 1
    with pytest.raises(PolicyError, match="dilute cannot keep a => b erased"):
        send(months[2], method="dilute")
    release, _ = send(months[2], depth="thresholds")
    assert "no longer erased in new baskets: a => b" in str(release)
    later, _ = send(months[3], hide="c, d")
    assert [one["depth"] for one in later.patterns if one["inherited"]] == ["thresholds"]


@pytest.mark.slow
def test_a_series_that_0_3_0_began_goes_on_at_the_new_depth(ppdm, folder):
    stored = (folder / "fixtures/golden/2/workspace.duckdb.gz").read_bytes()
    (folder / "ppdm.duckdb").write_bytes(gzip.decompress(stored))
    summary = ppdm("release", "shop", "--hide", "bread, butter", "--json").json
    depths = {one["pattern"]: one["depth"] for one in summary["patterns"] if one["inherited"]}
    assert "delete" in summary["sent_before"] and set(depths.values()) == {"thresholds"}


@pytest.mark.slow
@pytest.mark.parametrize("new", [0, 20])
def test_sent_baskets_are_edited_as_a_last_resort(send, new):
    send(orders(0, MONTH), hide="c, d")
    release, second = send(orders(0, MONTH + new))
    (entry,) = (one for one in release.patterns if one["pattern"] == "a => b")
    assert entry["after"]["confidence"] < 0.5 or entry["after"]["support"] < 0.04
    assert new or evidence(second.values()) < 1
    assert "a => b can be mined from shop-release-1" in str(release)


@pytest.mark.slow
def test_ids_that_start_again_each_month_get_no_earlier_moves(send):
    send(orders(0, MONTH))
    later = dict(enumerate(orders(MONTH, 2 * MONTH).values()))
    release, file = send(later)
    assert totals(file.values()) == totals(items for _, items in later.values())
    assert "baskets merged by their ids" in [view["view"] for view in release.summary["views"]]


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["baskets", "table"])
def test_data_without_ids_keeps_its_sent_rows(workspace, folder, layout):
    rows = [sorted(items) for _, items in orders(0, 3 * MONTH).values()]
    rows = [random.Random(n).sample(row, len(row)) for n, row in enumerate(rows)]
    head, policy = [], POLICY
    if layout == "table":
        rows = [[x if x in row else "no" for x in "abcdef"] for row in rows]
        head, policy = [list("ABCDEF")], POLICY | {"hide": "A=a => B=b"}
    files = []
    for start in 0, MONTH:
        (folder / "in.csv").write_text(
            "".join(",".join(row) + "\n" for row in head + rows[start : start + 2 * MONTH])
        )
        data = workspace.load("in.csv", layout=layout, header=bool(head))
        data.release(out=f"{start}.csv", **policy)
        lines = (folder / f"{start}.csv").read_text().splitlines()[len(head) :]
        files.append([line.split(",") for line in lines])
    assert files[0][MONTH:] == files[1][:MONTH]
    assert len(files[1]) == 2 * MONTH and "" not in set().union(*files[1])


@pytest.mark.slow
def test_export_refuses_what_would_make_a_secret_evident_again(load):
    shop, erased = load(orders(0, 2 * MONTH)), POLICY | {"depth": "association"}
    one, same = shop.release(**erased), shop.release(**erased)
    other = shop.release(**POLICY | {"hide": "c, d"})
    one.export("one.csv")
    with pytest.raises(PolicyError, match="a => b is evident from the merged files"):
        other.export("other.csv")
    same.export("same.csv")


@pytest.mark.slow
def test_several_lines_that_moved_into_one_gap_keep_their_order(workspace):
    def baskets(first, last):
        for id in range(first, last):
            draw = random.Random(id)
            pairs = [(f"a{n}", f"z{n}") for n in range(4) if draw.random() < 0.2]
            common = [f"z{n}" for n in range(4) if draw.random() < 0.1]
            yield from ((id, x) for x in sorted({"m", *common, *sum(pairs, ())}))

    files = []
    for first in 0, 200:
        frame = pd.DataFrame(baskets(first, first + 400), columns=["id", "item"])
        data = workspace.load(frame, name="sales", basket="id", item="item")
        file = data.release(hide=[f"a{n} => z{n}" for n in range(4)]).to_frame()
        files.append(file[file["id"].between(200, 399)].values.tolist())
    assert files[0] == files[1]
