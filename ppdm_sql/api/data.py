"""What data sets and releases have in common: both can be mined."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ppdm_sql.api.opened import OpenWorkspace
from ppdm_sql.api.options import gather
from ppdm_sql.editing.columns import basket_columns
from ppdm_sql.engine import Table
from ppdm_sql.mining.itemsets import mine
from ppdm_sql.mining.levels import NEARLY_ALL, restating
from ppdm_sql.mining.listing import Listing
from ppdm_sql.mining.rules import derive_rules
from ppdm_sql.model.feedback import notice, progress
from ppdm_sql.model.options import Frequency, Selection
from ppdm_sql.model.options.commands import ITEMSETS, RULES
from ppdm_sql.store.results import save_mining
from ppdm_sql.store.star import Star

if TYPE_CHECKING:
    from pandas import DataFrame


def as_frame(table: Table) -> "DataFrame":
    """A DataFrame whose list cells are Python lists."""
    from pandas import DataFrame

    result = table.engine.local.run("engine/base:everything", source=table)
    names = [column[0] for column in result.description]
    return DataFrame(result.fetchall(), columns=names)


class Data(ABC):
    workspace: OpenWorkspace
    name: str

    @property
    @abstractmethod
    def star(self) -> Star: ...

    @abstractmethod
    def require_loaded_with(self, given: Mapping[str, Any]) -> None:
        """Load options cannot apply any more. Passing one over could release what it holds back."""

    @abstractmethod
    def explore(self, target: str, test: Any = None) -> dict[str, Any]:
        """How well `target` can be predicted and clustered; for a release, beside its original."""

    def itemsets(self, **options: Any) -> "DataFrame":
        """The frequent itemsets: items, count, support."""
        return as_frame(self.mine("itemsets", **options))

    def rules(self, **options: Any) -> "DataFrame":
        """The rules: antecedent, consequent, count and their measures."""
        return as_frame(self.mine("rules", **options))

    def mine(self, kind: str, /, **options: Any) -> Table:
        """The selected `itemsets` or `rules`. All that were mined are kept for the SQL views."""
        of_rules = kind == "rules"
        given = gather(options, (RULES if of_rules else ITEMSETS).and_loading())
        self.require_loaded_with(given)
        frequency, selection = Frequency.parse(given), Selection.parse(given)
        thresholds = frequency.thresholds(for_rules=of_rules)
        facts, vocabulary = self.star.facts, self.star.vocabulary
        progress("Mining")
        min_count = thresholds.min_count(facts.baskets)
        itemsets = mine(facts, min_count, frequency.max_itemsets, frequency.max_length)
        rules = None
        if of_rules:
            limit = frequency.max_rules
            rules = derive_rules(itemsets, thresholds, limit, selection.max_consequent)
        schema = self.star.rows.schema
        attributes = schema.attributes if schema.item_column else ()
        of_lines = [name for name in attributes if name not in basket_columns(self.star)]
        if unlisted := restating(itemsets, self.star, of_lines):
            notice(
                f"Not listed: {kind} that hold an item or a category together with a level that "
                f"has {NEARLY_ALL:.0%} or more of its lines. The SQL view `{kind}` has them."
            )
        counted = {"evidence": self._with_evidence}
        listing = Listing(itemsets, vocabulary, selection, counted, unlisted)
        shown = (listing.of_rules(rules) if rules else listing.of_itemsets()).store()
        if self.workspace.records_changes and self.name:
            self.workspace.before_changing(self.name)
            with self.workspace.engine.transaction():
                save_mining(self.name, listing.numbered(rules), thresholds)
        return shown

    def _with_evidence(self, rules: Table) -> Table:
        from ppdm_sql.mining.evidence import Sizes
        from ppdm_sql.mining.strata import with_evidence

        star = self.star
        return with_evidence(star.facts, Sizes.of(star.vocabulary, star.rows.schema.layout), rules)
