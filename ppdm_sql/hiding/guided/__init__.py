"""The default planner. It prices every removal by the patterns that it endangers."""

from ppdm_sql.editing.draft import EDIT_COLUMNS, Edits
from ppdm_sql.hiding.guided.aims import all_aims, next_batch
from ppdm_sql.hiding.guided.cut import cut
from ppdm_sql.hiding.guided.exchange import Exchange
from ppdm_sql.hiding.guided.first_plan import pick_victims
from ppdm_sql.hiding.guided.prices import Pricer
from ppdm_sql.hiding.guided.shortlist import form_lots, shortlist
from ppdm_sql.hiding.guided.survey import Survey
from ppdm_sql.hiding.guided.tally import Tally
from ppdm_sql.hiding.problem import Problem

# A wider shortlist is tried while a goal runs dry, a protected pattern breaks or a basket empties.
_WIDTHS = (1, 4, 16)


def plan(problem: Problem) -> Edits:
    aims = next_batch(all_aims(problem))
    need = sum(aim.need for aim in aims)
    if not need:
        return Edits(problem.local.put(EDIT_COLUMNS, []))
    survey = Survey(problem, aims)
    attempts = []
    for width in _WIDTHS:
        lots = form_lots(survey, shortlist(survey, width), width)
        piece = cut(survey, lots, reach=need + need // 2)
        pricer = Pricer(Tally(piece.board))
        pick_victims(problem.local, pricer)
        score, taken = Exchange(pricer).refine()
        attempts.append((score, piece, taken))
        if score.is_sound or piece.board.lot_size.sum() >= sum(a.goal.count for a in aims):
            break
    _, piece, taken = min(attempts, key=lambda attempt: attempt[0])
    return Edits(piece.removals(taken))
