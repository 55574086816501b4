"""`maxmin`: remove the item whose weakest neighbour on the border is strongest."""

from itertools import combinations

from ppdm_sql.engine import Table
from ppdm_sql.hiding.methods.classic.loop import Heuristic, Scene
from ppdm_sql.hiding.problem.task import watched_itemsets
from ppdm_sql.mining.counts import count_itemsets
from ppdm_sql.model.errors import InputError

# Only an item's weakest neighbours are followed: the others will not soon be the weakest.
_NEIGHBOURS = 100
# Dense data should not wait minutes for a border, or for the refusal to mine one.
_MOST_ITEMSETS = 100_000
_NO_BORDER = (
    "The data is too dense to mine the border of its itemsets, so maxmin watched only the "
    "largest subsets of the sensitive patterns."
)


class MaxMin(Heuristic):
    by_support = True
    _neighbours: Table | None = None

    def propose(self, scene: Scene) -> Table:
        if self._neighbours is None:
            border = self._border(scene)
            self._neighbours = scene.view(
                "hiding/methods/classic/maxmin:neighbours", border=border, most=_NEIGHBOURS
            ).store()
        return scene.view("hiding/methods/classic/maxmin:max_min", neighbours=self._neighbours)

    def observe(self, moves: Table) -> None:
        self._neighbours = self.problem.local.make(
            "hiding/methods/classic/maxmin:lower_neighbours",
            neighbours=self._neighbours,
            moves=moves,
        )

    def _border(self, scene: Scene) -> Table:
        """(items, count)"""
        problem = self.problem
        if _NO_BORDER not in problem.notes and self._can_mine():
            itemsets, min_count = problem.present, problem.baseline.min_count
            return scene.view(
                "hiding/methods/classic/maxmin:border",
                itemsets=itemsets.table,
                subsets=itemsets.subsets,
                min_count=min_count,
            )
        problem.notes.append(_NO_BORDER)
        patterns = {secret.items for secret in problem.secrets}
        subsets = {part for items in patterns for part in combinations(items, len(items) - 1)}
        counts = count_itemsets(problem.facts, subsets - patterns)
        rows = [(list(items), count) for items, count in counts.items()]
        return problem.local.put({"items": "INTEGER[]", "count": "BIGINT"}, rows)

    def _can_mine(self) -> bool:
        facts, frequency = self.problem.draft.base.facts, self.problem.frequency
        limit = min(frequency.max_itemsets, _MOST_ITEMSETS)
        try:
            itemsets = watched_itemsets(facts, frequency, limit)
        except InputError:
            return False
        # They may have been mined before, under a higher limit.
        return itemsets.table.count() <= limit


maxmin = MaxMin.plan
