"""Whether two data sets share baskets, whatever their names, order and other columns."""

from dataclasses import dataclass
from math import log

from ppdm_sql.engine import Engine, LocalEngine, Sql, Table
from ppdm_sql.model.labels import fold_label
from ppdm_sql.store.datasets import DatasetRecord
from ppdm_sql.store.tables import owned

# An agreement counts as found if unrelated data would show it less often than this.
_CHANCE = 1e-5
# Data that is sorted by content agrees by id more often than chance says, but not this much more.
_SORTED_EXCESS = 20
# A few orders that lie across the end of an extract have the same id and other items.
_SPLIT_BASKETS = 10


@dataclass(frozen=True)
class Overlap:
    by_id: bool = False
    """Some baskets have the same id and the same items."""
    by_content: bool = False
    """Some baskets are the same, although their ids differ or they have none."""
    reuses_ids: bool = False
    """Most of the ids that both have stand for different items."""
    is_whole: bool = False
    """Each has exactly the other's baskets: by id and content, or by content if one has no ids."""

    @classmethod
    def of(cls, one: Table, other: Table) -> "Overlap":
        """From two tables of `fingerprints`."""
        local, sides = one.engine.local, {"one": one, "other": other}
        ((size, other_size, common, agreeing, alike, is_whole),) = local.rows(
            "series/overlap:by_id", **sides
        )
        if not (size and other_size):
            return cls()
        chance = alike / (size * other_size)
        by_id = _is_unlikely(agreeing, common, chance)
        by_id &= agreeing >= common * min(0.5, _SORTED_EXCESS * chance)
        by_content = any(
            _is_unlikely(split, twice, 2 * share * (1 - share))
            for split, twice, share in local.rows("series/overlap:by_content", **sides)
        )
        return cls(by_id, by_content, reuses_ids(common, agreeing), is_whole)

    @property
    def is_found(self) -> bool:
        return self.by_id or self.by_content or self.is_whole


def reuses_ids(common: int, agreeing: int) -> bool:
    """Whether most of the ids that two files have in common stand for different baskets."""
    return common > 2 * agreeing + _SPLIT_BASKETS


def _is_unlikely(hits: int, trials: int, chance: float) -> bool:
    """Whether so many hits are too many for chance, by the Chernoff bound on a binomial tail.

    >>> _is_unlikely(17, 17, 0.5), _is_unlikely(16, 16, 0.5), _is_unlikely(520, 1000, 0.5)
    (True, False, False)
    """
    if hits <= trials * chance:
        return False
    outcomes = (hits, chance), (trials - hits, 1 - chance)
    return sum(n * log(n / (trials * share)) for n, share in outcomes if n) > -log(_CHANCE)


def plain_id(engine: Engine) -> Sql:
    """For a step with `ids.id`: what is left of an id however a spreadsheet spells it."""
    return engine.compose("series/overlap:plain_id")


def fingerprints(ids: Table | None, lines: Table, items: Table) -> Table:
    """(basket, id, content), local. `items` is a vocabulary's table."""
    local = lines.engine.local
    labels = local.put(
        {"item": "INTEGER", "label": "VARCHAR"},
        [(key, fold_label(label)) for key, label, role in items.rows() if role == "item"],
    )
    return local.make(
        "series/overlap:fingerprints",
        ids=ids or local.put({"basket": "BIGINT", "id": "VARCHAR"}, []),
        plain_id=plain_id(local),
        lines=lines,
        labels=labels,
    )


class Overlaps:
    """Compares the workspace's data sets, and reads the lines of each at most once."""

    def __init__(self, engine: LocalEngine) -> None:
        self._engine = engine
        self._fingerprints: dict[int, Table] = {}

    def between(self, one: DatasetRecord, other: DatasetRecord) -> Overlap:
        if one.remote or other.remote:
            return Overlap()
        return Overlap.of(self._of(one), self._of(other))

    def _of(self, dataset: DatasetRecord) -> Table:
        if dataset.id not in self._fingerprints:
            ids, lines, items = (
                owned(self._engine, f"store.{name}", dataset=dataset.id)
                for name in ("baskets", "facts", "items")
            )
            has_ids = bool(dataset.sheet["basket"])
            self._fingerprints[dataset.id] = fingerprints(ids if has_ids else None, lines, items)
        return self._fingerprints[dataset.id]
