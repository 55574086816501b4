"""For each edited basket, an untouched one that looks the same, to hold its decoys.

What gives an edited basket away is the rest of the pattern that was hidden in it, the absence of
its victims, and its length. The rest of the pattern shows as cues: items that stand beside a victim
far more often than chance has them. A twin shares the cues, lacks the victims, and is as near in
size as can be. Where such baskets run out, the cues are given up one by one, the weakest first.
"""

from ppdm_sql.disguise.parts import salt
from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Table


def find_twins(draft: Draft, secret: bytes) -> Table:
    """(basket, tie, size, twin), local: each real basket that lost an item, a keyed hash of its
    id, and its twin, which is NULL once no untouched basket is left."""
    local, base = draft.local, draft.base
    engine, facts = base.engine, base.facts
    removed = local.make(
        "disguise/twins/removed",
        edits=draft.edits,
        copies=draft.copies,
        categories=list(base.vocabulary.with_role("category")),
    )
    counted = engine.make("disguise/twins/supports", facts=facts.table)
    baskets = engine.make(
        "disguise/twins/baskets",
        facts=facts.table,
        supports=counted,
        ids=base.ids,
        edited=draft.before,
        secret=salt(secret, "twins"),
    )
    supports = local.take(counted)
    wishes = local.make(
        "disguise/twins/wishes",
        removed=removed,
        after=draft.after,
        supports=supports,
        edited=local.take(engine.view("disguise/twins/edited", baskets=baskets)),
        total=facts.baskets,
    )
    pairs = local.put({"basket": "BIGINT", "twin": "BIGINT"}, [])
    # Nearly all find a twin of their deepest kind. The others are dearer to look for.
    for only_deepest in (True, False):
        waiting = local.make(
            "disguise/twins/waiting", wishes=wishes, pairs=pairs, only_deepest=only_deepest
        )
        if wanted := local.value("disguise/twins/count_wishing", wishes=waiting):
            kinds = local.make(
                "disguise/twins/kinds", wishes=waiting, supports=supports, total=facts.baskets
            )
            hosts = _hosts(facts.table, baskets, kinds, pairs)
            pairs = _paired(waiting, wanted, hosts, pairs)
    return local.make("disguise/twins/twins", wishes=wishes, pairs=pairs)


def _hosts(facts: Table, baskets: Table, kinds: Table, pairs: Table) -> Table:
    engine = facts.engine
    telling = engine.make(
        "disguise/twins/telling", facts=facts, baskets=baskets, kinds=kinds, pairs=pairs
    )
    searches = engine.local.view("disguise/twins/searches", kinds=kinds)
    sampled = engine.make("disguise/twins/sampled", kinds=kinds, searches=searches, telling=telling)
    hosts = engine.make("disguise/twins/hosts", sampled=sampled, kinds=kinds, telling=telling)
    return engine.local.take(hosts)


def _paired(wishes: Table, wanted: int, hosts: Table, pairs: Table) -> Table:
    """Pair in rounds, because two kinds may choose the same host."""
    paired = pairs.count()
    enough = paired + wanted
    while paired < enough:
        pairs = pairs.engine.make("disguise/twins/pair", wishes=wishes, hosts=hosts, pairs=pairs)
        if paired == (paired := pairs.count()):
            break
    return pairs
