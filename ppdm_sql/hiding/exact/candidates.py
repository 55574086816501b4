"""The removals that the integer program chooses among."""

from dataclasses import dataclass

import numpy as np

from ppdm_sql.engine import Table
from ppdm_sql.hiding.exact.model import MOVES_PER_LOT
from ppdm_sql.hiding.guided import Attempt
from ppdm_sql.hiding.guided.board import STEP, Board, Flags, Ints, ahead
from ppdm_sql.hiding.guided.cut import Cut, cut_board
from ppdm_sql.hiding.guided.prices import Pricer
from ppdm_sql.hiding.guided.shortlist import form_lots, list_baskets
from ppdm_sql.hiding.guided.survey import Survey
from ppdm_sql.hiding.guided.tally import Tally
from ppdm_sql.model.feedback import counted

# Up to this many baskets, every line is a candidate: an edit elsewhere can rescue a rule.
_FEW_BASKETS = 100
# Beyond this many hits the solver would not get past its first relaxation.
_MOST_HITS = 150_000
_BLUR = 0.1


@dataclass(frozen=True)
class Candidates:
    cut: Cut
    moves: Ints
    start: Flags
    """By move of the board: the guided plan."""
    description: str


def find_candidates(survey: Survey, guided: Attempt) -> Candidates:
    problem, width = survey.problem, 2 * guided.width
    if is_small := problem.facts.baskets <= _FEW_BASKETS:
        survey, listed = _everything(survey)
    else:
        listed = list_baskets(survey, width)
    lots = form_lots(survey, listed, width, merged=False)
    piece = cut_board(survey, lots, reach=problem.facts.baskets)
    board = piece.board
    edited = problem.local.arrays(
        "hiding/exact/candidates:edited_lots", edits=guided.edits().items, lots=lots.table
    )
    start = np.isin(board.move_lot << 32 | board.move_item, edited["lot"] << 32 | edited["item"])
    moves = _affordable(board, start)
    if len(moves) < len(start):
        which = "the guided plan and its cheapest alternatives"
    elif is_small:
        which = "any item from any basket, short of emptying more baskets than guided does"
    elif len(board.lot_size) == _baskets_of(survey.supporters).count():
        which = "a hidden pattern's items, from any basket that holds it"
    else:
        which = f"a hidden pattern's items, from {len(board.lot_size):,} baskets that hold one"
    return Candidates(piece, moves, start, f"{counted(len(moves), 'candidate removal')} ({which})")


def _baskets_of(supporters: Table) -> Table:
    return supporters.engine.view("hiding/exact/candidates:every_basket", supporters=supporters)


def _everything(survey: Survey) -> tuple[Survey, Table]:
    problem = survey.problem
    frequent = problem.local.rows(
        "hiding/exact/candidates:frequent_items",
        itemsets=problem.present.table,
        min_count=problem.baseline.min_count,
    )
    free = tuple(item for (item,) in frequent if item not in problem.locked)
    wanted = [aim.goal.items for aim in survey.aims] + [(item,) for item in free]
    listed = _baskets_of(problem.baskets_holding(wanted)).store()
    return Survey(problem, survey.aims, free), listed


def _affordable(board: Board, start: Flags) -> Ints:
    """The moves of the start, and then each goal's cheapest in proportion to its need."""
    tally, links = Tally(board), board.links
    needs = np.maximum(tally.needs().min(axis=0), STEP)
    pricer = Pricer(tally)
    tally.reset(start)
    costs = tally.costs(pricer.prices(_BLUR), links.move, taken=False)
    order = np.lexsort((costs, links.way))
    depth = (
        ahead(links.way[order], np.full(len(order), STEP)) / needs[links.way[order] % len(needs)]
    )
    urgency = np.full(len(start), np.inf)
    np.minimum.at(urgency, links.move[order], depth)
    moves = np.lexsort((urgency, ~start))
    hits = board.move_hits
    moves = moves[np.cumsum(hits[moves]) <= max(_MOST_HITS, 2 * hits[start].sum())]
    moves = moves[np.argsort(board.move_lot[moves], kind="stable")]
    return np.sort(moves[ahead(board.move_lot[moves], np.ones_like(moves)) < MOVES_PER_LOT])
