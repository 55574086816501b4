"""The criterion that no sensitive pattern can be mined: count, ask a method, count again."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Table
from ppdm_sql.hiding.goals import Goal, count_goals, keys_of
from ppdm_sql.hiding.methods import find_method
from ppdm_sql.hiding.problem import Problem
from ppdm_sql.hiding.request import Request, identity
from ppdm_sql.mining.counts import Keys
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.patterns import Pattern, join_labels
from ppdm_sql.model.thresholds import Thresholds
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary

_MOST_PASSES = 200
# A longer pattern has too many rules over its items to list; only single consequents are tried.
_ALL_RELATIVES_UP_TO = 8


class Hiding:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.method = find_method(request.planning.method)
        self.notes: list[str] = []
        self.patterns: dict[object, tuple[Pattern, Thresholds]] = {}
        """Every sensitive pattern met so far, with the thresholds that it must fall below."""
        self._adopt(request.named)

    def seen(self, draft: Draft) -> Facts:
        """The lines that a reader of this draft would mine."""
        return draft.facts

    def frozen(self, draft: Draft) -> Table:
        """(basket), local: the baskets that a method must leave alone."""
        return draft.local.put({"basket": "BIGINT"}, [])

    def plan(self, draft: Draft) -> Draft:
        request, vocabulary = self.request, draft.base.vocabulary
        locked = _locked(keys_of(request.never_edit, vocabulary), vocabulary)
        for _ in range(_MOST_PASSES):
            facts = self.seen(draft)
            goals = [goal for goal in self._goals(facts, vocabulary) if 0 not in goal.items]
            protected = self._protected(draft.facts, vocabulary)
            self._refuse_lost(protected, draft)
            if not (exposed := self._open(goals)):
                return draft
            if hopeless := [goal for goal in exposed if locked >= set(goal.items)]:
                raise self._stuck(hopeless[0], locked)
            progress("Choosing victims")
            problem = Problem(
                draft,
                facts,
                sorted(goals, key=lambda goal: (goal.items, goal.antecedent)),
                protected,
                locked,
                self.frozen(draft),
                frozenset(keys_of(request.items, vocabulary)),
                request.frequency,
                request.planning,
                self.notes,
            )
            edits = self.method(problem)
            if edits.items.is_empty() and (edits.copies is None or edits.copies.is_empty()):
                break
            draft = draft.edited(edits)
            if request.everything and not draft.facts.baskets:
                raise PolicyError(
                    "--hide-all would leave no basket: with too few items, some are always "
                    "frequent. Add --min-confidence to hide all rules, or raise the support."
                )
        raise self._stuck(exposed[0], locked)

    def check(self, released: Star, original: Star | None) -> Finding:
        vocabulary = released.vocabulary
        if original:
            self._adopt(self.request.select(original.facts, vocabulary))
        goals = self._goals(released.facts, vocabulary)
        before = count_goals(self.patterns.values(), original.facts, vocabulary) if original else []
        relatives = self._relatives(goals, released)
        exposed = {goal.pattern for goal in self._open(goals)}
        patterns: list[dict[str, Any]] = [
            {
                "pattern": str(goal.pattern),
                "antecedent": list(goal.pattern.antecedent),
                "consequent": list(goal.pattern.consequent),
                "exposed": goal.pattern in exposed,
                "before": before[n].measures() if before else None,
                "after": goal.measures(),
                "below_count": goal.min_count,
                "below_confidence": float(goal.thresholds.confidence or 0) or None,
                "relatives": relatives.get(goal.items, []),
            }
            for n, goal in enumerate(goals)
        ]
        faults = [f"{goal.pattern} can be mined." for goal in goals if goal.pattern in exposed]
        faults += [
            f"The protected pattern {goal.pattern} cannot be mined."
            for goal in self._protected(released.facts, vocabulary)
            if not goal.is_open()
        ]
        fields = {"exposed": len(exposed), "patterns": patterns}
        notes = [*dict.fromkeys(self.notes)]
        if not patterns:
            notes.append("No pattern that can be mined is picked as sensitive.")
        return Finding(tuple(faults), fields, tuple(notes))

    def sensitive(self, vocabulary: Vocabulary) -> list[tuple[Keys, Keys]]:
        """(antecedent, all items) of each pattern."""
        return [
            (keys_of(pattern.antecedent, vocabulary), keys_of(pattern.items, vocabulary))
            for pattern, _ in self.patterns.values()
        ]

    def _adopt(self, patterns: Sequence[Pattern]) -> None:
        for pattern in patterns:
            if (key := identity(pattern)) not in self.patterns:
                self.patterns[key] = pattern, self.request.lowered(pattern)

    def _goals(self, facts: Facts, vocabulary: Vocabulary) -> list[Goal]:
        self._adopt(self.request.select(facts, vocabulary))
        return count_goals(self.patterns.values(), facts, vocabulary)

    def _open(self, goals: Sequence[Goal]) -> list[Goal]:
        return [goal for goal in goals if goal.is_open(self.request.planning.hide_by)]

    def _protected(self, facts: Facts, vocabulary: Vocabulary) -> list[Goal]:
        held = [(pattern, self.request.thresholds) for pattern in self.request.protected]
        return count_goals(held, facts, vocabulary)

    def _relatives(self, goals: Sequence[Goal], released: Star) -> dict[Keys, list[str]]:
        """The rules over a pattern's items that can be mined at the stated thresholds."""
        thresholds, rules = self.request.thresholds, {}
        for goal in goals:
            labels = sorted(goal.pattern.items)
            if goal.antecedent and goal.count >= thresholds.min_count(goal.baskets):
                sizes = range(1, len(labels)) if len(labels) <= _ALL_RELATIVES_UP_TO else [1]
                for right in (side for size in sizes for side in combinations(labels, size)):
                    rule = Pattern(tuple(x for x in labels if x not in right), right)
                    if identity(rule) not in self.patterns:
                        rules[rule] = thresholds
        found: dict[Keys, list[str]] = {}
        for rule_goal in count_goals(rules.items(), released.facts, released.vocabulary):
            if rule_goal.is_open():
                found.setdefault(rule_goal.items, []).append(str(rule_goal.pattern))
        return found

    def _refuse_lost(self, protected: Sequence[Goal], draft: Draft) -> None:
        for goal in protected:
            if goal.is_open():
                continue
            if not draft.is_edited:
                raise PolicyError(
                    f"--protect {goal.pattern} cannot be mined from the original at these "
                    "thresholds, so it cannot survive. Leave it out, or lower the thresholds."
                )
            shared = set(goal.pattern.items)
            rivals = [str(p) for p, _ in self.patterns.values() if shared & set(p.items)]
            raise PolicyError(
                f"--protect {goal.pattern} conflicts with hiding {'; '.join(rivals[:3])}: the "
                f"edits that --method {self.request.planning.method} found destroy it. Protect "
                f"less, or use a smaller --margin{self._other_method()}."
            )

    def _stuck(self, goal: Goal, locked: frozenset[int]) -> PolicyError:
        if locked >= set(goal.items):
            return PolicyError(
                f"Cannot hide {goal.pattern}: none of {join_labels(goal.pattern.items)} may be "
                "edited. They are attributes, or named by --never-edit."
            )
        return PolicyError(
            f"--method {self.request.planning.method} found no more edits that hide "
            f"{goal.pattern}. Lift --never-edit, --protect or --hide-by if you gave them"
            f"{self._other_method()}."
        )

    def _other_method(self) -> str:
        return "" if self.request.planning.method == "guided" else ", or try --method guided"


def _locked(never_edit: Keys, vocabulary: Vocabulary) -> frozenset[int]:
    """A locked category locks its items, and a locked item the categories that would remove it."""
    categories = vocabulary.with_role("category")
    under = [(item, above) for item, above in vocabulary.implies if above in categories]
    locked = {*never_edit, *(item for item, above in under if above in never_edit)}
    locked |= {above for item, above in under if item in locked}
    return vocabulary.with_role("attribute") | locked
