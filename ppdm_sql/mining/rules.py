"""Rules from frequent itemsets. Consequents grow an item at a time, while confidence lasts."""

from ppdm_sql.engine import Table
from ppdm_sql.mining.itemsets import Itemsets
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import substage
from ppdm_sql.model.thresholds import Thresholds


@substage("Deriving rules")
def derive_rules(
    itemsets: Itemsets, thresholds: Thresholds, limit: int, max_consequent: int | None = None
) -> Table:
    """(itemset, antecedent, consequent, count, antecedent_count, consequent_count), by numbers."""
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


def non_redundant(rules: Table, itemsets: Itemsets) -> Table:
    """Without the rules that are no more confident than one with part of their antecedent."""
    local = itemsets.local
    own = below = local.make("mining/rules:confidences", rules=rules, itemsets=itemsets.table)
    levels = []
    for size in range(3, max(3, itemsets.depth) + 1):
        below = local.make(
            "mining/rules:best_general", rules=own, below=below, subsets=itemsets.subsets, size=size
        )
        levels.append(below)
    return local.make(
        "mining/rules:non_redundant", rules=rules, own=own, general=local.union(levels)
    )
