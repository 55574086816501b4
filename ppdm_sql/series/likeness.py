"""Whether two data sets hold the same baskets, whatever their names, order and other columns."""

from ppdm_sql.engine import LocalEngine
from ppdm_sql.model.labels import fold_label
from ppdm_sql.store.datasets import DatasetRecord
from ppdm_sql.store.tables import owned


class Likeness:
    """Reads a data set's lines at most once, and only beside another of as many baskets."""

    def __init__(self, engine: LocalEngine) -> None:
        self._engine = engine
        self._known: dict[int, tuple[int | None, ...]] = {}

    def same_baskets(self, one: DatasetRecord, other: DatasetRecord) -> bool:
        """By id and content, or by content alone if either has no ids."""
        if one.remote or other.remote or one.baskets != other.baskets:
            return False
        by_id = bool(one.sheet["basket"] and other.sheet["basket"])
        return self._digests(one)[by_id] == self._digests(other)[by_id]

    def _digests(self, dataset: DatasetRecord) -> tuple[int | None, ...]:
        if dataset.id not in self._known:
            engine = self._engine
            items, lines, ids = (
                owned(engine, f"store.{name}", dataset=dataset.id)
                for name in ("items", "facts", "baskets")
            )
            labels = engine.put(
                {"item": "INTEGER", "label": "VARCHAR"},
                [(key, fold_label(label)) for key, label, role in items.rows() if role == "item"],
            )
            (digests,) = engine.rows(
                "series/likeness:likeness", lines=lines, labels=labels, ids=ids
            )
            self._known[dataset.id] = digests
        return self._known[dataset.id]
