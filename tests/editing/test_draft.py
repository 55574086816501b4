import pytest
from editing.drafts import baskets_of, draft_of, edited, long_table

from ppdm_sql.editing.columns import basket_columns
from ppdm_sql.model.schema import Dimension


def now(draft):
    return baskets_of(draft.facts, draft.base.vocabulary)


def counts(draft):
    return tuple(draft.tally[name] for name in ("lines_moved", "items_removed", "items_added"))


@pytest.mark.parametrize(
    ("calls", "moves"),
    [
        ([[(1, 2)]], [(1, 2)]),
        ([[(1, 2)], [(2, 3)]], [(1, 3)]),
        ([[(2, 3), (1, 2)]], [(1, 3)]),
        ([[(1, 2)], [(2, 1)]], []),
        ([[(1, 2)], [(4, 1)]], [(4, 2)]),
        ([[(1, 2)], [(2, 3), (4, 2)]], [(1, 2), (4, 3)]),
    ],
)
def test_chains_of_moves_become_one(engine, calls, moves):
    draft = draft_of(engine, ["ax", "x", "x", "ax"])
    for call in calls:
        draft = edited(draft, *(("a", *ends) for ends in call))
    assert [
        sorted(ends) for ends in zip(*(row[1:] for row in draft.moves.rows()), strict=True)
    ] == [sorted(ends) for ends in zip(*moves, strict=True)]
    assert counts(draft) == (len(moves), 0, 0)
    assert sum("a" in basket for basket in now(draft)) == 2


def test_removals_mix_with_moves(engine):
    draft = edited(draft_of(engine, ["abx", "x"]), ("a", 1, 2), removed=[(1, "b")])
    assert (now(draft), counts(draft)) == ([{"x"}, {"a", "x"}], (1, 1, 0))
    draft = edited(draft, removed=[(2, "a")])
    assert (now(draft), counts(draft)) == ([{"x"}, {"x"}], (0, 2, 0))


def test_categories_follow_on_both_sides(engine):
    kinds = (("a", "fruit"), ("b", "fruit"), ("x", "rest"))
    dimension = Dimension(("sku", "kind"), ("VARCHAR",) * 2, kinds, "sku", attributes=("kind",))
    draft = edited(draft_of(engine, ["ax", "x", "bx"], dimension=dimension), ("a", 1, 2))
    assert ["kind=fruit" in basket for basket in now(draft)] == [False, True, True]
    draft = edited(draft, ("b", 3, 1))
    assert ["kind=fruit" in basket for basket in now(draft)] == [True, True, False]
    assert counts(draft) == (2, 0, 0)


def test_a_lines_attribute_travels_and_a_baskets_stays(engine):
    rows = [(n, x, f"s{n % 2}", "yes" if x == "a" else "no") for n in range(1, 20) for x in "ax"]
    rows += [(20, "x", "s0", "no")]
    schema = long_table("store", "offer", attributes=("store", "offer"))
    after = now(edited(draft_of(engine, rows, schema), ("a", 1, 20)))
    assert after[0] == {"x", "store=s1", "offer=no"}
    assert after[-1] == {"a", "x", "store=s0", "offer=no", "offer=yes"}


def test_new_cells_keep_the_moves_that_they_still_allow(engine):
    draft = edited(draft_of(engine, ["abx", "x"]), ("a", 1, 2), ("b", 1, 2))
    draft = draft.with_rows(draft_of(engine, ["acx", "x"]).base.rows)
    assert (now(draft), counts(draft)) == ([{"c", "x"}, {"a", "x"}], (1, 0, 0))


@pytest.mark.parametrize("lengths", [(3, 4), (1,) * 30 + (2,), (1,)], ids=str)
def test_basket_columns_are_told_from_line_columns(engine, lengths):
    rows = []
    for n in range(300):
        for line in range(lengths[n % len(lengths)]):
            item, quantity = (n * 7 + line) % 11, 2 if (n + line) % 19 == 0 else 1
            time = f"2024-01-{n // 11 + 1:02} {9 + n % 11}:{10 + line}"
            rows.append((n, item, quantity, f"{item}.99", f"name {item}", 100 + n % 13, time))
    schema = long_table("quantity", "price", "name", "customer", "time")
    rows = [(*row[:-1], row[-1].replace("-01-", f"-0{1 + row[0] % 2}-")) for row in rows]
    assert basket_columns(draft_of(engine, rows, schema).base) == ("customer", "time")
