"""Rules from frequent itemsets. Consequents grow an item at a time, while confidence lasts."""

from ppdm_sql.engine import Table
from ppdm_sql.mining.itemsets import Itemsets
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import progress
from ppdm_sql.model.thresholds import Thresholds


def derive_rules(
    itemsets: Itemsets, thresholds: Thresholds, limit: int, max_consequent: int | None = None
) -> Table:
    """(itemset, antecedent, consequent, count, antecedent_count, consequent_count), by numbers."""
    progress("Deriving rules")
    local = itemsets.local
    top, bottom = thresholds.confidence_ratio()
    frontier = local.view("mining/rules:rule_seeds", itemsets=itemsets.table)
    levels: list[Table] = []
    room = limit
    for _ in range(max(1, min(itemsets.depth - 1, max_consequent or itemsets.depth))):
        frontier = local.make(
            "mining/rules:grow_rules",
            rules=frontier,
            itemsets=itemsets.table,
            subsets=itemsets.subsets,
            top=top,
            bottom=bottom,
        )
        levels.append(frontier)
        room -= (found := frontier.count())
        if room < 0:
            raise InputError(
                f"Too many rules reach the thresholds: the limit is {limit:,}. Raise the "
                "support or the confidence, or lift the limit with --max-rules."
            )
        if not found:
            break
    return local.union(levels).store()
