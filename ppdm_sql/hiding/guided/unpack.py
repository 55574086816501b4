"""From the rows and bitmaps that SQL returns to the arrays of a board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppdm_sql.hiding.guided.aims import Aim
from ppdm_sql.hiding.guided.board import (
    STEP,
    Board,
    Flags,
    Ints,
    Links,
    Patterns,
    firsts,
    totals,
)
from ppdm_sql.hiding.problem import Problem

_BLOCK = 63

Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Fetched:
    """The columns of the steps `lot_sizes`, `list_moves`, `list_watched`, `list_hits` and, where
    there is a confidence threshold, `near_rules`."""

    lots: Columns
    moves: Columns
    itemsets: Columns
    hits: Columns
    rules: Columns | None


def unpack(fetched: Fetched, problem: Problem, aims: Sequence[Aim], reach: int) -> Board:
    """Only what the moves can endanger stays on the board."""
    named = _named(problem, aims)
    lot_size = fetched.lots["size"]
    count, has_victim, is_watched = (
        _by_number(fetched.itemsets, column, 2 * len(named))
        for column in ("count", "has_victim", "is_watched")
    )
    headroom = count - problem.baseline.min_count

    cell_itemset, cell_lot, _, _ = _cells(fetched.hits)
    most = np.minimum(totals(cell_itemset, lot_size[cell_lot], len(count)), reach)
    is_mined = is_watched & (most > headroom)
    rules, was_mined, stakes = _rules(fetched.rules, problem, count, most, is_mined)
    # In a sample, a rule whose antecedent is watched stands for those whose antecedent is not.
    stands_for = 16 * int(has_victim.sum()) // max(1, int(is_watched.sum())) / 16
    weights = np.where(has_victim, is_watched * stands_for, 1)[rules.antecedent]
    rules, weights = rules[weights > 0], np.where(was_mined, weights, -weights)[weights > 0]

    needed = is_mined.copy()
    needed[rules.whole] = needed[rules.antecedent] = True
    needed &= most > 0
    needed[: 2 * len(named)] = needed[-1] = True
    renumbered = np.where(needed, np.cumsum(needed), needed.sum()) - 1
    hits = {name: column[needed[fetched.hits["number"]]] for name, column in fetched.hits.items()}
    cell_itemset, cell_lot, cells, first_cell = _cells(hits)

    row, bit = _set_bits(hits["word"])
    hit_cell = first_cell[row] + _bits_below(cells[row], bit)
    hit_move = hits["first_move"][row] + _bits_below(hits["moves"][row], bit)
    move_row, move_bit = _set_bits(fetched.moves["word"])
    move_item = fetched.moves["item"][move_row]
    serving = slice(np.searchsorted(row, np.searchsorted(hits["number"], len(aims))))
    links = _links(
        aims, cell_itemset[hit_cell[serving]], hit_move[serving], hit_cell[serving], move_item
    )
    by_move = np.sort(hit_move << 32 | hit_cell)
    return Board(
        lot_size=lot_size,
        lot_length=fetched.lots["length"],
        move_lot=fetched.moves["block"][move_row] * _BLOCK + move_bit,
        move_item=move_item,
        move_start=np.searchsorted(by_move, np.arange(len(move_item) + 1) << 32),
        hit_cell=by_move & (2**32 - 1),
        cell_itemset=renumbered[cell_itemset],
        cell_size=lot_size[cell_lot],
        links=links,
        goals=named[: len(aims)],
        protected=named[len(aims) :],
        headroom=headroom[needed],
        stakes=stakes[needed],
        is_mined=is_mined[needed],
        rules=replace(
            rules, whole=renumbered[rules.whole], antecedent=renumbered[rules.antecedent]
        ),
        rule_weights=weights,
        is_complete=bool((is_watched == has_victim).all()),
    )


def _by_number(itemsets: Columns, column: str, first: int) -> NDArray[Any]:
    """One more place at the end stands for all the itemsets that no move touches."""
    values = np.zeros(first + len(itemsets[column]) + 1, itemsets[column].dtype)
    values[itemsets["number"]] = itemsets[column]
    return values


def _named(problem: Problem, aims: Sequence[Aim]) -> Patterns:
    held = [(aim.goal, aim.min_count, aim.confidence) for aim in aims] + [
        (goal, goal.min_count, goal.thresholds.confidence_ratio()) for goal in problem.protected
    ]
    rows = [
        (n, len(held) + n, goal.count, goal.antecedent_count * bool(goal.antecedent), least, *ratio)
        for n, (goal, least, ratio) in enumerate(held)
    ]
    return Patterns(*np.array(rows, np.int64).T)


def _rules(
    near: Columns | None, problem: Problem, count: Ints, most: Ints, in_danger: Flags
) -> tuple[Patterns, Flags, Ints]:
    """The rules whose confidence is in play, which of them were mined, and the stakes."""
    none = np.zeros(0, np.int64)
    if near is None:
        return Patterns(*[none] * 7), np.zeros(0, bool), in_danger.astype(np.int64)
    whole, antecedent, was_mined = near["whole"], near["antecedent"], near["was_mined"]
    thresholds = problem.baseline.min_count, *problem.frequency.thresholds().confidence_ratio()
    rules = Patterns(
        whole,
        antecedent,
        count[whole],
        count[antecedent],
        *(np.full(len(whole), value) for value in thresholds),
    )
    unmoved = np.zeros_like(most)
    at_worst, at_best = rules.slack(most, unmoved)[1], rules.slack(unmoved, most)[1]
    in_play = np.where(was_mined, at_worst < 0, at_best >= 0)
    stakes = np.bincount(whole[was_mined & ~in_play], minlength=len(count))
    return rules[in_play], was_mined[in_play], stakes * in_danger


def _cells(hits: Columns) -> tuple[Ints, Ints, Ints, Ints]:
    """Each cell's itemset and lot; and for each row of hits, its cells' bitmap and first number."""
    is_first = firsts(hits["number"] << 32 | hits["block"])
    starts, group = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    words = np.bitwise_or.reduceat(hits["word"], starts)
    row, bit = _set_bits(words)
    sizes = np.bitwise_count(words).astype(np.int64)
    lot = hits["block"][starts][row] * _BLOCK + bit
    return hits["number"][starts][row], lot, words[group], (np.cumsum(sizes) - sizes)[group]


def _links(aims: Sequence[Aim], goal: Ints, move: Ints, cell: Ints, move_item: Ints) -> Links:
    left = [n << 32 | item for n, aim in enumerate(aims) for item in aim.goal.antecedent]
    in_antecedent = np.isin(goal << 32 | move_item[move], left)
    rest = np.array(
        [-((top - bottom) * STEP // bottom) for top, bottom in (a.confidence for a in aims)]
    )
    progress = np.concatenate([np.full(len(goal), STEP), np.where(in_antecedent, rest[goal], STEP)])
    way = np.concatenate([goal, goal + len(aims)])
    worthwhile = np.array([aim.ways for aim in aims]).T.ravel()
    kept = np.flatnonzero(worthwhile[way] & (progress > 0))
    return Links(way[kept], np.tile(move, 2)[kept], np.tile(cell, 2)[kept], progress[kept])


def _set_bits(words: Ints) -> tuple[Ints, Ints]:
    bits = np.unpackbits(words.astype("<i8").view(np.uint8), bitorder="little")
    places = np.flatnonzero(bits.view(bool))
    return places >> 6, places & 63


def _bits_below(words: Ints, bit: Ints) -> Ints:
    counts: Ints = np.bitwise_count(words & ((1 << bit) - 1)).astype(np.int64)
    return counts
