"""Plan on small data and judge the result by brute force. A letter is an item."""

import random
from dataclasses import dataclass
from fractions import Fraction

import oracle

from ppdm_sql.editing.draft import Draft
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.populations import WholeFile
from ppdm_sql.hiding.request import Request
from ppdm_sql.model.layouts import BASKETS
from ppdm_sql.model.options import Policy
from ppdm_sql.model.resources import Resources
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.store.database import open_workspace
from ppdm_sql.store.star import build_star


class PartlyFrozen(WholeFile):
    def __init__(self, baskets):
        self.baskets = baskets

    def frozen(self, draft, victims):
        return draft.local.put({"basket": "BIGINT"}, [(basket,) for basket in self.baskets])


@dataclass(frozen=True)
class Case:
    """A pattern is (antecedent, all items), each a string of letters in order."""

    baskets: list
    secrets: list
    min_count: int
    confidence: Fraction | None = None

    def minable(self, baskets):
        counts = oracle.frequent(baskets, Fraction(self.min_count, len(baskets)))
        rules = () if self.confidence is None else oracle.strong(counts, self.confidence)
        found = [((), itemset) for itemset in counts] + [(a, a | c) for a, c in rules]
        return {tuple("".join(sorted(side)) for side in pattern) for pattern in found}

    def side_effects(self, released):
        """Lost plus ghost patterns, or None if a secret can be mined."""
        support, patterns = Fraction(self.min_count, len(released)), map(written, self.secrets)
        score = oracle.score(self.baskets, released, patterns, support, self.confidence)
        kind = "itemsets" if self.confidence is None else "rules"
        return None if score["exposed"] else score[f"lost_{kind}"] + score[f"ghost_{kind}"]

    def release(self, frozen=(), threads=1, **options):
        """The baskets after planning, and the method's notes."""
        engine = open_workspace(None, resources=Resources(threads=threads))
        table = engine.put(ROW_COLUMNS, enumerate(map(list, self.baskets), 1))
        star = build_star(Rows(SourceSchema(BASKETS), table))
        options = {
            "hide": list(map(written, self.secrets)),
            "min_count": self.min_count,
            "depth": "thresholds",
            **options,
        }
        if self.confidence is not None:
            options["min_confidence"] = str(float(self.confidence))
        policy = Policy.parse(options)
        request = Request.read(policy.secrets, policy.frequency, policy.planning, star.vocabulary)
        hiding = Hiding(request, whole=PartlyFrozen([n + 1 for n in frozen]))
        released = list(self.baskets)
        for basket, item, present in hiding.plan(Draft.of(star)).edits.rows():
            assert not present
            released[basket - 1] = released[basket - 1].replace(star.vocabulary.label(item), "")
        return released, hiding.notes


def written(pattern):
    side, whole = pattern
    consequent = ", ".join(item for item in whole if item not in side)
    return f"{', '.join(side)} => {consequent}" if side else consequent


def random_case(seed, baskets, items, secrets, min_count):
    """Itemsets for every third seed, else rules."""
    rng = random.Random(seed)
    confidence = Fraction(rng.choice([3, 5, 6, 8]), 10) if seed % 3 else None
    while True:
        drawn = [
            "".join(item for item in items if rng.random() < 0.6) or items[0]
            for _ in range(baskets)
        ]
        minable = Case(drawn, [], min_count, confidence).minable(drawn)
        pool = sorted(p for p in minable if len(p[1]) > 1 and bool(p[0]) == bool(confidence))
        if len(pool) > secrets:
            return Case(drawn, rng.sample(pool, secrets), min_count, confidence)
