"""The default planner. It prices every removal by the patterns that it endangers."""

from dataclasses import dataclass

from ppdm_sql.editing.draft import EDIT_COLUMNS, Edits
from ppdm_sql.hiding.guided.aims import all_aims, next_batch
from ppdm_sql.hiding.guided.board import Flags
from ppdm_sql.hiding.guided.cut import Cut, cut_board
from ppdm_sql.hiding.guided.exchange import refine
from ppdm_sql.hiding.guided.first_plan import pick_victims
from ppdm_sql.hiding.guided.prices import Pricer
from ppdm_sql.hiding.guided.shortlist import form_lots, list_baskets
from ppdm_sql.hiding.guided.survey import Survey
from ppdm_sql.hiding.guided.tally import Score, Tally
from ppdm_sql.hiding.problem import Problem

# A wider shortlist is tried while a goal runs dry, a protected pattern breaks or a basket empties.
_WIDTHS = (1, 4, 16)


@dataclass(frozen=True)
class Attempt:
    width: int
    cut: Cut
    score: Score
    taken: Flags

    def edits(self) -> Edits:
        return Edits(self.cut.removals(self.taken))


def plan(problem: Problem) -> Edits:
    aims = next_batch(all_aims(problem))
    if not any(aim.need for aim in aims):
        return Edits(problem.local.put(EDIT_COLUMNS, []))
    return search(Survey(problem, aims)).edits()


def search(survey: Survey) -> Attempt:
    """The best plan for the survey's aims, of which at least one is open."""
    attempts: list[Attempt] = []
    for width in _WIDTHS:
        lots = form_lots(survey, list_baskets(survey, width), width)
        if attempts and lots.table.count() == attempts[-1].cut.lots.table.count():
            break
        # Slower ways of hiding take more removals than the least that are needed.
        piece = cut_board(survey, lots, reach=3 * sum(aim.need for aim in survey.aims) // 2)
        pricer = Pricer(Tally(piece.board))
        pick_victims(survey.problem.local, pricer)
        attempts.append(Attempt(width, piece, *refine(pricer)))
        if attempts[-1].score.is_sound:
            break
    return min(attempts, key=lambda attempt: attempt.score)
