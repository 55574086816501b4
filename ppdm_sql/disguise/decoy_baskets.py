"""For each edited basket, an untouched one that looks the same, to hold its decoys.

What gives an edited basket away is the rest of the pattern that was hidden in it, the absence of
its victims, and whatever made a planner pick it. The rest of the pattern shows as cues: items that
stand beside a victim far more often than chance has them. SQL samples hosts that lack the victims
and hold all, most or none of the cues, and `balance` chooses among them.
"""

from ppdm_sql.disguise.parts import salt
from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Table


def find_decoy_baskets(draft: Draft, secret: bytes) -> Table:
    """(basket, tie, decoy_basket), local: each real basket that lost an item, a keyed hash of its
    id, and its decoy basket, which is NULL once no untouched basket is left."""
    from ppdm_sql.disguise.balance import MARKS, balance

    local, base = draft.local, draft.base
    engine, facts = base.engine, base.facts
    removed = local.make(
        "disguise/decoy_baskets:removed",
        edits=draft.unmoved_edits,
        copies=draft.copies,
        categories=list(base.vocabulary.with_role("category")),
    )
    marks = local.view("disguise/decoy_baskets:marks", after=draft.after, most=MARKS)
    counted = engine.make("disguise/decoy_baskets:supports", facts=facts.table, marks=marks)
    baskets = engine.make(
        "disguise/decoy_baskets:baskets",
        looks=engine.view("disguise/decoy_baskets:looks", lines=facts.table, supports=counted),
        ids=base.ids,
        edited=draft.before,
        secret=salt(secret, "twins"),
    )
    supports = local.take(counted)
    askers = local.make(
        "disguise/decoy_baskets:askers",
        removed=removed,
        edited=local.take(engine.view("disguise/decoy_baskets:edited", baskets=baskets)),
        looks=local.view("disguise/decoy_baskets:looks", lines=draft.after, supports=supports),
    )
    shares = {"supports": supports, "total": facts.baskets}
    wishes = local.make(
        "disguise/decoy_baskets:wishes", askers=askers, removed=removed, after=draft.after, **shares
    )
    kinds = local.make("disguise/decoy_baskets:kinds", wishes=wishes, **shares)
    hosts = _hosts(facts.table, baskets, kinds)
    tables = (
        local.arrays("engine/base:everything", source=table) for table in (askers, wishes, hosts)
    )
    pairs = local.put_object(balance(*tables))
    return local.make("disguise/decoy_baskets:paired", askers=askers, pairs=pairs)


def _hosts(facts: Table, baskets: Table, kinds: Table) -> Table:
    engine = facts.engine
    telling = engine.make(
        "disguise/decoy_baskets:telling", facts=facts, baskets=baskets, kinds=kinds
    )
    searches = engine.local.view("disguise/decoy_baskets:searches", kinds=kinds)
    sampled = engine.make(
        "disguise/decoy_baskets:sampled", kinds=kinds, searches=searches, telling=telling
    )
    hosts = engine.make(
        "disguise/decoy_baskets:hosts",
        sampled=sampled,
        kinds=kinds,
        telling=telling,
        baskets=baskets,
    )
    return engine.local.take(hosts)
