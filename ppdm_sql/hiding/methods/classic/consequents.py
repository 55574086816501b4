"""Decreasing the support of a rule's right side: `dsr`, and `dsrrc` for rules in clusters."""

from ppdm_sql.engine import Table
from ppdm_sql.hiding.methods.classic.loop import Heuristic, Scene


class Dsr(Heuristic):
    """Rule by rule, remove a consequent item from the shortest baskets that hold the rule."""

    right_side = True

    def propose(self, scene: Scene) -> Table:
        hidden = sorted(self.problem.hidden_items)
        return self.in_turn(
            scene, scene.view("hiding/methods/classic/consequents:first_items", hidden=hidden)
        )


class Dsrrc(Heuristic):
    """Group the rules by consequent, and serve the most sensitive group and basket first."""

    right_side = True

    def costs(self, scene: Scene) -> Table:
        return scene.view(
            "hiding/methods/classic/consequents:most_sensitive",
            sensitivities=scene.view("hiding/methods/classic/consequents:sensitivities"),
        )

    def propose(self, scene: Scene) -> Table:
        victims = scene.view(
            "hiding/methods/classic/consequents:clustered_items",
            sensitivities=scene.view("hiding/methods/classic/consequents:sensitivities"),
        )
        return self.in_turn(scene, victims)


dsr = Dsr.plan
dsrrc = Dsrrc.plan
