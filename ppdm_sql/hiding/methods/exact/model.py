"""The problem as an integer program: hide every secret, and break as few patterns as possible."""

from dataclasses import dataclass

import numpy as np

from ppdm_sql.hiding.bounds import Linear
from ppdm_sql.hiding.methods.exact.program import Program, Term
from ppdm_sql.hiding.problem.arrays import Arrays, Ints, Patterns, ahead, totals

MOVES_PER_GROUP = 62
"""A group's moves are told apart by the bits of one word."""

_WITHIN_RESCUE = 3


@dataclass(frozen=True)
class Model:
    program: Program
    taken: Ints
    """The column of each candidate move."""
    broken: Term
    """Their sum is the number of broken patterns."""


def formulate(arrays: Arrays, moves: Ints, may_empty: int, near: Ints | None = None) -> Model:
    """The program over these moves, for arrays whose groups are single baskets.

    With `near`, how far some plan lowers each itemset, the program is a much easier one: what
    that plan keeps frequent has to stay so, and what it leaves far too rare is given up.
    """
    program = Program()
    taken = program.columns(len(moves))
    lowered, most = _lowered(program, arrays, moves, taken)
    if near is not None:
        is_kept = arrays.is_mined & (near <= arrays.headroom)
        most = np.where(is_kept, np.minimum(most, arrays.headroom), most)
        is_gone = arrays.is_mined & (near > arrays.headroom + _WITHIN_RESCUE)
        program.at_most(most, (lowered, 1))
        program.at_most(-arrays.headroom[is_gone] - 1, (lowered[is_gone], -1))
    counts = _Counts(program, lowered, most)

    secrets, protected = arrays.secrets, arrays.protected
    # A secret may be excused from all of its bounds but one. No count falls under a filler.
    is_real = np.array([(bound.on_antecedent > 0) | (bound.least > 0) for bound in secrets.bounds])
    excuses = [program.columns(len(secrets), is_real.sum(axis=0) > own) for own in is_real]
    program.at_most(len(excuses) - 1, *((excuse, 1) for excuse in excuses))
    for bound, excuse in zip(secrets.bounds, excuses, strict=True):
        counts.under(secrets, bound, excuse)
    never = np.repeat(program.columns(1, 0), len(protected))
    for bound in protected.bounds:
        counts.reach(protected, bound, never)

    itemsets = np.arange(len(most))
    sunk = program.columns(len(most), arrays.is_mined & (most > arrays.headroom))
    counts.frequent(
        itemsets[arrays.is_mined], arrays.headroom[arrays.is_mined], sunk[arrays.is_mined]
    )
    is_good = arrays.rule_weights > 0
    good, ghosts = arrays.rules[is_good], arrays.rules[~is_good]
    lost, risen = program.columns(len(good)), program.columns(len(ghosts))
    program.at_most(0, (sunk[good.whole], 1), (lost, -1))
    # `sunk` stands for the support of these rules, which leaves their confidence.
    counts.reach(good, good.bounds[-1], lost)
    # A ghost cannot appear if its itemset is infrequent, so there `sunk` may be 1 only if it is.
    under_ghosts = np.unique(ghosts.whole[arrays.is_mined[ghosts.whole]])
    program.at_most(
        0, (sunk[under_ghosts], arrays.headroom[under_ghosts] + 1), (lowered[under_ghosts], -1)
    )
    counts.under(ghosts, ghosts.bounds[-1], risen, sunk[ghosts.whole])

    _limit_emptying(program, arrays, moves, taken, may_empty)
    weights = np.concatenate([arrays.stakes, np.ones(len(arrays.rules))])
    return Model(program, taken, (np.concatenate([sunk, lost, risen]), weights))


@dataclass(frozen=True)
class _Counts:
    """Conditions on the lowered counts. Each is lifted where one of its `unless` columns is 1."""

    program: Program
    lowered: Ints
    most: Ints

    def frequent(self, itemsets: Ints, headroom: Ints, unless: Ints) -> None:
        lift = np.maximum(self.most[itemsets] - headroom, 0)
        self.program.at_most(headroom, (self.lowered[itemsets], 1), (unless, -lift))

    def reach(self, rules: Patterns, bound: Linear[Ints], unless: Ints) -> None:
        slack = bound.slack(rules.count, rules.antecedent_count)
        lift = np.maximum(self.most[rules.whole] * bound.on_count - slack, 0)
        self.program.at_most(slack, *self._fall(rules, bound, 1), (unless, -lift))

    def under(self, rules: Patterns, bound: Linear[Ints], *unless: Ints) -> None:
        slack = bound.slack(rules.count, rules.antecedent_count)
        lift = np.maximum(slack + 1 + self.most[rules.antecedent] * bound.on_antecedent, 0)
        self.program.at_most(
            -slack - 1, *self._fall(rules, bound, -1), *((u, -lift) for u in unless)
        )

    def _fall(self, rules: Patterns, bound: Linear[Ints], sign: int) -> tuple[Term, Term]:
        """What the moves take off each rule's slack."""
        whole, antecedent = self.lowered[rules.whole], self.lowered[rules.antecedent]
        return (whole, sign * bound.on_count), (antecedent, -sign * bound.on_antecedent)


def _lowered(program: Program, arrays: Arrays, moves: Ints, taken: Ints) -> tuple[Ints, Ints]:
    """The column that says how far each itemset falls, and the most that it can.

    Cells that the same moves hit share a column, which is 1 if any of those moves is taken.
    """
    groups = arrays.move_group[moves]
    by_group = np.argsort(groups, kind="stable")
    bit = np.empty_like(moves)
    bit[by_group] = ahead(groups[by_group], np.ones_like(moves))
    places, starts = arrays.hits_of(moves)
    hitter = np.repeat(np.arange(len(moves)), np.diff(starts, append=len(places)))
    cells, first_hit, cell = np.unique(
        arrays.hit_cell[places], return_index=True, return_inverse=True
    )
    masks = np.zeros(len(cells), np.int64)
    np.bitwise_or.at(masks, cell, 1 << bit[hitter])
    kinds, kind = np.unique([groups[hitter[first_hit]], masks], axis=1, return_inverse=True)
    kind = kind.ravel()

    is_hit = program.columns(kinds.shape[1], whole=False)
    member_of, member = np.divmod(np.unique(kind[cell] * len(moves) + hitter), len(moves))
    program.at_most(0, (taken[member], 1), (is_hit[member_of], -1))
    program.at_most(0, (is_hit, 1), (member_of, taken[member], -1))

    itemset = arrays.cell_itemset[cells]
    most = totals(itemset, arrays.cell_size[cells], len(arrays.headroom))
    lowered = program.columns(len(most), most, whole=False)
    program.at_most(0, (lowered, -1), (itemset, is_hit[kind], 1), equal=True)
    return lowered, most


def _limit_emptying(program: Program, arrays: Arrays, moves: Ints, taken: Ints, most: int) -> None:
    emptied = program.columns(len(arrays.group_size), arrays.may_empty)
    program.at_most(arrays.group_length - 1, (arrays.move_group[moves], taken, 1), (emptied, -1))
    program.at_most([most], (0 * emptied, emptied, 1))
