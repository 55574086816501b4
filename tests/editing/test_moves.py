"""Moves as they are written: totals hold, nothing marks a moved line, and the overlay undoes it."""

import random
from collections import Counter
from dataclasses import replace
from itertools import chain, groupby

import pytest
from editing.drafts import BASKET_FILE, baskets_of, draft_of, edited, long_table

from ppdm_sql.editing import overlay
from ppdm_sql.editing.rewrite import deletions, rewrite
from ppdm_sql.model.layouts import FLAGS, TABLE
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.store.star import build_star

ITEMS = [f"{'aB'[n % 2]}{n}" for n in range(5, 17)]
CATALOGUE = random.Random(0).sample(ITEMS, len(ITEMS))
SALES = long_table("store", "time", "quantity", "name")


def shop(seed, items=ITEMS, size=120):
    chance = random.Random(seed)
    return [chance.sample(items, chance.randint(1, 7)) for _ in range(size)]


def sales(baskets, seed=0):
    chance = random.Random(seed)
    return [
        (
            1000 + n,
            item,
            f"s{n % 5}",
            f"{1 + n // 9}/3/24 {8 + n % 9}:00",
            chance.randint(1, 60),
            item * 2,
        )
        for n, basket in enumerate(baskets)
        for item in basket
    ]


def with_moves(draft, seed=0, count=80):
    """Random moves that repeat no item and empty no basket."""
    chance, moves, used = random.Random(seed), [], set()
    baskets = baskets_of(draft.facts, draft.base.vocabulary)
    for _ in range(count):
        donor, receiver = chance.sample(range(len(baskets)), 2)
        for item in sorted(baskets[donor] - baskets[receiver])[:1]:
            ends = {(item, donor), (item, receiver)}
            if len(baskets[donor]) > 1 and not ends & used:
                baskets[donor].remove(item)
                baskets[receiver].add(item)
                moves.append((item, donor + 1, receiver + 1))
                used |= ends
    return edited(draft, *moves)


def released(draft):
    """The written rows. They must hold what the draft says, and restore exactly."""
    source, vocabulary = draft.base.rows, draft.base.vocabulary
    changes = rewrite(draft, deletions(draft))
    written = overlay.lay(source, changes)
    assert draft.tally["lines_moved"]
    found = baskets_of(build_star(written, vocabulary).facts, vocabulary)
    assert Counter(map(frozenset, found)) == Counter(
        map(frozenset, baskets_of(draft.facts, vocabulary))
    )
    back = overlay.undo(overlay.way_back(source, changes), written)
    assert sorted(back.table.rows()) == sorted(source.table.rows())
    return [cells for _, cells in sorted(written.table.rows())]


def runs(rows):
    return [list(run) for _, run in groupby(rows, key=lambda row: row[0])]


@pytest.mark.parametrize(
    ("items", "key"),
    [
        (ITEMS, str),
        (ITEMS, str.lower),
        (ITEMS, CATALOGUE.index),
        ([str(n) for n in range(5, 17)], int),
        ([str(n) for n in range(5, 17)], lambda label: -int(label)),
    ],
    ids=["text", "folded", "catalogue", "number", "falling"],
)
def test_sorted_baskets_stay_sorted(engine, items, key):
    baskets = [sorted(basket, key=key) for basket in shop(1, items)]
    after = released(with_moves(draft_of(engine, baskets)))
    assert all(basket == sorted(basket, key=key) for basket in after)
    assert Counter(chain(*after)) == Counter(chain(*baskets))


def test_in_unsorted_baskets_a_moved_line_stands_anywhere(engine):
    chance = random.Random(2)
    donors = [chance.sample(["a", *chance.sample(ITEMS, 3)], 4) for _ in range(300)]
    baskets = donors + [chance.sample(ITEMS, 2) for _ in range(300)]
    after = released(edited(draft_of(engine, baskets), *(("a", n, n + 300) for n in range(1, 301))))
    places = Counter(basket.index("a") for basket in after[300:])
    assert all(75 < places[place] < 125 for place in range(3))


def test_a_sorted_basket_among_unsorted_ones_stays_sorted(engine):
    baskets = [["z", "d", "x"], list("abcefgh"), *shop(3)]
    assert released(edited(draft_of(engine, baskets), ("d", 1, 2)))[1] == list("abcdefgh")


def test_repeats_and_spellings_travel(engine):
    draft = edited(draft_of(engine, [["Tea ", "x", "tea"], ["y"]]), ("tea", 1, 2))
    assert [sorted(basket) for basket in released(draft)] == [["x"], ["Tea ", "tea", "y"]]


def test_repeats_that_stand_together_stay_together(engine):
    baskets = [[item for item in basket for _ in range(1 + len(item) % 2)] for basket in shop(9)]
    after = released(with_moves(draft_of(engine, baskets)))
    assert all(len(list(groupby(basket))) == len(set(basket)) for basket in after)


@pytest.mark.parametrize("seed", range(2))
def test_a_line_keeps_its_own_columns_and_takes_the_baskets(engine, seed):
    rows = sales([basket + basket[:1] * (len(basket) == 3) for basket in shop(seed)], seed)
    after = released(with_moves(draft_of(engine, rows, SALES), seed))
    before = [list(map(str, row)) for row in rows]
    assert Counter((r[1], *r[4:]) for r in after) == Counter((r[1], *r[4:]) for r in before)
    assert {(r[0], *r[2:4]) for r in after} == {(r[0], *r[2:4]) for r in before}
    assert [run[0][0] for run in runs(after)] == [run[0][0] for run in runs(before)]


@pytest.mark.parametrize(
    "key",
    [
        lambda row: CATALOGUE.index(row[1]),
        lambda row: -int(row[4]),
        lambda row: (int(row[4]), row[1]),
    ],
    ids=["catalogue", "quantity", "quantity and item"],
)
def test_the_order_within_a_long_tables_baskets_holds(engine, key):
    rows = [(*row[:4], row[4] % 4, row[5]) for row in sales(shop(4))]
    rows = [row for run in runs(rows) for row in sorted(run, key=key)]
    after = runs(released(with_moves(draft_of(engine, rows, SALES))))
    assert len(after) == 120 and all(run == sorted(run, key=key) for run in after)


@pytest.mark.parametrize(
    "key",
    [
        lambda row: (row[1], int(row[0])),
        lambda row: (CATALOGUE.index(row[1]), row[2]),
        lambda row: (row[2], -int(row[4])),
    ],
    ids=["item and basket", "catalogue and store", "store and quantity"],
)
def test_a_table_whose_baskets_lie_apart_stays_sorted(engine, key):
    after = released(with_moves(draft_of(engine, sorted(sales(shop(5)), key=key), SALES)))
    assert after == sorted(after, key=key)


def test_in_a_shuffled_table_a_moved_row_is_not_beside_its_basket(engine):
    rows = sales(shop(6))
    random.Random(6).shuffle(rows)
    after = released(with_moves(draft_of(engine, rows, SALES)))
    assert len(runs(after)) > len(runs(rows)) - 5


def test_a_ticking_time_goes_on_rising(engine):
    rows = [
        (*row[:3], f"{row[3][:-2]}{10 + n // 2}", *row[4:])
        for run in runs(sales(shop(7)))
        for n, row in enumerate(run)
    ]
    for run in runs(released(with_moves(draft_of(engine, rows, SALES)))):
        times = [row[3] for row in run]
        assert times == sorted(times) and len({time[:-2] for time in times}) == 1


def test_baskets_of_one_line_exchange_it(engine):
    rows = [(n, "ab"[n % 2], f"s{n % 3}", f"{n % 2}.50") for n in range(1, 30)]
    draft = draft_of(engine, rows, long_table("store", "price"))
    after = released(edited(draft, ("b", 1, 2), ("a", 2, 1)))
    assert after[:2] == [["1", "a", "s1", "0.50"], ["2", "b", "s2", "1.50"]]
    draft = edited(draft_of(engine, ["a", "b"], BASKET_FILE), ("a", 1, 2), ("b", 2, 1))
    assert released(draft) == [["b"], ["a"]]


@pytest.mark.parametrize("seed", range(2))
def test_a_flags_cell_travels_and_the_other_columns_stay(engine, seed):
    columns, chance = ("age", *ITEMS), random.Random(seed)
    schema = SourceSchema(FLAGS, columns, ("VARCHAR",) * len(columns), items=tuple(ITEMS))
    schema = replace(schema, flags=dict.fromkeys(ITEMS, ("y", "n")))
    rows = [
        [str(n), *(chance.choice(["y", "Y"]) if item in basket else "n" for item in ITEMS)]
        for n, basket in enumerate(shop(seed))
    ]
    after = released(with_moves(draft_of(engine, rows, schema), seed))
    assert [row[0] for row in after] == [row[0] for row in rows]
    assert list(map(Counter, zip(*after, strict=True))) == list(
        map(Counter, zip(*rows, strict=True))
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_rows_of_a_table_exchange_values(engine, seed):
    chance = random.Random(seed)
    rows = [[f" {chance.choice('abc')}" for _ in "xyz"] for _ in range(30)]
    draft = draft_of(
        engine, rows, SourceSchema(TABLE, tuple("xyz"), ("VARCHAR",) * 3, items=tuple("xyz"))
    )
    for _ in range(4):
        (one, two), moves = chance.sample(range(6), 2), []
        for at in (at for at in (0, 1) if rows[one][at] != rows[two][at]):
            moves += [
                (f"{'xy'[at]}={rows[a][at][1]}", a + 1, b + 1) for a, b in ((one, two), (two, one))
            ]
            rows[one][at], rows[two][at] = rows[two][at], rows[one][at]
        draft = edited(draft, *moves)
    assert released(draft) == rows


def test_rows_without_an_order_are_restored_as_a_set(engine):
    ordered = draft_of(engine, sales(shop(8)), SALES)
    source = replace(ordered.base.rows, ordered=False)
    draft = with_moves(type(ordered).of(build_star(source)))
    changes = rewrite(draft, deletions(draft))
    written = overlay.lay(source, changes)
    assert len({(c[0], *c[2:4]) for _, c in written.table.rows()}) == 120
    back = overlay.undo(overlay.way_back(source, changes), written)
    assert back.fresh_digest() == source.digest != written.fresh_digest()
