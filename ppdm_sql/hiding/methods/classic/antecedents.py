"""Increasing the support of a rule's left side: `isl`, and `hybrid`, which mixes it with `dsr`."""

from collections.abc import Mapping
from contextlib import suppress
from math import ceil

from ppdm_sql.editing.draft import Edits
from ppdm_sql.engine import Table
from ppdm_sql.hiding.bounds import Confidence
from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.hiding.methods.classic.consequents import dsr
from ppdm_sql.hiding.methods.classic.ledger import ROUNDS, SPARE, Ledger
from ppdm_sql.hiding.problem.task import Problem
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import progress

# The pool holds this many baskets for each that is needed, and grows when they do not suffice.
_REACH = 2
_WIDENING = 32
_RAN_OUT = "it runs out of baskets that hold neither side and can take the antecedent"
_FELL_BACK = "Where adding items could not hide a rule, hybrid removed items as dsr does."


def isl(problem: Problem) -> Edits:
    """Add each rule's antecedent to the shortest baskets that hold neither side."""
    additions, obstacles = _addable_items(problem)
    for number in problem.exposed:
        if number in obstacles:
            raise _refusal(problem.secrets[number], obstacles[number])
    return _Addition(problem, additions).run()


def hybrid(problem: Problem) -> Edits:
    """`isl` for the rules with a hidden item on the left only, and `dsr` for all else."""
    hidden, exposed = problem.hidden_items, set(problem.exposed)
    on_left = {
        number
        for number, secret in enumerate(problem.secrets)
        if hidden.intersection(secret.antecedent) and hidden.isdisjoint(secret.consequent)
    }
    additions = {
        number: addable
        for number, addable in _addable_items(problem)[0].items()
        if number in on_left
    }
    # Removals go first: they may expose a rule that additions hid, but not the other way round.
    if exposed <= additions.keys():
        with suppress(PolicyError):
            return _Addition(problem, additions).run()
        additions = {}
    if exposed & (on_left - additions.keys()):
        problem.notes.append(_FELL_BACK)
    return dsr(problem, [n for n in range(len(problem.secrets)) if n not in additions])


def _addable_items(problem: Problem) -> tuple[dict[int, list[int]], dict[int, str]]:
    """By secret: the items that may be added to complete the antecedent, or else the obstacle."""
    vocabulary = problem.draft.base.vocabulary
    brings = {item: {item} for item in vocabulary.with_role("item")}
    for item, category in vocabulary.implies:
        brings.get(item, set()).add(category)
    free = {item: all_of for item, all_of in brings.items() if all_of.isdisjoint(problem.locked)}
    additions, obstacles = {}, {}
    for number, secret in enumerate(problem.secrets):
        addable = sorted({each for item in secret.antecedent for each in free.get(item, ())})
        if obstacle := _obstacle(problem, secret, addable):
            obstacles[number] = obstacle
        else:
            additions[number] = addable
    return additions, obstacles


def _obstacle(problem: Problem, secret: Counted, addable: list[int]) -> str | None:
    """Why no additions can hide the pattern, where that shows without trying."""
    if not secret.antecedent:
        return "it only adds items, which cannot make an itemset rare"
    if not (confidence := secret.constraint.bound(Confidence)):
        return "it only adds items, which cannot lower a support as --hide-by asks"
    if not problem.draft.base.rows.schema.layout.can_add_items:
        return "a row of a table has one value in each column, and no room for an added item"
    if not addable:
        return "no item of the antecedent may be added (attributes, categories, --never-edit)"
    with_neither = secret.baskets - secret.antecedent_count - secret.consequent_count + secret.count
    if confidence.dilution(secret) > with_neither:
        return _RAN_OUT
    return None


def _refusal(secret: Counted, obstacle: str) -> PolicyError:
    return PolicyError(
        f"--method isl cannot hide {secret.pattern}: {obstacle}. Try --method dsr or --method "
        "guided, which remove items."
    )


class _Addition:
    def __init__(self, problem: Problem, additions: Mapping[int, list[int]]) -> None:
        self.problem, self.local = problem, problem.local
        self.additions = self.local.put(
            {"secret": "INTEGER", "addable": "INTEGER[]"}, additions.items()
        )
        self.ledger = Ledger(problem, additions)

    def run(self) -> Edits:
        problem, ledger = self.problem, self.ledger
        reach = _REACH
        while not self._serve(reach):
            if reach >= problem.facts.baskets:
                stuck = self._step(
                    "hiding/methods/classic/antecedents:first_open", needs=self._needs()
                ).column()[0]
                raise _refusal(problem.secrets[stuck], _RAN_OUT)
            reach *= _WIDENING
        categories = sorted(problem.draft.base.vocabulary.with_role("category"))
        return Edits(
            self._step(
                "hiding/methods/classic/antecedents:without_categories",
                edits=ledger.edits,
                categories=categories,
            )
        )

    def _serve(self, reach: int) -> bool:
        """Add to a pool of short baskets, and say whether that was enough."""
        ledger = self.ledger
        need, rules = ledger.outstanding(self._needs())
        baskets = self._pool(reach * need + SPARE + ledger.size)
        lanes = most_lanes = ceil(rules / ROUNDS)
        while need:
            progress("Choosing baskets to add to", ledger.size, ledger.size + need)
            lanes = min(lanes, rules)
            moves = self._step(
                "hiding/methods/classic/antecedents:pick",
                baskets=baskets,
                needs=self._needs(),
                earlier=self.problem.draft.edits,
                lanes=lanes,
                reach=reach,
                spare=SPARE,
            ).store()
            if ledger.book(
                moves,
                self._step("hiding/methods/classic/antecedents:added_lines", moves=moves),
                present=True,
            ):
                baskets = self._step(
                    "hiding/methods/classic/antecedents:grow_baskets", baskets=baskets, moves=moves
                ).store()
                lanes = most_lanes
            elif lanes > 1:
                lanes = 1
            else:
                return False
            need, rules = ledger.outstanding(self._needs())
        return True

    def _pool(self, size: int) -> Table:
        """(basket, tie, contents), local."""
        problem, base = self.problem, self.problem.draft.base
        pool = problem.engine.make(
            "hiding/methods/classic/antecedents:pool",
            facts=problem.facts.table,
            ids=base.ids,
            tie=problem.tie,
            frozen=problem.frozen,
            shortest=0 if base.rows.schema.layout.keeps_empty_baskets else 1,
            size=min(size, problem.facts.baskets),
        )
        lines, edits = problem.lines(pool), self.ledger.edits
        return self._step(
            "hiding/methods/classic/antecedents:contents",
            pool=self.local.take(pool),
            lines=lines,
            edits=edits,
        ).store()

    def _needs(self) -> Table:
        return self._step("hiding/methods/classic/antecedents:needs")

    def _step(self, step: str, **slots: object) -> Table:
        ledger = self.ledger
        return self.local.view(
            step,
            **{"bounds": ledger.bounds, "members": ledger.members, "sides": ledger.sides},
            additions=self.additions,
            **slots,
        )
