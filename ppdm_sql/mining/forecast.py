"""A lower bound on the itemsets that are still to be found, so that too many are refused early.

Siblings extend one parent by one item each. A sibling *misses* those of the parent's baskets that
lack its item. If the misses of some siblings add up to no more than the parent's count can spare,
the parent with all of their items is frequent. Counting such choices is a knapsack problem. No
two families lead to the same itemset, so their counts add up, and each level tightens the bound.
"""

from ppdm_sql.engine import Table
from ppdm_sql.store.star import Facts

_BUDGET = 127
"""What a parent can spare, in the units to which misses are rounded up."""
_MOST_SIBLINGS = 500
_MOST_STEPS = 100_000


def certain_itemsets(level: Table, facts: Facts, min_count: int, longest: int, enough: int) -> int:
    """How many frequent itemsets are sure to join 2 to `longest` siblings of this level.

    It is 0 where the bound could not exceed `enough`.
    """
    local = level.engine.local
    families = local.view(
        "mining/forecast:families",
        level=level,
        implied=sorted({implied for _, implied in facts.implies}),
        min_count=min_count,
        budget=_BUDGET,
        most_siblings=_MOST_SIBLINGS,
        most_steps=_MOST_STEPS // (longest if longest < _MOST_SIBLINGS else 1),
    ).column()
    if sum(2 ** len(costs) for costs in families) <= enough:
        return 0
    return sum(_choices(costs, longest) for costs in families)


def _choices(costs: list[int], longest: int) -> int:
    """The sets of 2 to `longest` siblings whose costs fit the budget.

    >>> _choices([0, 27, 100, 101], longest=4), _choices([0, 0, 0, 0], longest=2)
    (5, 6)
    """
    import numpy as np

    # ways[size, cost]. Sizes are told apart only if some choice could be too long.
    step = int(longest < len(costs))
    ways = np.zeros((1 + step * longest, _BUDGET + 1))
    ways[0, 0] = 1
    for cost in costs:
        ways[step:, cost:] += ways[: len(ways) - step, : _BUDGET + 1 - cost].copy()
    return int(ways.sum()) - 1 - len(costs)
