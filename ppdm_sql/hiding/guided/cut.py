"""Cut a board out of a problem: SQL finds what the moves can endanger, and indexes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ppdm_sql.engine import Table
from ppdm_sql.hiding.guided.aims import Aim
from ppdm_sql.hiding.guided.board import Board, Flags
from ppdm_sql.hiding.guided.shortlist import Shortlist
from ppdm_sql.hiding.guided.unpack import Fetched, unpack
from ppdm_sql.hiding.problem import Problem
from ppdm_sql.mining.counts import Keys

# Dense data has more itemsets than are worth watching. These bound the index and the rules.
_MOST_MEMBERS = 500_000
_MOST_HITS = 5_000_000
_HITS_PER_RULE = 8

_NAMED_COLUMNS = {"number": "INTEGER", "items": "INTEGER[]", "victims": "INTEGER[]"}
_SECRET_COLUMNS = {"items": "INTEGER[]", "antecedent": "INTEGER[]", "sinks": "BOOLEAN"}


@dataclass(frozen=True)
class Cut:
    board: Board
    lots: Table
    """(basket, lot, length, items)"""

    def removals(self, taken: Flags) -> Table:
        """(basket, item, present) for the moves that are taken."""
        local, board = self.lots.engine.local, self.board
        moves = local.put_object({"lot": board.move_lot[taken], "item": board.move_item[taken]})
        return local.make("hiding/guided/removals", lots=self.lots, moves=moves)


def cut(
    problem: Problem, aims: Sequence[Aim], shortlist: Shortlist, reach: int, also: Keys = ()
) -> Cut:
    """The board on which no count falls by more than `reach`.

    A move takes an aim's victim from its supporters, or an item of `also` from any lot.
    """
    local, present, thresholds = problem.local, problem.present, problem.frequency.thresholds()
    # The aims and the protected patterns come first among the itemsets, then their antecedents.
    goals = [*(aim.goal for aim in aims), *problem.protected]
    sides = [goal.items for goal in goals] + [goal.antecedent for goal in goals]
    victims = [aim.victims for aim in aims] + [()] * (len(sides) - len(aims))
    named = local.put(
        _NAMED_COLUMNS, [(n, list(sides[n]), list(victims[n])) for n in range(len(sides))]
    )
    doomed = local.make("hiding/guided/doomed", itemsets=present.table, secrets=_secrets(problem))
    nearby = local.make(
        "hiding/guided/nearby",
        present=present.table,
        baseline=problem.baseline.table,
        doomed=doomed,
        victims=sorted(set(also).union(*victims)),
        min_count=problem.baseline.min_count,
        first=len(sides),
        most=_MOST_MEMBERS,
    )
    members = local.make("hiding/guided/members", named=named, nearby=nearby)
    lots = shortlist.lots(members)
    lines = local.view("hiding/guided/lot_lines", lots=lots)
    bitmaps = local.make("mining/item_bitmaps", lines=lines, items=members)
    holders = local.make("mining/holders", members=members, bitmaps=bitmaps)
    moves = local.make(
        "hiding/guided/moves", named=named, holders=holders, bitmaps=bitmaps, also=list(also)
    )
    index = local.make("hiding/guided/index", members=members, holders=holders, moves=moves)
    watched = local.make(
        "hiding/guided/watched",
        nearby=nearby,
        index=index,
        largest_lot=shortlist.largest_lot,
        reach=reach,
        hits_per_rule=0 if thresholds.confidence is None else _HITS_PER_RULE,
        most=_MOST_HITS,
    )
    rules = None
    if thresholds.confidence is not None:
        top, bottom = thresholds.confidence_ratio()
        rules = local.arrays(
            "hiding/guided/near_rules",
            watched=watched,
            subsets=present.subsets,
            doomed=doomed,
            top=top,
            bottom=bottom,
        )
    fetched = Fetched(
        local.arrays("hiding/guided/lot_sizes", lots=lots),
        local.arrays("hiding/guided/list_moves", moves=moves),
        local.arrays("hiding/guided/list_watched", watched=watched),
        local.arrays("hiding/guided/list_hits", index=index, watched=watched, named=len(sides)),
        rules,
    )
    return Cut(unpack(fetched, problem, aims, reach), lots)


def _secrets(problem: Problem) -> Table:
    """A secret sinks if hiding it is bound to leave its itemset infrequent."""
    rows = [
        (
            list(goal.items),
            list(goal.antecedent),
            goal.count - Aim.of(goal, problem).need < problem.baseline.min_count,
        )
        for goal in problem.goals
    ]
    return problem.local.put(_SECRET_COLUMNS, rows)
