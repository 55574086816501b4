"""What data sets and releases have in common: both can be mined."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from ppdm_sql.api.options import gather
from ppdm_sql.engine import Table
from ppdm_sql.mining.itemsets import mine
from ppdm_sql.mining.listing import Listing
from ppdm_sql.mining.rules import derive_rules
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Frequency, Selection, flag
from ppdm_sql.store.results import save_mining
from ppdm_sql.store.star import Star

if TYPE_CHECKING:
    from pandas import DataFrame

    from ppdm_sql.api.workspace import Workspace


def as_frame(table: Table) -> "DataFrame":
    """A DataFrame whose list cells are Python lists."""
    from pandas import DataFrame

    result = table.engine.local.run("engine/base:everything", source=table)
    names = [column[0] for column in result.description]
    return DataFrame(result.fetchall(), columns=names)


class Data(ABC):
    workspace: "Workspace"
    name: str

    @property
    @abstractmethod
    def star(self) -> Star: ...

    def itemsets(self, **options: Any) -> "DataFrame":
        """The frequent itemsets: items, count, support."""
        return as_frame(self.mine("itemsets", **options))

    def rules(self, **options: Any) -> "DataFrame":
        """The rules: antecedent, consequent, count and their measures."""
        return as_frame(self.mine("rules", **options))

    def explore(self, target: str, test: Any = None) -> dict[str, Any]:
        """How well `target` can be predicted and clustered; for a release, beside its original."""
        from ppdm_sql.api.exploring import explore

        return explore(self, target, test)

    def mine(self, kind: str, /, **options: Any) -> Table:
        """Mine `itemsets` or `rules`, and keep the result for the SQL views."""
        given = gather(options, Frequency, Selection)
        frequency, selection = Frequency.parse(given), Selection.parse(given)
        thresholds = frequency.thresholds(for_rules=kind == "rules")
        for name in selection.given().keys() & {"max_consequent", "min_lift", "target"}:
            if kind != "rules":
                raise InputError(f"{flag(name)} picks rules, not itemsets. Use ppdm rules.")
        facts = self.star.facts
        min_count = thresholds.min_count(facts.baskets)
        itemsets = mine(facts, min_count, frequency.max_itemsets, frequency.max_length)
        listing = Listing(itemsets, self.star.vocabulary, selection)
        if kind == "rules":
            rules = derive_rules(
                itemsets, thresholds, frequency.max_rules, selection.max_consequent
            )
            found = {
                "itemsets": Listing(itemsets, listing.vocabulary).of_itemsets(),
                "rules": listing.of_rules(rules).store(),
            }
        else:
            found = {"itemsets": listing.of_itemsets().store()}
        if self.workspace.records_changes and self.name:
            with self.workspace.engine.transaction():
                for name, listed in found.items():
                    save_mining(self.name, name, listed, thresholds, facts.baskets)
        return found[kind]
