"""The criterion that blank cells do not give a secret back, in a table or in blocked flags.

A recipient drops the rows with a blank, or those with one in the pattern's own columns, and the
secret must be hidden among the rest. Or they fill the blanks in. So a blank is put where the
likeliest value is the wrong one, and in a table decoy blanks hide other values beside it.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.editing.draft import Draft, Edits
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.hiding.bounds import Evidence, LinearBound
from ppdm_sql.hiding.constraints import Constraint, Counted, count_all
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.labels import keys_of
from ppdm_sql.mining.counts import Keys, count_itemsets
from ppdm_sql.mining.evidence import EVIDENT
from ppdm_sql.model.draws import derive
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Policy
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.store.star import Facts, Star

# For each victim, at most so many decoys among the rows like its own, and as many among the rest.
_DECOYS_OF_A_KIND = 2
_SECRETS_IN_A_PASS = 50
# Pseudo-items: a row holds -n if it has a value in column n, and this one if it has all values.
_COMPLETE = -(2**30)
_MEMBER_COLUMNS = {
    "number": "INTEGER",
    "size": "INTEGER",
    "item": "INTEGER",
    "position": "INTEGER",
    "in_antecedent": "BOOLEAN",
}
_WANTED_COLUMNS = {"number": "INTEGER", "items": "INTEGER[]", "victim": "INTEGER", "need": "BIGINT"}


@dataclass(frozen=True)
class _Exposure:
    secret: Constraint
    items: Keys
    """The pattern's, and the pseudo-items of the rows in which it is exposed."""
    need: int
    """How many of these rows must get a blank."""


class CompleteRows:
    def __init__(self, hiding: Hiding, policy: Policy, secret: bytes) -> None:
        self.hiding, self.policy, self.secret = hiding, policy, secret
        self.treatment = find_treatment(policy.disguise.treatment)
        self._salt = derive(hiding.request.secret or secret, "blanks").hex()
        self._has_chosen = False
        self._leaves_no_blanks = False
        self._guessable: list[Pattern] = []

    def plan(self, draft: Draft) -> Draft:
        layout, treatment = draft.base.rows.schema.layout, self.treatment
        removes = self.hiding.method.removes_items and not treatment.moves_lines
        self._leaves_no_blanks = not (removes or draft.tally["items_removed"])
        leaves_blanks = layout.one_value_per_column or treatment.marks_cells
        if self._leaves_no_blanks or not leaves_blanks or not self.hiding.secrets:
            return draft
        choice = _Choice(draft, self.hiding, self.policy)
        is_aimed = not self.hiding.request.everything
        # Only once: a blank that the method asks for again is needed for another reason.
        if is_aimed and not self._has_chosen:
            self._has_chosen = True
            draft = _with(draft, choice.less_guessable(draft))
        while True:
            if is_aimed and layout.one_value_per_column:
                draft = _with(draft, choice.decoys(draft, self._salt))
            decoys = treatment.decoy_cells(draft, self.secret) if treatment.decoy_cells else None
            facts = _with_known_cells(draft.base, draft.facts, draft.unmoved_edits, decoys)
            if not (exposures := self._exposures(draft.base, facts)[:_SECRETS_IN_A_PASS]):
                break
            wanted = [
                (n, one.items, choice.victim(one.secret.pattern), one.need)
                for n, one in enumerate(exposures)
            ]
            blanks = draft.local.make(
                "hiding/complete_rows:further_blanks",
                wanted=draft.local.put(_WANTED_COLUMNS, wanted),
                facts=facts.table,
                ids=draft.base.ids,
                salt=self._salt,
            )
            draft = draft.edited(Edits(blanks))
        self._guessable = choice.guessable(draft) if is_aimed else []
        return draft

    def check(self, released: Star, original: Star | None) -> Finding:
        if not (released.rows.schema.layout.can_withhold_cell and self.hiding.secrets):
            return Finding()
        facts = _with_known_cells(released, released.facts, Draft.of(released).edits)
        if not (exposed := self._exposures(released, facts, EVIDENT)):
            return Finding(notes=self._notes())
        # What the whole file exposes is a fault of hiding, and is not told twice.
        in_whole = {one.secret.pattern for one in self._exposures(released, facts, whole=True)}
        faults = tuple(
            dict.fromkeys(
                f"{one.secret.fault.removesuffix('.')} once the rows with a blank are dropped."
                for one in exposed
                if one.secret.pattern not in in_whole
            )
        )
        if self._leaves_no_blanks:
            return Finding(notes=faults)
        patterns = in_whole | {one.secret.pattern for one in exposed}
        return Finding(faults, {"exposed": len(patterns)} if faults else {})

    def _notes(self) -> tuple[str, ...]:
        others = len(self._guessable) - 1
        return tuple(
            f"The items of {pattern} predict each other, so filling a blank with its likeliest "
            f"value may bring it back{f', and {others:,} more' if others else ''}. --depth full "
            "with --treatment move leaves no blank."
            for pattern in self._guessable[:1]
        )

    def _exposures(
        self, star: Star, facts: Facts, evidence: float | None = None, *, whole: bool = False
    ) -> list[_Exposure]:
        """In `facts` with pseudo-items. `evidence` replaces each secret's own bound on it."""
        secrets: dict[Keys, list[Constraint]] = defaultdict(list)
        for one in self.hiding.secrets:
            own = sorted({-at for label in one.pattern.items if (at := _position(star, label))})
            scopes = [(_COMPLETE,), *([] if self.hiding.request.everything else [tuple(own)])]
            if evidence and not one.is_linear:
                one = replace(one, bounds=(Evidence(evidence),))
            for scope in [()] if whole else scopes:
                secrets[scope].append(one)

        def keys(scope: Keys, one: Constraint) -> list[Keys]:
            sides = one.pattern.items, one.pattern.antecedent, ()
            return [scope + keys_of(side, star.vocabulary) for side in sides]

        asked = (k for scope, group in secrets.items() for one in group for k in keys(scope, one))
        counts, found = count_itemsets(facts, asked), []
        for scope, group in secrets.items():
            if not counts[scope] or (counts[scope] == facts.baskets and not whole):
                continue
            needs = [
                (one, _need(one, *(counts[k] for k in keys(scope, one))))
                for one in group
                if one.is_linear
            ]
            if erased := [one for one in group if not one.is_linear]:
                step = "hiding/complete_rows:within"
                lines = facts.engine.make(step, facts=facts.table, scope=list(scope))
                within, layout = Facts(lines, counts[scope]), star.rows.schema.layout
                counted = count_all(erased, within, star.vocabulary, layout=layout)
                needs += [(one.constraint, _step(one)) for one in counted if not one.holds]
            found += [_Exposure(one, keys(scope, one)[0], need) for one, need in needs if need]
        return found


class _Choice:
    """Which cells to blank, judged on the rows as they were before any edit."""

    def __init__(self, draft: Draft, hiding: Hiding, policy: Policy) -> None:
        base, request = draft.base, hiding.request
        self.base, self.local, self.planned = base, draft.local, draft.unmoved_edits
        self.patterns = hiding.patterns
        self.locked = request.locked(base.vocabulary)
        # A blank in one of these would undo --protect or --k.
        protected = [label for pattern in request.protected for label in pattern.items]
        self.spared = self.locked | set(keys_of(protected, base.vocabulary))
        self.quasi = [base.rows.schema.position(column) for column in policy.anonymity.quasi]
        self.is_aimed = not request.everything

    @cached_property
    def near(self) -> Table:
        """The rows that hold a secret or all of it but one item, with that item's cell."""
        base, find = self.base, self.base.vocabulary.find
        members = [
            (n, len(p.items), find(label) or 0, _position(base, label), label in p.antecedent)
            for n, p in enumerate(self.patterns)
            for label in p.items
        ]
        return self.local.make(
            "hiding/complete_rows:near",
            members=self.local.put(_MEMBER_COLUMNS, members),
            facts=base.facts.table,
            cells=self.cells,
        )

    @cached_property
    def cells(self) -> Table:
        """(basket, position, item)"""
        return _item_cells(self.base, self.base.facts.table).store()

    @cached_property
    def guesses(self) -> Table:
        """(number, item, is_likeliest, is_spared, choice): each secret's victims, ranked."""
        return self.local.make(
            "hiding/complete_rows:guesses",
            near=self.near,
            edits=self.planned,
            locked=list(self.locked),
            spared=list(self.spared),
            quasi=self.quasi,
        )

    @cached_property
    def _best(self) -> dict[Pattern, int]:
        ranked = self.guesses.rows() if self.is_aimed else []
        return {self.patterns[n]: item for n, item, _, _, choice in ranked if choice == 1}

    def victim(self, pattern: Pattern) -> int:
        free = set(keys_of(pattern.items, self.base.vocabulary)) - self.locked
        if not free:
            raise PolicyError(
                f"Cannot hide {pattern} among the rows without a blank: none of its items may be "
                "edited. They are attributes, or named by --never-edit."
            )
        return self._best.get(pattern) or min(free - self.spared or free)

    def less_guessable(self, draft: Draft) -> Table:
        return self._for("hiding/complete_rows:less_guessable", draft, guesses=self.guesses)

    def guessable(self, draft: Draft) -> list[Pattern]:
        numbers = self._for("hiding/complete_rows:guessable", draft, guesses=self.guesses)
        return [p for n in numbers.column() if len((p := self.patterns[n]).items) > 1]

    def decoys(self, draft: Draft, salt: str) -> Table:
        return self._for(
            "hiding/complete_rows:decoys",
            draft,
            cells=self.cells,
            moves=draft.moves,
            ids=self.base.ids,
            most=_DECOYS_OF_A_KIND,
            spared=list(self.spared),
            quasi=self.quasi,
            salt=salt,
        )

    def _for(self, step: str, draft: Draft, **slots: object) -> Table:
        return self.local.make(step, near=self.near, edits=draft.unmoved_edits, **slots)


def _with(draft: Draft, edits: Table) -> Draft:
    return draft if edits.is_empty() else draft.edited(Edits(edits))


def _need(secret: Constraint, count: int, antecedent_count: int, rows: int) -> int:
    """How many rows that hold the secret must drop out for it to fall under a bound."""
    bounds: Sequence[LinearBound] = [b for b in secret.bounds if isinstance(b, LinearBound)]

    def is_hidden(n: int) -> bool:
        return any(b.linear(rows - n).slack(count - n, antecedent_count - n) < 0 for b in bounds)

    return 0 if not count or is_hidden(0) else bisect_left(range(count), True, key=is_hidden)


def _step(secret: Counted) -> int:
    """Half of the rows that must drop out for an evident secret to be as common as by chance."""
    counts = count_itemsets(secret.facts, (side for two in secret.contrasts for side in two))
    rows, both = secret.baskets, secret.count
    excess = (
        (both * rows - counts[left] * counts[right])
        // max(1, rows - counts[left] - counts[right] + both)
        for left, right in secret.contrasts
    )
    return max(1, max(excess) // 2)


def _position(star: Star, label: str) -> int:
    """The column that holds an item, or 0 for a category or an attribute."""
    schema = star.rows.schema
    holding = [column for column in schema.items if schema.layout.holds(column, label)]
    return schema.position(max(holding, key=len)) if holding else 0


def _item_cells(star: Star, lines: Table) -> Table:
    """(basket, position, item): the cells of these (basket, item) lines."""
    return star.engine.view(
        "hiding/complete_rows:item_cells",
        lines=lines,
        mentions=layouts.mentions(star.rows, star.located),
        spellings=star.spellings,
        followers=list(star.vocabulary.followers),
    )


def _with_known_cells(star: Star, facts: Facts, edits: Table, decoys: Table | None = None) -> Facts:
    """The facts and their pseudo-items, where removed items and `decoys` leave a blank."""
    local, schema = star.engine.local, star.rows.schema
    columns = []
    for column in schema.items:
        marks = {schema.missing, schema.blocked, *([""] if column not in schema.flags else [])}
        # Some files write an absent flag as `?`. There it is a value.
        absent = schema.flags.get(column, (None, None))[1]
        columns.append((schema.position(column), list(marks - {None, absent})))
    removed = _item_cells(star, local.view("hiding/complete_rows:removed", edits=edits))
    table = local.make(
        "hiding/complete_rows:with_known_cells",
        facts=facts.table,
        rows=star.rows.table,
        columns=local.put({"position": "INTEGER", "blanks": "VARCHAR[]"}, columns),
        removed=removed,
        decoys=decoys or removed,
        complete=_COMPLETE,
    )
    return Facts(table, facts.baskets)
