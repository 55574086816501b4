"""From fetched rows and bitmaps to the problem arrays."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppdm_sql.hiding.bounds import Confidence, Linear, Support
from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.hiding.problem.affected import Affected
from ppdm_sql.hiding.problem.arrays import (
    STEP,
    Arrays,
    Flags,
    Ints,
    Links,
    Patterns,
    firsts,
    totals,
)
from ppdm_sql.hiding.problem.batches import worth_trying
from ppdm_sql.hiding.problem.task import Problem

_BLOCK = 63
# A pattern with fewer bounds than others is filled up with one that it always reaches.
_FILLER = Linear(1, 0, 0)
# Ties are broken by a bound's number, so there is room for both thresholds even if one is unused.
_LEAST_BOUNDS = 2

Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Fetched:
    """The columns of `Hits`, and of the steps `group_sizes`, `list_watched` and, where there is a
    confidence threshold, `near_rules`."""

    groups: Columns
    moves: Columns
    itemsets: Columns
    hits: Columns
    rules: Columns | None


def unpack(fetched: Fetched, affected: Affected, reach: int) -> Arrays:
    """Itemsets and rules that no move can endanger are left out."""
    problem, secrets = affected.problem, affected.secrets
    named = _named([*secrets, *problem.protected])
    group_size = fetched.groups["size"]
    count, has_victim, is_watched = (
        _by_number(fetched.itemsets, column, 2 * len(named))
        for column in ("count", "has_victim", "is_watched")
    )
    headroom = count - problem.baseline.min_count

    cell_itemset, cell_group, _, _ = _cells(fetched.hits)
    most = np.minimum(totals(cell_itemset, group_size[cell_group], len(count)), reach)
    is_mined = is_watched & (most > headroom)
    rules, was_mined, stakes = _rules(fetched.rules, problem, count, most, is_mined)
    # If only a sample is watched, its rules are weighted up to stand for the rest.
    stands_for = 16 * int(has_victim.sum()) // max(1, int(is_watched.sum())) / 16
    weights = np.where(has_victim, is_watched * stands_for, 1)[rules.antecedent]
    rules, weights = rules[weights > 0], np.where(was_mined, weights, -weights)[weights > 0]

    needed = is_mined.copy()
    needed[rules.whole] = needed[rules.antecedent] = True
    needed &= most > 0
    needed[: 2 * len(named)] = needed[-1] = True
    renumbered = np.where(needed, np.cumsum(needed), needed.sum()) - 1
    hits = {name: column[needed[fetched.hits["number"]]] for name, column in fetched.hits.items()}
    cell_itemset, cell_group, cells, first_cell = _cells(hits)

    row, bit = _set_bits(hits["word"])
    hit_cell = first_cell[row] + _bits_below(cells[row], bit)
    hit_move = hits["first_move"][row] + _bits_below(hits["moves"][row], bit)
    move_row, move_bit = _set_bits(fetched.moves["word"])
    move_item = fetched.moves["item"][move_row]
    serving = slice(np.searchsorted(row, np.searchsorted(hits["number"], len(secrets))))
    links = _links(
        secrets,
        named[: len(secrets)],
        cell_itemset[hit_cell[serving]],
        hit_move[serving],
        hit_cell[serving],
        move_item,
    )
    by_move = np.sort(hit_move << 32 | hit_cell)
    return Arrays(
        group_size=group_size,
        group_length=fetched.groups["length"],
        move_group=fetched.moves["block"][move_row] * _BLOCK + move_bit,
        move_item=move_item,
        move_start=np.searchsorted(by_move, np.arange(len(move_item) + 1) << 32),
        hit_cell=by_move & (2**32 - 1),
        cell_itemset=renumbered[cell_itemset],
        cell_size=group_size[cell_group],
        links=links,
        secrets=named[: len(secrets)],
        protected=named[len(secrets) :],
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
    """A column indexed by itemset number. An extra last entry is for all untouched itemsets."""
    values = np.zeros(first + len(itemsets[column]) + 1, itemsets[column].dtype)
    values[itemsets["number"]] = itemsets[column]
    return values


def _named(patterns: Sequence[Counted]) -> Patterns:
    numbers = np.arange(len(patterns))
    counts = np.array([(one.count, one.antecedent_count) for one in patterns], np.int64).T
    bounds = []
    for place in range(max(_LEAST_BOUNDS, *(len(one.inequalities) for one in patterns))):
        row = (one.inequalities[place:] or [_FILLER] for one in patterns)
        coefficients = [(b.on_count, b.on_antecedent, b.least) for b, *_ in row]
        bounds.append(Linear(*np.array(coefficients, np.int64).T))
    return Patterns(numbers, numbers + len(patterns), counts[0], counts[1], bounds)


def _rules(
    near: Columns | None, problem: Problem, count: Ints, most: Ints, in_danger: Flags
) -> tuple[Patterns, Flags, Ints]:
    """The rules that could cross the confidence threshold, which were mined, and `stakes`."""
    none = np.zeros(0, np.int64)
    if near is None:
        return (
            Patterns(none, none, none, none, [Linear(none, none, none)] * _LEAST_BOUNDS),
            np.zeros(0, bool),
            in_danger.astype(np.int64),
        )
    whole, antecedent, was_mined = near["whole"], near["antecedent"], near["was_mined"]
    thresholds, baskets = problem.frequency.thresholds(), problem.baseline.baskets
    support, confidence = (
        Linear(*(np.full(len(whole), value) for value in astuple(kind(thresholds).linear(baskets))))
        for kind in (Support, Confidence)
    )
    rules = Patterns(whole, antecedent, count[whole], count[antecedent], [support, confidence])
    at_worst = confidence.slack(rules.count - most[whole], rules.antecedent_count)
    at_best = confidence.slack(rules.count, rules.antecedent_count - most[antecedent])
    in_play = np.where(was_mined, at_worst < 0, at_best >= 0)
    stakes = np.bincount(whole[was_mined & ~in_play], minlength=len(count))
    return rules[in_play], was_mined[in_play], stakes * in_danger


def _cells(hits: Columns) -> tuple[Ints, Ints, Ints, Ints]:
    """Each cell's itemset and group. For each row of hits, its cells' bitmap and first number."""
    is_first = firsts(hits["number"] << 32 | hits["block"])
    starts, run = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    words = np.bitwise_or.reduceat(hits["word"], starts)
    row, bit = _set_bits(words)
    sizes = np.bitwise_count(words).astype(np.int64)
    group = hits["block"][starts][row] * _BLOCK + bit
    return hits["number"][starts][row], group, words[run], (np.cumsum(sizes) - sizes)[run]


def _links(
    secrets: Sequence[Counted],
    patterns: Patterns,
    secret: Ints,
    move: Ints,
    cell: Ints,
    move_item: Ints,
) -> Links:
    """From the hits on the secrets' own itemsets, one link for each bound that a hit serves."""
    left = [n << 32 | item for n, one in enumerate(secrets) for item in one.antecedent]
    in_antecedent = np.isin(secret << 32 | move_item[move], left)
    slower = np.array([-(-b.slope(True) * STEP // b.on_count) for b in patterns.bounds])
    progress = np.where(in_antecedent, slower[:, secret], STEP)
    worthwhile = np.zeros(slower.shape, bool)
    for number, flags in enumerate(map(worth_trying, secrets)):
        worthwhile[: len(flags), number] = flags
    place, hit = np.nonzero(worthwhile[:, secret] & (progress > 0))
    return Links(place * len(secrets) + secret[hit], move[hit], cell[hit], progress[place, hit])


def _set_bits(words: Ints) -> tuple[Ints, Ints]:
    bits = np.unpackbits(words.astype("<i8").view(np.uint8), bitorder="little")
    places = np.flatnonzero(bits.view(bool))
    return places >> 6, places & 63


def _bits_below(words: Ints, bit: Ints) -> Ints:
    counts: Ints = np.bitwise_count(words & ((1 << bit) - 1)).astype(np.int64)
    return counts
