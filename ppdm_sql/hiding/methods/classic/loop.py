"""The loop of every heuristic that removes items: shortlist, then propose, pick and recount.

A heuristic makes two choices: which item is the victim, and which basket goes first.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from ppdm_sql.editing.draft import Edits
from ppdm_sql.engine import Table
from ppdm_sql.hiding.bounds import Support
from ppdm_sql.hiding.methods.classic.ledger import ROUNDS, SPARE, Ledger
from ppdm_sql.hiding.problem.task import Problem
from ppdm_sql.model.feedback import progress


@dataclass(frozen=True)
class Scene:
    """What a heuristic looks at: first all of the data, then the shortlist as it is edited."""

    supporters: Table
    """(secret, basket, length, tie)"""
    lines: Table
    """(basket, item)"""
    choices: Table
    """(secret, item), local: the possible victims of the patterns that are still exposed."""
    ledger: Ledger

    def view(self, step: str, **slots: Any) -> Table:
        """A step of `sql/hiding/methods/classic` over this scene, on the engine of its baskets."""
        ledger = self.ledger
        return self.supporters.engine.view(
            step,
            **{"supporters": self.supporters, "lines": self.lines, "choices": self.choices},
            **{"bounds": ledger.bounds, "members": ledger.members, "sides": ledger.sides},
            **slots,
        )


class Heuristic(ABC):
    by_support = False
    """An itemset method: unless told otherwise, it hides a rule by its support."""
    right_side = False
    """Takes victims from a rule's consequent, unless all of that is locked."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def costs(self, scene: Scene) -> Table:
        """(basket, cost), by portable steps. The cheapest basket goes first."""
        return scene.view("hiding/methods/classic/loop:shortest")

    @abstractmethod
    def propose(self, scene: Scene) -> Table:
        """(secret, basket, item, turn, cost): removals that would serve a secret."""

    def observe(self, moves: Table) -> None:  # noqa: B027
        """Learn of a round's removals: (basket, item, contents), with the contents before."""

    def in_turn(self, scene: Scene, victims: Table) -> Table:
        """The proposals of a heuristic with one (secret, item, turn) victim for each pattern."""
        return scene.view(
            "hiding/methods/classic/loop:in_turn", victims=victims, costs=self.costs(scene)
        )

    @classmethod
    def plan(cls, problem: Problem, served: Sequence[int] | None = None) -> Edits:
        """Remove items until the served secrets (or all) are hidden or no basket is left."""
        return _Removal(cls(problem), served).run()


class _Removal:
    def __init__(self, heuristic: Heuristic, served: Sequence[int] | None) -> None:
        self.heuristic = heuristic
        self.problem = problem = heuristic.problem
        self.local = problem.local
        if served is None:
            # A rule that its confidence already hides is not made rare as well.
            served = problem.exposed if heuristic.by_support else range(len(problem.secrets))
        self.ledger = Ledger(problem, served, by_support=heuristic.by_support)
        by_confidence = not all(one.constraint.bound(Support) for one in problem.secrets)
        self.choices = self.local.make(
            "hiding/methods/classic/loop:choices",
            members=problem.secret_items,
            right_side=heuristic.right_side or by_confidence,
            protected=sorted({item for secret in problem.protected for item in secret.items}),
        )

    def run(self) -> Edits:
        local, ledger = self.local, self.ledger
        shortlist = self._shortlist()
        supporters, lines = local.take(shortlist), self.problem.lines(shortlist)
        while need := ledger.outstanding(self._needs())[0]:
            progress("Choosing victims", ledger.size, ledger.size + need)
            left = local.view(
                "hiding/methods/classic/loop:keep_lines", lines=lines, edits=ledger.edits
            )
            scene = self._scene(supporters, left)
            batch = ceil((ledger.size + need) / ROUNDS)
            moves = scene.view(
                "hiding/methods/classic/loop:pick",
                proposals=self.heuristic.propose(scene),
                batch=batch,
            ).store()
            if not ledger.book(moves, moves, present=False):
                break
            supporters = scene.view(
                "hiding/methods/classic/loop:keep_supporters", moves=moves
            ).store()
            self.heuristic.observe(moves)
        return Edits(ledger.edits)

    def _shortlist(self) -> Table:
        problem = self.problem
        scene = self._scene(problem.supporters, problem.facts.table)
        if problem.protected:
            protected = problem.baskets_holding([secret.items for secret in problem.protected])
        else:
            protected = self.local.put({"basket": "BIGINT"}, [])
        costs = self.heuristic.costs(scene)
        return scene.view(
            "hiding/methods/classic/loop:shortlist",
            needs=self._needs(),
            costs=costs,
            protected=protected,
            spare=SPARE,
        ).store()

    def _needs(self) -> Table:
        return self.local.view(
            "hiding/methods/classic/loop:needs", bounds=self.ledger.bounds, choices=self.choices
        )

    def _scene(self, supporters: Table, lines: Table) -> Scene:
        choices = self.local.make(
            "hiding/methods/classic/loop:open_choices",
            choices=self.choices,
            bounds=self.ledger.bounds,
        )
        return Scene(supporters, lines, choices, self.ledger)
