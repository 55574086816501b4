"""Fetch the baskets that a plan may edit, with their places in each view."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ppdm_sql.editing.draft import Edits
from ppdm_sql.editing.pairing import like_with_like
from ppdm_sql.engine import Table
from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.hiding.erasing.cells import cells_of
from ppdm_sql.hiding.erasing.lines import Lines
from ppdm_sql.hiding.erasing.task import Task
from ppdm_sql.hiding.erasing.tracking import CustomerTracker, Tracker
from ppdm_sql.hiding.populations import Population
from ppdm_sql.mining.counting import bit_numbers
from ppdm_sql.mining.counts import Keys, holders
from ppdm_sql.mining.evidence import Contrast, Ints, Strata

# For each edit that is needed: so many of the secret's baskets, and so many of all. And some more.
_HOLDERS, _SPARE_HOLDERS = 4, 2_000
_OTHERS, _SPARE_OTHERS = 12, 40_000
_ALL = 2**60


class Shortlist:
    """A keyed sample, so it is the same on every engine. Small data is taken whole."""

    def __init__(self, task: Task, needs: Mapping[Keys, tuple[int, float]], width: int) -> None:
        """`needs` gives each open secret's count, and about how many edits it takes."""
        self.task, draft = task, task.draft
        self.engine, self.local, facts = draft.base.engine, draft.local, draft.facts
        wanted = width * (_SPARE_OTHERS + _OTHERS * sum(need for _, need in needs.values()))
        self.is_whole = wanted >= facts.baskets
        shares = [
            width * (_SPARE_HOLDERS + _HOLDERS * need) / max(count, 1)
            for count, need in needs.values()
        ]
        self._listed = self.engine.make(
            "hiding/erasing/shortlist:drawn",
            cells=cells_of(task),
            frozen=task.frozen,
            holders=self.engine.view(
                "hiding/problem/task:held",
                holders=holders(facts, list(needs)),
                bits=bit_numbers(self.engine),
                frozen=task.frozen,
            ),
            quotas=self.local.put(
                {"secret": "INTEGER", "below": "BIGINT"}, enumerate(map(_below, shares))
            ),
            below=_below(wanted / max(facts.baskets, 1)),
            salt=task.means.secret.hex(),
        )
        lines = self.local.take(
            self.engine.make(
                "hiding/problem/task:lines_of", facts=facts.table, baskets=self._listed
            )
        )
        self._numbered = self.local.make(
            "hiding/erasing/shortlist:numbered",
            listed=self.local.take(self._listed),
            lines=lines,
            keeps_empty=not task.sizes.drops_empty,
        )
        baskets = self.local.arrays("hiding/erasing/shortlist:baskets", numbered=self._numbered)
        categories = self.local.put({"item": "INTEGER"}, zip(task.sizes.members))
        found = self.local.arrays(
            "hiding/erasing/shortlist:own_lines",
            lines=lines,
            numbered=self._numbered,
            categories=categories,
        )
        self._keys = baskets["basket"]
        home, item = np.divmod(np.sort(found["line"]), 2**31)
        tracked = {key for one in task.constraints for key in one.items}
        self.lines = Lines(home, item, baskets["cell"], task.sizes, tracked)
        self._trackers: dict[tuple[Population, Contrast], Tracker] = {}
        self._slices: dict[Table, tuple[Ints, dict[str, int]]] = {}
        self._customers: dict[Population, tuple[Table, Ints, Ints]] = {}

    def tracker(self, one: Counted, contrast: Contrast, start: Strata) -> Tracker:
        population = one.constraint.population
        if (key := (population, contrast)) not in self._trackers:
            if population.customers:
                self._trackers[key] = self._customer_tracker(one, contrast, start)
            elif population.slices:
                codes, code_of = self._slice_codes(population.slices)
                places = np.full(len(code_of) + 1, -1)
                places[[code_of.get(value, -1) for value in start.values]] = range(
                    len(start.values)
                )
                places[-1] = -1
                self._trackers[key] = Tracker(self.lines, contrast, start, places[codes])
            else:
                self._trackers[key] = Tracker(self.lines, contrast, start, self._one_slice)
        return self._trackers[key]

    def edits(self) -> Edits:
        (item, donor, receiver), (removed, basket) = self.lines.net_edits()
        keys, local = self._keys, self.local
        moves = {"item": item.astype(np.int32), "donor": keys[donor], "receiver": keys[receiver]}
        moves |= {"cell": self.lines.cell[donor], "turn": np.arange(len(donor))}
        items = {"basket": keys[basket], "item": removed, "present": np.zeros(len(basket), bool)}
        paired = like_with_like(self.task.draft.base, local.put_object(moves))
        return Edits(local.put_object(items), moves=paired)

    def cell_name(self, basket: int) -> str:
        return str(
            self.local.value(
                "hiding/erasing/shortlist:cell_name", numbered=self._numbered, place=basket
            )
        )

    @cached_property
    def _one_slice(self) -> Ints:
        return np.zeros(self.lines.baskets, np.int64)

    def _of_listed(self, table: Table) -> Table:
        return self.local.take(
            self.engine.make("hiding/erasing/shortlist:among", source=table, listed=self._listed)
        )

    def _slice_codes(self, members: Table) -> tuple[Ints, dict[str, int]]:
        """Each basket's slice as a code, or -1, and each value's code."""
        if members not in self._slices:
            found = self.local.arrays(
                "hiding/erasing/shortlist:slices",
                members=self._of_listed(members),
                numbered=self._numbered,
            )
            codes, first = (
                np.full(self.lines.baskets, -1),
                np.unique(found["code"], return_index=True)[1],
            )
            codes[found["place"]] = found["code"]
            self._slices[members] = (
                codes,
                {value: n for n, value in enumerate(found["value"][first])},
            )
        return self._slices[members]

    def _customer_tracker(self, one: Counted, contrast: Contrast, start: Strata) -> Tracker:
        population, lines, local = one.constraint.population, self.lines, self.local
        counter = population.counter(one.facts, self.task.sizes)
        if population not in self._customers:
            assert population.customers
            listed = local.make(
                "hiding/erasing/shortlist:customers",
                customers=self._of_listed(population.customers),
                numbered=self._numbered,
            )
            wanted = local.make("hiding/erasing/shortlist:each_customer", listed=listed)
            found = local.arrays("engine/base:everything", source=listed)
            places = np.full(lines.baskets, -1)
            places[found["place"]] = found["number"]
            holding = np.zeros((len(lines.tracked), wanted.count()), np.int64)
            counts = self._arrays(
                "hiding/erasing/shortlist:holding",
                facts=one.facts.table,
                customers=population.customers,
                wanted=wanted,
                items=local.put({"item": "INTEGER"}, zip(lines.tracked.tolist())),
            )
            holding[lines.row[counts["item"]], counts["number"]] = counts["baskets"]
            self._customers[population] = wanted, places, holding
        wanted, places, holding = self._customers[population]
        inside = local.put({"item": "INTEGER"}, zip(self.task.sizes.inside(one.items)))
        found = self._arrays(
            "hiding/erasing/shortlist:others",
            lines=counter.lines,
            sizes=counter.basket_sizes,
            wanted=wanted,
            inside=inside,
        )
        others = np.zeros(holding.shape[1], np.int64)
        others[found["number"]] = found["others"]
        return CustomerTracker(lines, contrast, start, places, holding, others)

    def _arrays(self, step: str, **slots: Table) -> dict[str, Ints]:
        return self.local.arrays(
            "engine/base:everything", source=self.local.take(self.engine.make(step, **slots))
        )


def _below(share: float) -> int:
    """The hashes under this value are that share of all."""
    return int(min(share, 1) * _ALL)
