"""The first plan: SQL picks the cheapest victims in rounds, at prices that follow the counts."""

from itertools import chain, repeat

import numpy as np

from ppdm_sql.engine import LocalEngine
from ppdm_sql.hiding.guided.board import STEP
from ppdm_sql.hiding.guided.prices import Pricer
from ppdm_sql.hiding.guided.tally import UNIT

# Each round takes one part in so many of what is still needed.
_PARTS = (3, 2)
_BLUR = 0.3


def pick_victims(local: LocalEngine, pricer: Pricer) -> None:
    """Take moves until every goal is hidden or has none left."""
    tally = pricer.tally
    board, links = tally.board, tally.board.links
    goal = links.way % len(board.goals)
    for parts in chain(_PARTS, repeat(1)):
        needs = tally.needs()
        offered = np.flatnonzero((needs.min(axis=0) > 0)[goal] & (tally.hits[links.cell] == 0))
        if not len(offered):
            return
        moves, places = np.unique(links.move[offered], return_inverse=True)
        costs = tally.costs(pricer.prices(_BLUR), moves, taken=False) + UNIT // STEP
        offers = {
            "goal": goal[offered],
            "way": links.way[offered],
            "need": needs.ravel()[links.way[offered]],
            "move": moves[places],
            "lot": board.move_lot[moves][places],
            "baskets": board.move_size[moves][places],
            "progress": links.progress[offered],
            "cost": costs[places],
        }
        picked = local.arrays(
            "hiding/guided/first_plan:pick", offers=local.put_object(offers), parts=parts
        )
        tally.take(picked["move"])
