"""Hiding in a series: in the new release alone, and merged with all that was sent."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ppdm_sql.editing.draft import Draft, Edits
from ppdm_sql.engine import Table
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.goals import Goal, count_goals, keys_of
from ppdm_sql.hiding.problem import Problem
from ppdm_sql.hiding.request import Request, identity
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.model.thresholds import Thresholds
from ppdm_sql.series.pool import Pool
from ppdm_sql.series.sent import Promise
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary


class Inheriting(Hiding):
    """Hides the patterns of earlier releases too, each at the thresholds that it had there."""

    def __init__(
        self,
        request: Request,
        inherited: Sequence[Promise],
        spared: Callable[[Draft], Table | None],
    ) -> None:
        super().__init__(request)
        self._inherited, self._spared = inherited, spared
        self._frozen: Table | None = None

    def promises(self, base: Star) -> list[Promise]:
        """The request's own, as far as they are known, and the inherited ones."""
        self._adopt(self.request.select(base.facts, base.vocabulary))
        own = [held for key, held in self.patterns.items() if not isinstance(key, Promise)]
        stated = self.request.thresholds
        return [*(Promise(pattern, stated, lowered) for pattern, lowered in own), *self._inherited]

    def frozen(self, draft: Draft) -> Table:
        return self._frozen or super().frozen(draft)

    def plan(self, draft: Draft) -> Draft:
        """New edits in a sent basket show when the files are compared, so they come last."""
        self.promises(draft.base)
        self._frozen, notes = self._spared(draft), len(self.notes)
        if self._frozen:
            with suppress(PolicyError):
                return super().plan(draft)
            self._frozen, self.notes[notes:] = None, []
        return super().plan(draft)

    def check(self, released: Star, original: Star | None) -> Finding:
        finding = super().check(released, original)
        keyed = list(zip(self.patterns, finding.fields["patterns"], strict=True))
        listed: dict[object, dict[str, Any]] = {}
        for key, entry in sorted(keyed, key=lambda pair: isinstance(pair[0], Promise)):
            name = identity(self.patterns[key][0])
            listed.setdefault(name, entry | {"inherited": isinstance(key, Promise)})
        return replace(finding, fields={**finding.fields, "patterns": list(listed.values())})

    def _goals(self, facts: Facts, vocabulary: Vocabulary) -> list[Goal]:
        held = {(identity(pattern), lowered) for pattern, lowered in self.patterns.values()}
        for promise in self._inherited:
            if (identity(promise.pattern), promise.lowered) not in held:
                self.patterns[promise] = promise.pattern, promise.lowered
        return super()._goals(facts, vocabulary)


class Pooled(Hiding):
    """Hides patterns from a reader who merges the draft with one pool."""

    def __init__(self, request: Request, pool: Pool) -> None:
        super().__init__(
            replace(request, named=(), planning=replace(request.planning, hide_by=None))
        )
        self.pool = pool
        self._met: set[Promise] = set()
        self._choose, self.method = self.method, self._effective_edits

    def hold(self, promises: Iterable[Promise]) -> None:
        """Keep each promise as far as the sent files by themselves still do."""
        new = [promise for promise in dict.fromkeys(promises) if promise not in self._met]
        self._met.update(new)
        counted = count_goals(
            [(p.pattern, thresholds) for p in new for thresholds in (p.stated, p.lowered)],
            self.pool.sent,
            self.pool.vocabulary,
        )
        for stated, lowered in zip(counted[::2], counted[1::2], strict=True):
            if not stated.is_open():
                goal = stated if lowered.is_open() else lowered
                self.patterns[identity(goal.pattern), goal.thresholds] = _held(goal)

    def exposed(self, lines: Table) -> list[Pattern]:
        """The patterns that come back once a file with these lines is sent."""
        goals = self._goals(self.pool.merged_with(lines), self.pool.vocabulary)
        return [goal.pattern for goal in self._open(goals)]

    def seen(self, draft: Draft) -> Facts:
        return self.pool.merged_with(draft.facts.table)

    def frozen(self, draft: Draft) -> Table:
        return draft.local.make(
            "series/criterion:outside", baskets=self.pool.baskets, others=self._unsent(draft)
        )

    def plan(self, draft: Draft) -> Draft:
        wide = replace(draft, base=replace(draft.base, vocabulary=self.pool.vocabulary))
        planned = super().plan(wide)
        return draft if planned is wide else replace(planned, base=draft.base)

    def _adopt(self, patterns: Sequence[Pattern]) -> None:
        if patterns:
            request = self.request
            self.hold(Promise(p, request.thresholds, request.lowered(p)) for p in patterns)

    def _unsent(self, draft: Draft) -> Table:
        """(basket, item): the sensitive lines that may be removed, and that no reader has yet."""
        vocabulary = self.pool.vocabulary
        labels = (label for pattern, _ in self.patterns.values() for label in pattern.items)
        locked = {*keys_of(self.request.never_edit, vocabulary), *vocabulary.with_role("attribute")}
        return draft.local.view(
            "series/pooled:unsent_lines",
            lines=draft.facts.table,
            sent=self.pool.sent.table,
            items=list(set(keys_of(labels, vocabulary)) - locked),
        )

    def _effective_edits(self, problem: Problem) -> Edits:
        edits = self._choose(problem)
        items = problem.local.make(
            "series/pooled:effective",
            edits=edits.items,
            sent=self.pool.sent.table,
            unsent=self._unsent(problem.draft),
        )
        return replace(edits, items=items)


def _held(goal: Goal) -> tuple[Pattern, Thresholds]:
    return goal.pattern, goal.thresholds
