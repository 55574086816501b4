"""Three programs in turn: improve on the start nearby, then anywhere, then remove fewer items."""

from math import ceil

import numpy as np

from ppdm_sql.hiding.methods.exact.candidates import Candidates
from ppdm_sql.hiding.methods.exact.model import Model, formulate
from ppdm_sql.hiding.methods.exact.program import Term
from ppdm_sql.hiding.problem.arrays import Flags
from ppdm_sql.hiding.problem.state import PlanState, Score

# Each program's share of the time.
_NEARBY, _ANYWHERE, _THRIFT = 0.4, 0.5, 0.1


class _Search:
    def __init__(self, candidates: Candidates, may_empty: int) -> None:
        self.moves, self.may_empty = candidates.moves, may_empty
        self.state = PlanState(candidates.subproblem.arrays)
        self.taken = candidates.start
        self.score = self._score(self.taken)

    def model(self, *, nearby: bool = False) -> Model:
        self.state.reset(self.taken)
        near = self.state.lowered if nearby else None
        return formulate(self.state.arrays, self.moves, self.may_empty, near)

    def improve(self, model: Model, costs: Term, seconds: float) -> float:
        """Keep the solver's plan if a count in whole numbers finds it better. Returns its bound."""
        solution = model.program.minimise(costs, (model.taken, self.taken[self.moves]), seconds)
        if solution.values is not None:
            taken = np.zeros_like(self.taken)
            taken[self.moves] = solution.values[model.taken] > 0.5
            if (score := self._score(taken)) < self.score:
                self.score, self.taken = score, taken
        return solution.bound

    def _score(self, taken: Flags) -> Score:
        """Only what the programs minimise, or are bound by, may decide."""
        self.state.reset(taken)
        score = self.state.score()
        return score._replace(emptied=max(score.emptied, self.may_empty), lost_itemsets=0)


def solve(candidates: Candidates, may_empty: int, seconds: float) -> tuple[Score, Flags, int]:
    """The best plan found, and a bound on the patterns that any plan breaks."""
    search = _Search(candidates, may_empty)
    first = search.score
    if first.meets_policy:
        if not first.broken:
            return first, search.taken, 0
        nearby = search.model(nearby=True)
        search.improve(nearby, nearby.broken, _NEARBY * seconds)
    model = search.model()
    bound = search.improve(model, model.broken, _ANYWHERE * seconds)
    if search.score.meets_policy and search.score.harm < first.harm:
        model = search.model(nearby=True)
        columns, weights = model.broken
        model.program.at_most([search.score.broken], (0 * columns, columns, weights))
        search.improve(model, (model.taken, 1), _THRIFT * seconds)
    return search.score, search.taken, ceil(min(max(bound, 0), search.score.broken) - 1e-6)
