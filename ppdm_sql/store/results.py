"""The latest mining of each data set and release, kept for the analysts' views."""

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.model.thresholds import Thresholds
from ppdm_sql.store.tables import append, forget


def save_mining(name: str, kind: str, listed: Table, thresholds: Thresholds, baskets: int) -> None:
    """`kind` is `itemsets` or `rules`. Call it inside a transaction."""
    engine, min_count = listed.engine.local, thresholds.min_count(baskets)
    forget(engine, f"store.{kind}", dataset=name)
    engine.run("store/results:forget_mining", dataset=name, kind=kind)
    append(engine, f"store.{kind}", listed, dataset=name)
    append(
        engine,
        "store.minings",
        dataset=name,
        kind=kind,
        min_support=float(thresholds.support or min_count / max(1, baskets)),
        min_count=min_count,
        min_confidence=None if thresholds.confidence is None else float(thresholds.confidence),
    )


def forget_mining(engine: LocalEngine, name: str) -> None:
    for target in "store.minings", "store.itemsets", "store.rules":
        forget(engine, target, dataset=name)
