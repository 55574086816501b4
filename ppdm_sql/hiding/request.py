"""What must be hidden, read from the options and checked against the data's items."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

import duckdb

from ppdm_sql.engine.conditions import condition
from ppdm_sql.formats.files import read_patterns
from ppdm_sql.hiding.bounds import Evidence
from ppdm_sql.hiding.constraints import Constraint
from ppdm_sql.hiding.labels import identity, keys_of, resolve, resolve_item, with_known_labels
from ppdm_sql.hiding.methods import METHODS, Method, find_method
from ppdm_sql.hiding.populations import WHOLE_FILE
from ppdm_sql.mining.evidence import ERASED, Sizes
from ppdm_sql.mining.itemsets import mine
from ppdm_sql.mining.listing import Listing
from ppdm_sql.mining.rules import derive_rules
from ppdm_sql.mining.strata import with_evidence
from ppdm_sql.model.draws import draw
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import Layout
from ppdm_sql.model.options import Frequency, Planning, Secrets
from ppdm_sql.model.options.hiding import ASSOCIATION, FULL, THRESHOLDS
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.model.thresholds import Thresholds
from ppdm_sql.store.star import Facts
from ppdm_sql.store.vocabulary import Vocabulary

_MARGIN_STEPS = 1000
_MOST_PICKED, _MOST_ERASED = 10_000, 2_000


@dataclass(frozen=True)
class Request:
    frequency: Frequency
    planning: Planning
    named: tuple[Pattern, ...]
    protected: tuple[Pattern, ...] = ()
    never_edit: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    where: str | None = None
    everything: bool = False
    margin: Fraction = Fraction(0)
    secret: bytes | None = None
    """Draws each pattern's margin from [M, 1.5 M]. Without it the margin is M."""
    depth: str = THRESHOLDS
    most_evidence: float = ERASED

    @classmethod
    def read(
        cls,
        secrets: Secrets,
        frequency: Frequency,
        planning: Planning,
        known: Vocabulary,
        secret: bytes | None = None,
    ) -> "Request":
        written = [*secrets.hide, *(p for file in secrets.hide_file for p in read_patterns(file))]
        named = {identity(p): p for p in (resolve(pattern, known) for pattern in written)}
        protected = tuple(resolve(pattern, known) for pattern in planning.protect)
        has_rules = any(pattern.is_rule for pattern in (*written, *protected))
        method = find_method(planning.method)
        depth = secrets.depth or (THRESHOLDS if frequency.is_set else ASSOCIATION)
        if frequency.is_set or depth == THRESHOLDS:
            hides_rules = has_rules if depth != ASSOCIATION else any(p.is_rule for p in protected)
            frequency.thresholds(
                for_rules=bool(hides_rules or secrets.hide_item or secrets.hide_where)
            )
        else:
            _refuse_without_thresholds(secrets, frequency, planning, named.values())
        if planning.time_limit and not method.takes_time_limit:
            raise _not_for(method, "--time-limit", lambda other: other.takes_time_limit)
        if secrets.depth and secrets.depth not in method.depths:
            raise _not_for(method, f"--depth {secrets.depth}", lambda m: secrets.depth in m.depths)
        hides_rules = any(p.is_rule for p in written) or (
            secrets.selects and frequency.min_confidence is not None
        )
        if planning.hide_by == "confidence" and not hides_rules:
            notice("--hide-by confidence applies to rules. An itemset is hidden by its support.")
        return cls(
            frequency,
            planning,
            tuple(named.values()),
            protected,
            tuple(resolve_item(label, known, "in --never-edit") for label in planning.never_edit),
            tuple(resolve_item(label, known, "in --hide-item") for label in secrets.hide_item),
            with_known_labels(secrets.hide_where, known) if secrets.hide_where else None,
            secrets.hide_all,
            secrets.margin or Fraction(0),
            secret,
            depth if frequency.is_set else ASSOCIATION,
        )

    @property
    def thresholds(self) -> Thresholds:
        return self.frequency.thresholds()

    def constraints(self, pattern: Pattern) -> list[Constraint]:
        """All that must hold of a sensitive pattern in the whole file."""
        erased = [Constraint(WHOLE_FILE, pattern, True, (Evidence(self.most_evidence),))]
        if self.depth == ASSOCIATION and pattern.items[1:]:
            return erased
        lowered, hide_by = self.lowered(pattern), self.planning.hide_by
        below = Constraint.below(WHOLE_FILE, pattern, self.thresholds, lowered, hide_by)
        return [below, *erased] if self.depth == FULL and pattern.items[1:] else [below]

    def adopted(self, earlier: Constraint) -> Constraint:
        """An earlier release's constraint, at its own thresholds and this request's `--hide-by`."""
        if earlier.stated and earlier.lowered:
            thresholds = earlier.stated, earlier.lowered
            earlier = Constraint.below(
                WHOLE_FILE, earlier.pattern, *thresholds, self.planning.hide_by
            )
        return replace(earlier, inherited=True)

    def locked(self, vocabulary: Vocabulary) -> frozenset[int]:
        """The items that may not be edited. A category locks its items, and they lock it."""
        never_edit, categories = (
            keys_of(self.never_edit, vocabulary),
            vocabulary.with_role("category"),
        )
        under = [(item, above) for item, above in vocabulary.implies if above in categories]
        locked = {*never_edit, *(item for item, above in under if above in never_edit)}
        locked |= {above for item, above in under if item in locked}
        return vocabulary.with_role("attribute") | locked

    def lowered(self, pattern: Pattern) -> Thresholds:
        """The thresholds that the pattern must fall below.

        The margin varies so that hidden patterns do not line up at one tell-tale count.
        """
        margin = self.margin
        if margin and self.secret:
            labels = [fold(label) for side in identity(pattern) for label in (*side, "\x1e")]
            step = draw(self.secret, _MARGIN_STEPS + 1, "margin", *labels)
            margin *= 1 + Fraction(step, 2 * _MARGIN_STEPS)
        return self.thresholds.lowered(margin)

    def select(self, facts: Facts, vocabulary: Vocabulary, layout: Layout) -> list[Pattern]:
        """The patterns that `--hide-item`, `--hide-where` and `--hide-all` pick in this data."""
        if not (self.items or self.where or self.everything):
            return []
        thresholds, local = self.thresholds.lowered(self.margin), facts.engine.local
        itemsets = mine(
            facts, thresholds.min_count(facts.baskets), self.frequency.max_itemsets, any_length=True
        )
        listing = Listing(itemsets, vocabulary)
        if thresholds.confidence is None:
            # Hiding every frequent item hides every itemset.
            singles = local.view("mining/itemsets:level", itemsets=itemsets.table, size=1).rows()
            return [Pattern((), (vocabulary.label(item),)) for *_, item in sorted(singles)]
        rules = derive_rules(itemsets, thresholds, self.frequency.max_rules)
        measured = listing.measured(rules)
        if self.where and re.search(r"(?i)\bevidence\b", self.where):
            measured = with_evidence(facts, Sizes.of(vocabulary, layout), measured)
        try:
            picked = local.make(
                "hiding/request:select_rules",
                rules=measured,
                everything=self.everything,
                items=list(keys_of(self.items, vocabulary)),
                condition=condition(self.where, "--hide-where") if self.where else False,
            )
        except (duckdb.ProgrammingError, duckdb.DataError) as fault:
            raise InputError(
                f"--hide-where cannot be evaluated: {str(fault).splitlines()[0]} It may use "
                "the columns of the rules view, except dataset and the thresholds."
            ) from None
        # Longer rules mostly go with the shorter ones, and those that stay are picked next time.
        # A condition may not pick them again, so all of its rules are listed.
        most = _MOST_PICKED if self.depth == THRESHOLDS else _MOST_ERASED
        listed = local.view(
            "hiding/request:picked", rules=picked, shortest=picked.count() > most and not self.where
        )
        if self.depth != THRESHOLDS:
            refuse_too_many(listed.count())
        return [Pattern(tuple(left), tuple(right)) for left, right in listed.rows()]

    def covered(self, vocabulary: Vocabulary) -> Collection[int]:
        """The items all of whose rules are sensitive."""
        every = range(1, len(vocabulary.labels) + 1)
        return every if self.everything else keys_of(self.items, vocabulary)


def refuse_too_many(erased: int) -> None:
    if erased > _MOST_ERASED:
        raise InputError(
            f"{erased:,} patterns are sensitive, and at most {_MOST_ERASED:,} can be erased at "
            "once. Raise the thresholds, or use --depth thresholds."
        )


def _not_for(method: Method, option: str, takes: Callable[[Method], bool]) -> InputError:
    others = " or ".join(other.name for other in METHODS.values() if takes(other))
    return InputError(
        f"--method {method.name} does not take {option}. Leave that out, or use --method {others}."
    )


def _refuse_without_thresholds(
    secrets: Secrets, frequency: Frequency, planning: Planning, named: Iterable[Pattern]
) -> None:
    reasons = {
        "--hide-item, --hide-where and --hide-all pick from what is frequent": secrets.selects,
        "--protect keeps a pattern frequent": planning.protect,
        "--min-confidence goes with a support": frequency.min_confidence is not None,
    }
    reasons |= {
        f"{p} is one item, which can only be made infrequent": not p.items[1:] for p in named
    }
    for reason in (reason for reason, applies in reasons.items() if applies):
        raise InputError(
            f"{reason}. Say what is frequent: --min-support 1% or --min-count 50, say."
        )
