"""The latest mining of each data set and release, kept for the analysts' views and the report."""

from dataclasses import dataclass

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.model.thresholds import Thresholds
from ppdm_sql.store.tables import append, forget, owned

TABLES = (
    "store.minings",
    "store.numbered_itemsets",
    "store.numbered_rules",
    "store.itemsets",
    "store.rules",
)


@dataclass(frozen=True)
class Mining:
    itemsets: Table
    """(itemset, items, count), with the items as labels."""
    rules: Table | None
    """(itemset, antecedent, consequent), by the numbers of the itemsets."""
    baskets: int


def save_mining(
    name: str, mining: Mining, thresholds: Thresholds, made_by: int | None = None
) -> None:
    """Rules replace all that was mined, and itemsets leave them. Call it inside a transaction."""
    engine, min_count = mining.itemsets.engine.local, thresholds.min_count(mining.baskets)
    kinds = ["itemsets", "rules"] if mining.rules else ["itemsets"]
    if mining.rules:
        forget_mining(engine, name)
        append(engine, "store.numbered_rules", mining.rules, dataset=name)
    else:
        forget(engine, "store.itemsets", dataset=name)
        engine.run("store/results:forget_itemsets", dataset=name)
        engine.run("store/results:forget_thresholds", dataset=name)
    append(engine, "store.numbered_itemsets", mining.itemsets, dataset=name, mined_for=kinds[-1])
    for kind in kinds:
        append(
            engine,
            "store.minings",
            dataset=name,
            kind=kind,
            min_support=float(thresholds.support or min_count / max(1, mining.baskets)),
            min_count=min_count,
            min_confidence=None if thresholds.confidence is None else float(thresholds.confidence),
            mined_for=kinds[-1],
            baskets=mining.baskets,
            made_by=made_by,
        )


def rules_made_by(engine: LocalEngine, name: str, release: int) -> Mining | None:
    """The rules on which a release's side effects were counted, if they are the latest."""
    for mining in engine.records("store/results:rule_mining", dataset=name):
        if mining.get("made_by") == release:
            itemsets = engine.view("store/results:itemsets_of_rules", dataset=name)
            rules = owned(engine, "store.numbered_rules", dataset=name)
            return Mining(itemsets, rules, mining["baskets"])
    return None


def forget_mining(engine: LocalEngine, name: str) -> None:
    if engine.rows("store/results:any_mining", dataset=name):
        for target in TABLES:
            forget(engine, target, dataset=name)
