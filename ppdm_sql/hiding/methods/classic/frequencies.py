"""One victim for each pattern, chosen once by item counts: `minfia`, `maxfia` and `iga`."""

from ppdm_sql.engine import Table
from ppdm_sql.hiding.methods.classic.loop import Heuristic, Scene
from ppdm_sql.mining.counts import count_itemsets

_LEAST_FIRST, _MOST_FIRST = 1, -1


class MinFia(Heuristic):
    """Remove the rarest item, first from the baskets that hold the fewest sensitive patterns."""

    by_support = True
    victim_step = "hiding/methods/classic/frequencies:rarest_items"
    by_count = by_conflicts = _LEAST_FIRST
    _victims: Table | None = None

    def costs(self, scene: Scene) -> Table:
        return scene.view("hiding/methods/classic/frequencies:conflicts", sign=self.by_conflicts)

    def propose(self, scene: Scene) -> Table:
        if self._victims is None:
            victims = scene.view(self.victim_step, counts=self._item_counts(), sign=self.by_count)
            self._victims = victims.store()
        return self.in_turn(scene, self._victims)

    def _item_counts(self) -> Table:
        problem = self.problem
        singles = {(item,) for secret in problem.secrets for item in secret.items}
        counts = count_itemsets(problem.facts, singles)
        rows = [(*single, counts[single]) for single in singles]
        return problem.local.put({"item": "INTEGER", "count": "BIGINT"}, rows)


class MaxFia(MinFia):
    by_count = _MOST_FIRST


class Iga(MinFia):
    """Patterns that share an item share it as victim, first in the baskets that hold most."""

    victim_step = "hiding/methods/classic/frequencies:shared_items"
    by_conflicts = _MOST_FIRST


minfia = MinFia.plan
maxfia = MaxFia.plan
iga = Iga.plan
