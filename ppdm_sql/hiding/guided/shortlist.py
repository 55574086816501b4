"""Fetch the few baskets worth editing, and put those that look alike into lots."""

from dataclasses import dataclass

from ppdm_sql.engine import Table
from ppdm_sql.hiding.guided.aims import DEPTH
from ppdm_sql.hiding.guided.survey import Survey

# Small problems can afford a wider choice than their needs call for. All goals share these.
_SPARE_BASKETS = 20_000
_SPARE_KINDS = 2_000
# No lot holds more than one part in so many of all that is needed.
_LOT_PARTS = 100

_QUOTA_COLUMNS = {"goal": "INTEGER", "depth": "BIGINT"}


@dataclass(frozen=True)
class Lots:
    table: Table
    """(basket, lot, length, items), local."""
    largest: int


def list_baskets(survey: Survey, width: int) -> Table:
    """(basket, tie, spare), on the data's engine: the shortest supporters of each aim.

    There are more of them as `width` grows from 1.
    """
    problem, aims = survey.problem, survey.aims
    depths = [(goal, width * DEPTH * (aim.need + 1)) for goal, aim in enumerate(aims)]
    return problem.engine.make(
        "hiding/guided/shortlist:shortlist",
        supporters=survey.supporters,
        quotas=problem.local.put(_QUOTA_COLUMNS, depths),
        spare=width * _SPARE_BASKETS // len(aims),
    )


def form_lots(survey: Survey, listed: Table, width: int, *, merged: bool = True) -> Lots:
    """Without `merged`, each basket is a lot."""
    problem, need = survey.problem, sum(aim.need for aim in survey.aims)
    largest = max(1, merged * need // (_LOT_PARTS * width**2))
    table = problem.local.make(
        "hiding/guided/shortlist:lots",
        listed=problem.local.take(listed),
        lines=problem.lines(listed),
        items=survey.items,
        spare_kinds=width * _SPARE_KINDS,
        largest=largest,
    )
    return Lots(table, largest)
