"""Hiding from the heaviest basket: `fhsar` for rules, and `fhsfi` for itemsets."""

from ppdm_sql.engine import Table
from ppdm_sql.hiding.methods.classic.loop import Heuristic, Scene


class Fhsar(Heuristic):
    """A basket weighs (most patterns that one of its items hits) / 2 ^ (length - 1)."""

    def costs(self, scene: Scene) -> Table:
        return scene.view(
            "hiding/methods/classic/weights:heaviest",
            hits=scene.view("hiding/methods/classic/weights:hits"),
        )

    def propose(self, scene: Scene) -> Table:
        hits = scene.view("hiding/methods/classic/weights:hits").store()
        return scene.view(
            "hiding/methods/classic/weights:busiest_items",
            hits=hits,
            costs=scene.view("hiding/methods/classic/weights:heaviest", hits=hits),
        )


class Fhsfi(Heuristic):
    """A basket weighs its number of items, and a hash of its id draws the victim."""

    by_support = True

    def costs(self, scene: Scene) -> Table:
        return scene.view("hiding/methods/classic/weights:longest")

    def propose(self, scene: Scene) -> Table:
        return scene.view("hiding/methods/classic/weights:drawn_items", costs=self.costs(scene))


fhsar = Fhsar.plan
fhsfi = Fhsfi.plan
