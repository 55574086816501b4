"""Cut a board out of a problem: SQL finds what the moves can endanger, and indexes it."""

from dataclasses import dataclass

from ppdm_sql.engine import Table
from ppdm_sql.hiding.guided.board import Board, Flags
from ppdm_sql.hiding.guided.shortlist import Lots
from ppdm_sql.hiding.guided.survey import Survey
from ppdm_sql.hiding.guided.unpack import Fetched, unpack

# Dense data has more itemsets than are worth watching. These bound the index and the rules.
_MOST_HITS = 5_000_000
_HITS_PER_RULE = 2


@dataclass(frozen=True)
class Cut:
    board: Board
    lots: Lots

    def removals(self, taken: Flags) -> Table:
        """(basket, item, present) for the moves that are taken."""
        local, board = self.lots.table.engine.local, self.board
        moves = local.put_object({"lot": board.move_lot[taken], "item": board.move_item[taken]})
        return local.make("hiding/guided/cut:removals", lots=self.lots.table, moves=moves)


def cut_board(survey: Survey, lots: Lots, reach: int) -> Cut:
    """The board for plans that lower no count by more than `reach`."""
    problem, local = survey.problem, survey.problem.local
    thresholds = problem.frequency.thresholds()
    lines = local.view("hiding/guided/cut:lot_lines", lots=lots.table)
    bitmaps = local.make("mining/itemsets:item_bitmaps", lines=lines, items=survey.items)
    holders = local.make("hiding/guided/cut:holders", indexed=survey.indexed, bitmaps=bitmaps)
    moves = local.make(
        "hiding/guided/cut:moves",
        named=survey.named,
        holders=holders,
        bitmaps=bitmaps,
        bystanders=list(survey.bystanders),
    )
    index = local.make(
        "hiding/guided/cut:index", indexed=survey.indexed, holders=holders, moves=moves
    )
    watched = local.make(
        "hiding/guided/cut:watched",
        nearby=survey.nearby,
        index=index,
        largest_lot=lots.largest,
        reach=reach,
        hits_per_rule=0 if thresholds.confidence is None else _HITS_PER_RULE,
        most=_MOST_HITS,
    )
    rules = None
    if thresholds.confidence is not None:
        top, bottom = thresholds.confidence_ratio()
        rules = local.arrays(
            "hiding/guided/cut:near_rules",
            watched=watched,
            subsets=problem.present.subsets,
            doomed=survey.doomed,
            top=top,
            bottom=bottom,
        )
    fetched = Fetched(
        local.arrays("hiding/guided/cut:lot_sizes", lots=lots.table),
        local.arrays("hiding/guided/cut:list_moves", moves=moves),
        local.arrays("hiding/guided/cut:list_watched", watched=watched),
        local.arrays(
            "hiding/guided/cut:list_hits", index=index, watched=watched, named=survey.first_nearby
        ),
        rules,
    )
    return Cut(unpack(fetched, problem, survey.aims, reach), lots)
