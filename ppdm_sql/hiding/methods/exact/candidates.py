"""The removals that the integer program chooses among."""

from dataclasses import dataclass, replace

import numpy as np

from ppdm_sql.engine import Table
from ppdm_sql.hiding.methods.exact.model import MOVES_PER_GROUP
from ppdm_sql.hiding.problem.affected import Affected
from ppdm_sql.hiding.problem.arrays import STEP, Arrays, Flags, Ints, ahead
from ppdm_sql.hiding.problem.index import Attempt, Subproblem, build_subproblem
from ppdm_sql.hiding.problem.prices import Pricer
from ppdm_sql.hiding.problem.shortlist import form_groups, list_baskets
from ppdm_sql.hiding.problem.state import PlanState
from ppdm_sql.model.feedback import counted

# Up to this many baskets, every line is a candidate: an edit elsewhere can rescue a rule.
_FEW_BASKETS = 100
# Beyond this many hits the solver would not get past its first relaxation.
_MOST_HITS = 150_000
_SMOOTHING = 0.1


@dataclass(frozen=True)
class Candidates:
    subproblem: Subproblem
    moves: Ints
    start: Flags
    """By move: whether the guided plan takes it."""
    description: str


def find_candidates(affected: Affected, guided: Attempt) -> Candidates:
    problem, width = affected.problem, 2 * guided.width
    if is_small := problem.facts.baskets <= _FEW_BASKETS:
        affected, listed = _everything(affected)
    else:
        listed = list_baskets(affected, width)
    groups = form_groups(affected, listed, width, merged=False)
    subproblem = build_subproblem(affected, groups, reach=problem.facts.baskets)
    arrays = subproblem.arrays
    edited = problem.local.arrays(
        "hiding/methods/exact/candidates:edited_groups",
        edits=guided.edits().items,
        groups=groups.table,
    )
    start = np.isin(
        arrays.move_group << 32 | arrays.move_item, edited["basket_group"] << 32 | edited["item"]
    )
    moves = _affordable(arrays, start)
    if len(moves) < len(start):
        which = "the guided plan and its cheapest alternatives"
    elif is_small:
        which = "any item from any basket, short of emptying more baskets than guided does"
    elif len(arrays.group_size) == _baskets_of(affected.supporters).count():
        which = "a hidden pattern's items, from any basket that holds it"
    else:
        which = f"a hidden pattern's items, from {len(arrays.group_size):,} baskets that hold one"
    return Candidates(
        subproblem, moves, start, f"{counted(len(moves), 'candidate removal')} ({which})"
    )


def _baskets_of(supporters: Table) -> Table:
    return supporters.engine.view(
        "hiding/methods/exact/candidates:every_basket", supporters=supporters
    )


def _everything(affected: Affected) -> tuple[Affected, Table]:
    problem = affected.problem
    frequent = problem.local.rows(
        "hiding/methods/exact/candidates:frequent_items",
        itemsets=problem.present.table,
        min_count=problem.baseline.min_count,
    )
    free = tuple(item for (item,) in frequent if item not in problem.locked)
    wanted = [secret.items for secret in affected.secrets] + [(item,) for item in free]
    listed = _baskets_of(problem.baskets_holding(wanted)).store()
    return replace(affected, bystanders=free), listed


def _affordable(arrays: Arrays, start: Flags) -> Ints:
    """The moves of the start, and then each secret's cheapest in proportion to its need."""
    state, links = PlanState(arrays), arrays.links
    needs = np.maximum(state.needs().min(axis=0), STEP)
    pricer = Pricer(state)
    state.reset(start)
    costs = state.costs(pricer.prices(_SMOOTHING), links.move, taken=False)
    order = np.lexsort((costs, links.bound))
    depth = (
        ahead(links.bound[order], np.full(len(order), STEP))
        / needs[links.bound[order] % len(needs)]
    )
    urgency = np.full(len(start), np.inf)
    np.minimum.at(urgency, links.move[order], depth)
    moves = np.lexsort((urgency, ~start))
    hits = arrays.move_hits
    moves = moves[np.cumsum(hits[moves]) <= max(_MOST_HITS, 2 * hits[start].sum())]
    moves = moves[np.argsort(arrays.move_group[moves], kind="stable")]
    return np.sort(moves[ahead(arrays.move_group[moves], np.ones_like(moves)) < MOVES_PER_GROUP])
