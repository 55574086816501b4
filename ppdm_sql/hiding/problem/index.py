"""Find and index what the candidate moves can endanger."""

from dataclasses import dataclass

from ppdm_sql.editing.draft import Edits
from ppdm_sql.engine import Table
from ppdm_sql.hiding.bounds import Confidence
from ppdm_sql.hiding.problem.affected import Affected
from ppdm_sql.hiding.problem.arrays import Arrays, Flags
from ppdm_sql.hiding.problem.hits import Hits
from ppdm_sql.hiding.problem.shortlist import Groups
from ppdm_sql.hiding.problem.state import Score
from ppdm_sql.hiding.problem.unpack import Fetched, unpack

# Dense data has more itemsets than are worth watching. These limit the index and the rules.
_MOST_HITS = 5_000_000
_HITS_PER_RULE = 2


@dataclass(frozen=True)
class Subproblem:
    arrays: Arrays
    groups: Groups

    def removals(self, taken: Flags) -> Table:
        """(basket, item, present) for the moves that are taken."""
        local, arrays = self.groups.table.engine.local, self.arrays
        moves = local.put_object(
            {"basket_group": arrays.move_group[taken], "item": arrays.move_item[taken]}
        )
        return local.make("hiding/problem/index:removals", groups=self.groups.table, moves=moves)


@dataclass(frozen=True)
class Attempt:
    """A plan for a subproblem whose shortlist had this `width`."""

    width: int
    subproblem: Subproblem
    score: Score
    taken: Flags

    def edits(self) -> Edits:
        return Edits(self.subproblem.removals(self.taken))


def build_subproblem(affected: Affected, groups: Groups, reach: int) -> Subproblem:
    """The arrays for plans that lower no count by more than `reach`."""
    problem, local = affected.problem, affected.problem.local
    thresholds = problem.frequency.thresholds()
    lines = local.view("hiding/problem/index:group_lines", groups=groups.table)
    hits = Hits(
        affected, local.view("mining/itemsets:item_bitmaps", lines=lines, items=affected.items)
    )
    watched = local.make(
        "hiding/problem/index:watched",
        nearby=affected.nearby,
        hit=local.put_object(hits.totals()),
        largest_group=groups.largest,
        reach=reach,
        hits_per_rule=0 if thresholds.confidence is None else _HITS_PER_RULE,
        most=_MOST_HITS,
    )
    rules = None
    if thresholds.confidence is not None:
        confidence = Confidence(thresholds).linear(problem.baseline.baskets)
        rules = local.arrays(
            "hiding/problem/index:near_rules",
            watched=watched,
            subsets=problem.present.subsets,
            unavoidable=affected.unavoidable,
            on_count=confidence.on_count,
            on_antecedent=confidence.on_antecedent,
        )
    itemsets = local.arrays("hiding/problem/index:list_watched", watched=watched)
    last = itemsets["number"][itemsets["is_watched"]].max(initial=affected.first_nearby - 1)
    sizes = local.arrays("hiding/problem/index:group_sizes", groups=groups.table)
    fetched = Fetched(sizes, hits.moves(), itemsets, hits.listed(int(last)), rules)
    return Subproblem(unpack(fetched, affected, reach), groups)
