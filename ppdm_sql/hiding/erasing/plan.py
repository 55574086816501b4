"""Erasing: move or delete lines until no secret's two sides meet more often than chance."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from math import inf

import numpy as np

from ppdm_sql.editing.draft import Edits
from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.hiding.erasing import partners
from ppdm_sql.hiding.erasing.harm import Watched
from ppdm_sql.hiding.erasing.limits import Limit, limits_of
from ppdm_sql.hiding.erasing.search import Search
from ppdm_sql.hiding.erasing.shortlist import Shortlist
from ppdm_sql.hiding.erasing.task import Task
from ppdm_sql.hiding.erasing.transfers import Deletion, Exchange, Move
from ppdm_sql.hiding.erasing.watching import watch
from ppdm_sql.mining import strata
from ppdm_sql.mining.counts import Keys, count_itemsets
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import counted

# An item is a victim too if it costs at most this many times the cheapest of its secret.
_AS_CHEAP = 3
_WIDENING = 8


def erase(task: Task) -> Edits:
    """The edits after which all constraints hold, as far as the shortlist shows."""
    needs: dict[Keys, tuple[int, float]] = {}
    for one in task.constraints:
        if one.constraint.hide and not one.holds and one.items[1:]:
            needs[one.items] = one.count, max(needs.get(one.items, (0, 0))[1], _need(one))
    for widenings in count():
        plan = _Plan(task, Shortlist(task, needs, _WIDENING**widenings), list(needs))
        if plan.find():
            return plan.shortlist.edits()
        if plan.shortlist.is_whole:
            raise plan.failure()
    raise AssertionError


def _need(one: Counted) -> float:
    if one.constraint.is_linear:
        return one.need
    return max(float(counts.excess.clip(0).sum()) for counts in one.strata)


class _Plan:
    def __init__(self, task: Task, shortlist: Shortlist, secrets: Sequence[Keys]) -> None:
        """`secrets` are the open ones."""
        self.task, self.shortlist, self.lines, self.secrets = (
            task,
            shortlist,
            shortlist.lines,
            secrets,
        )
        schema = task.draft.base.rows.schema
        self._columns = partners.Columns(self.lines, schema) if schema.value_columns else None
        self._limits: dict[Limit, Counted] = dict(limits_of(task, shortlist))
        self._broken: list[Limit] = []

    def find(self) -> bool:
        """Try the cheapest victims, then all, and last deletion if moves cannot suffice."""
        task, means = self.task, self.task.means
        every = sorted(
            {key for one in task.constraints if one.constraint.hide for key in one.victims}
        )
        self._broken = [x for x in self._limits if x.worth == inf and x.read().is_broken.any()]
        if not self.lines.baskets:
            return False
        secrets = [one.items for one in task.constraints if one.constraint.hide]
        watched = watch(
            task.draft, task.frequency, self._changing(every), secrets, adds=means.moves
        )
        search = Search(
            self.lines, watched, list(self._limits), np.random.default_rng(list(means.secret))
        )
        ways = [self._moves] if means.moves else []
        if means.deletes and (self.shortlist.is_whole or not means.moves):
            ways.append(self._deletions)
        for way in ways:
            unmoved, victims = self._broken, []
            for is_thrifty in True, False:
                if more := [key for key in self._victims(is_thrifty) if key not in victims]:
                    victims += more
                    self._broken = search.run([one for key in victims for one in way(key, watched)])
                if not self._broken:
                    if way != ways[0]:
                        task.notes.append(self._why_deleted(unmoved))
                    self._send_home(victims)
                    return True
        return False

    def failure(self) -> PolicyError:
        means, one = self.task.means, self._limits[self._broken[0]]
        if not one.constraint.hide:
            return PolicyError(
                f"--protect {one.pattern} conflicts with erasing the secrets: every plan that was "
                "found destroys it. Protect less, or use --depth thresholds."
            )
        advice = "Lift --never-edit or --protect if you gave them"
        if not means.deletes:
            lines, cell = self.lines, ""
            holders = np.flatnonzero(lines.held[lines.row[list(one.items)]].all(axis=0))
            if means.totals and len(holders):
                cell = self.shortlist.cell_name(
                    int(np.searchsorted(lines.cell, np.bincount(lines.cell[holders]).argmax()))
                )
                cell = f", and too few baskets of {cell} can take its lines"
            advice = (
                "Name wider cells in --totals-by"
                if means.totals
                else "Leave out --treatment move, so that the rest is deleted"
            )
            if one.constraint.is_linear:
                advice += ", or use --depth association"
            return PolicyError(
                f"Moving lines cannot suffice: {one.constraint.fault[:-1]}{cell}. {advice}."
            )
        return PolicyError(f"No edits were found that suffice: {one.constraint.fault} {advice}.")

    def _victims(self, is_thrifty: bool) -> list[int]:
        """Of the broken secrets, cheapest first. An item costs its count, shared by its secrets."""
        broken = {
            self._limits[x].items: self._limits[x].victims
            for x in self._broken
            if self._limits[x].constraint.hide
        }
        if not is_thrifty:
            broken |= {
                one.items: one.victims for one in self._limits.values() if one.items in self.secrets
            }
        serves = Counter(key for victims in broken.values() for key in victims)
        counts = count_itemsets(self.task.draft.facts, zip(serves))
        costs = {
            key: counts[key,] / serves[key] * (1e9 if self._is_generalised(key) else 1)
            for key in serves
        }
        chosen = {
            key
            for victims in broken.values()
            for key in victims
            if not is_thrifty or costs[key] <= _AS_CHEAP * min(map(costs.__getitem__, victims))
        }
        return sorted(chosen, key=lambda key: (costs[key], key))

    def _is_generalised(self, key: int) -> bool:
        columns = self._columns
        return bool(columns and columns.names[columns.of(key)] in self.task.means.generalised)

    def _changing(self, victims: Sequence[int]) -> list[int]:
        """The keys that editing these victims may change."""
        if self.task.means.moves and self._exchanges:
            return list(range(1, self.lines.keys))
        items = [item for key in victims for item in self.lines.sizes.under(key)]
        return sorted(set(self.lines.meanings(np.array(items, np.int64))[0].tolist()))

    @property
    def _exchanges(self) -> bool:
        """Whether all baskets have one length, which a plain move would break."""
        return (
            bool(self._columns)
            or strata.Counter.of(self.task.draft.facts, self.task.sizes).has_one_length
        )

    def _moves(self, victim: int, watched: Watched) -> Iterator[Move]:
        if not self._exchanges:
            yield Move(self.lines, watched, victim)
            return
        task = self.task
        fellows = {key for items in self.secrets if victim in items for key in items}
        if self._columns:
            found = self._columns.partners(victim, fellows)
        else:
            found = partners.rivals(self.lines, victim, task.locked | fellows)
        for taken in found.classes:
            yield Exchange(self.lines, watched, victim, taken, found.along, task.locked)

    def _deletions(self, victim: int, watched: Watched) -> Iterator[Move]:
        yield Deletion(self.lines, watched, victim)

    def _why_deleted(self, unmoved: Sequence[Limit]) -> str:
        patterns = list(dict.fromkeys(str(self._limits[limit].pattern) for limit in unmoved))
        more = f" and {counted(len(patterns) - 1, 'more secret')}" if patterns[1:] else ""
        return (
            f"Moving lines could not suffice for {patterns[0]}{more}, so some lines were deleted."
        )

    def _send_home(self, victims: Sequence[int]) -> None:
        """A basket that gave one product of a category and took another gets its own back."""
        members = self.lines.sizes.members
        shared = Counter(item for key in victims for item in self.lines.sizes.under(key))
        for key in victims:
            if key in members and not self._exchanges and all(shared[x] == 1 for x in members[key]):
                self.lines.straighten(key)
