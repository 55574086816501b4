"""The first plan: SQL picks the cheapest victims in rounds, at prices that follow the counts."""

from itertools import chain, repeat

import numpy as np

from ppdm_sql.engine import LocalEngine
from ppdm_sql.hiding.problem.arrays import STEP
from ppdm_sql.hiding.problem.prices import Pricer
from ppdm_sql.hiding.problem.state import UNIT

# The first rounds cover a third and a half of what is still needed, and later ones all of it.
_PARTS = (3, 2)
_SMOOTHING = 0.3


def pick_victims(local: LocalEngine, pricer: Pricer) -> None:
    """Take moves until every secret is hidden or has none left."""
    state = pricer.state
    arrays, links = state.arrays, state.arrays.links
    secret = links.bound % len(arrays.secrets)
    for parts in chain(_PARTS, repeat(1)):
        needs = state.needs()
        offered = np.flatnonzero((needs.min(axis=0) > 0)[secret] & (state.hits[links.cell] == 0))
        if not len(offered):
            return
        moves, places = np.unique(links.move[offered], return_inverse=True)
        costs = state.costs(pricer.prices(_SMOOTHING), moves, taken=False) + UNIT // STEP
        offers = {
            "secret": secret[offered],
            "bound": links.bound[offered],
            "need": needs.ravel()[links.bound[offered]],
            "move": moves[places],
            "basket_group": arrays.move_group[moves][places],
            "baskets": arrays.move_size[moves][places],
            "progress": links.progress[offered],
            "cost": costs[places],
        }
        picked = local.arrays(
            "hiding/methods/guided/first_plan:pick", offers=local.put_object(offers), parts=parts
        )
        state.take(picked["move"])
