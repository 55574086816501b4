"""Dilution: no real basket is touched, and fake ones are added until the patterns are too rare.

A fake is a copy of a real basket. One that holds a rule's antecedent without its consequent lowers
the rule's confidence, and every fake lowers the support of all that it lacks.
"""

from collections.abc import Sequence
from math import inf

from ppdm_sql.editing.draft import FIRST_FAKE, Edits
from ppdm_sql.engine import Table
from ppdm_sql.hiding.bounds import Confidence, Support
from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.hiding.problem.task import Problem
from ppdm_sql.mining.counts import Keys
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.model.feedback import counted

_MOST_FAKES_A_BASKET = 50
# A fake for one rule often serves others too, so larger needs are met half at a time.
_MET_AT_ONCE = 4


def plan(problem: Problem) -> Edits:
    engine, local, draft = problem.engine, problem.local, problem.draft
    secrets = [secret for secret in problem.secrets if not secret.holds]
    # Holders of the empty antecedent, which all baskets are, serve for lowering support.
    antecedents = [(), *sorted({secret.antecedent for secret in secrets} - {()})]
    models, exclusions = _models(problem, antecedents)
    usable = {
        antecedents[n] for n in engine.view("hiding/methods/dilute:served", models=models).column()
    }
    wanted = _needs(problem, secrets, usable)
    needs = local.put(
        {"antecedent": "INTEGER", "need": "BIGINT"},
        [(antecedents.index(antecedent), need) for antecedent, need in wanted.items()],
    )
    shortlist = engine.make(
        "hiding/methods/dilute:shortlist",
        models=models,
        exclusions=exclusions,
        needs=needs,
        earlier=draft.copies,
    )
    fakes = local.make(
        "hiding/methods/dilute:fakes",
        shortlist=local.take(shortlist),
        first=FIRST_FAKE + draft.tally["baskets_added"],
    )
    edits = local.make("hiding/methods/dilute:strikes", fakes=fakes)
    return Edits(edits, local.make("hiding/methods/dilute:copies", fakes=fakes))


def _models(problem: Problem, antecedents: Sequence[Keys]) -> tuple[Table, Table]:
    """The baskets to copy (antecedent, basket, tie), and what their copies must lose (antecedent,
    basket, strike). Both stay on the data's engine."""
    engine, base = problem.engine, problem.draft.base
    named = [items or (0,) for items in antecedents]
    members = problem.local.put(
        {"antecedent": "INTEGER", "item": "INTEGER"},
        [(number, item) for number, items in enumerate(named) for item in items],
    )
    holders = engine.make(
        "hiding/methods/dilute:holders",
        holders=problem.baskets_holding(named),
        facts=base.facts.table,
        ids=base.ids,
        tie=problem.tie,
    )
    exclusions = engine.make(
        "hiding/methods/dilute:exclusions",
        holders=holders,
        supporters=problem.supporters,
        secret_items=problem.secret_items,
        members=members,
    )
    return engine.make(
        "hiding/methods/dilute:models", holders=holders, exclusions=exclusions
    ), exclusions


def _needs(problem: Problem, secrets: Sequence[Counted], usable: set[Keys]) -> dict[Keys, int]:
    """How many fakes to add now for each antecedent, for about the fewest in all."""
    options = sorted(
        (
            (_by_support(secret, usable), _by_confidence(secret, usable), number)
            for number, secret in enumerate(secrets)
        ),
        reverse=True,
    )
    for by_support, by_confidence, number in options:
        if min(by_support, by_confidence) == inf:
            raise _cannot(secrets[number], "no fake basket would lower it" + _why(secrets[number]))
    # The secrets that need most fakes by support are hidden by confidence instead. Every fake also
    # lowers the support of the others.
    best, aimed = (options[0][0], dict[Keys, float]()), dict[Keys, float]()
    for at, (_, by_confidence, number) in enumerate(options, 1):
        antecedent = secrets[number].antecedent
        aimed = {**aimed, antecedent: max(by_confidence, aimed.get(antecedent, 0))}
        total = max(sum(aimed.values()), options[at][0] if at < len(options) else 0)
        if total < best[0]:
            best = total, aimed
    total, aimed = best
    real = problem.draft.base.facts.baskets
    if problem.draft.tally["baskets_added"] + max([0, *aimed.values()] if aimed else [total]) > (
        _MOST_FAKES_A_BASKET * real
    ):
        reason = (
            f"it takes more than {_MOST_FAKES_A_BASKET} fakes for each of {counted(real, 'basket')}"
        )
        raise _cannot(secrets[options[0][2]], reason)
    if len(aimed) < 2:
        return {antecedent: int(need) for antecedent, need in (aimed or {(): total}).items()}
    return {
        antecedent: int(need if need <= _MET_AT_ONCE else need // 2)
        for antecedent, need in aimed.items()
    }


def _by_support(secret: Counted, usable: set[Keys]) -> float:
    bound = secret.constraint.bound(Support)
    return bound.dilution(secret) if bound and () in usable else inf


def _by_confidence(secret: Counted, usable: set[Keys]) -> float:
    bound = secret.constraint.bound(Confidence)
    return bound.dilution(secret) if bound and secret.antecedent in usable else inf


def _why(secret: Counted) -> str:
    if (stated := secret.constraint.stated) and stated.support is None:
        return ", as --min-count stays the same however many there are. Give --min-support instead"
    return ", as no basket without it can serve as a model"


def _cannot(secret: Counted, reason: str) -> PolicyError:
    return PolicyError(
        f"--method dilute cannot hide {secret.pattern}: {reason}. --method guided can hide it by "
        "removing items."
    )
