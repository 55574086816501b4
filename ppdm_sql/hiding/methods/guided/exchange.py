"""Refine a plan by exchange: undo its costliest moves, price again, and take what is missing.

Over a run the exchanges get smaller and the prices sharper. Each run starts from the best plan so
far, by its exact score. More runs are made where more patterns are still broken.
"""

from collections.abc import Iterator
from itertools import cycle

from ppdm_sql.hiding.methods.guided.local_search import LocalSearch
from ppdm_sql.hiding.problem.arrays import Flags
from ppdm_sql.hiding.problem.prices import Pricer
from ppdm_sql.hiding.problem.state import UNIT, Score

# The share of the plan that a run's first exchange undoes, its first smoothing, and its caution.
_OPENINGS = ((0.7, 0.3, 0.5), (0.3, 0.1, 0.0), (0.7, 0.6, 0.5), (0.2, 0.3, 0.2))
_STAGES = 48
_SHARE_DECAY = 0.91
_SMOOTHING_DECAY = 0.92
# Half of each price is a running mean, which closes its gap by one over this number each round.
_PRICE_INERTIA = 3
_NARROW_EVERY = 6
# Each removal pays a fee, set so that doubling the removals must save one pattern and a quarter of
# the broken ones.
_FEE_DIVISOR = 4

_LEAST_WORK = 20_000_000
_WORK_PER_BROKEN = 2_000_000
_MOST_WORK = 250_000_000
_FRUITLESS_RUNS = 4

Plan = tuple[Score, Flags]


def refine(pricer: Pricer) -> Plan:
    """The best plan found, starting from the one that the pricer holds."""
    state = pricer.state
    search = LocalSearch(state)
    best, taken = state.score(), state.taken.copy()
    state.work = spent = fruitless = 0
    for share, smoothing, caution in cycle(_OPENINGS):
        left = _allowance(best, is_refined=spent > 0) - state.work
        if spent and (2 * left < spent or fruitless == _FRUITLESS_RUNS or best.is_perfect):
            break
        before, start = best, state.work
        state.reset(taken)
        pricer.caution = caution
        search.fee = 1 + UNIT * (_FEE_DIVISOR + best.broken) // (_FEE_DIVISOR * (best.removed + 1))
        for score in _run(search, pricer, share, smoothing, max(left, _LEAST_WORK)):
            if score < best:
                best, taken = score, state.taken.copy()
        spent = state.work - start
        fruitless = 0 if best.harm < before.harm else fruitless + 1
    return best, taken


def _allowance(score: Score, *, is_refined: bool) -> int:
    if not score.is_sound:
        return _MOST_WORK // 2
    # Most of what a first plan breaks is repaired in a few exchanges.
    stubborn = score.broken if is_refined else score.broken // 4
    return min(_LEAST_WORK + _WORK_PER_BROKEN * stubborn, _MOST_WORK)


def _run(
    search: LocalSearch, pricer: Pricer, share: float, smoothing: float, work: int
) -> Iterator[Score]:
    """The score after each exchange. Stages are skipped for a tiny plan, or to save work."""
    state, start, rounds = search.state, search.state.work, 0
    usual = pricer.prices(smoothing)
    stride = max(1, _STAGES // (8 + 2 * int(state.taken.sum())))
    for stage in range(_STAGES):
        if stage % stride == 0 and (state.work - start) * _STAGES < (stage + 1) * work:
            pricer.observe()
            prices = pricer.prices(smoothing, shift=0.5)
            usual += (prices - usual) // _PRICE_INERTIA
            search.undo_costliest((usual + prices) // 2, share)
            prices = (usual + pricer.prices(smoothing, shift=-0.5)) // 2
            if rounds % _NARROW_EVERY == 0:
                search.narrow(prices)
            search.take_cheapest(prices)
            rounds += 1
            yield state.score()
        share, smoothing = share * _SHARE_DECAY, smoothing * _SMOOTHING_DECAY
