"""Fake baskets that lift every code to the top support of its group.

The noise is dealt in layers. A layer gives one code to each of the first so many fakes, and layer n
is about as wide as the share of real baskets with n items or more, so the lengths come out alike.
The key keeps a recipe and not the baskets: a code goes into `noise` fakes, from number `start` on
in steps of `stride`, wrapping round at its layer's `width`, to which the stride is coprime.
"""

from collections.abc import Iterator
from heapq import heapreplace
from math import gcd

from ppdm_sql.disguise import cipher
from ppdm_sql.disguise.groups import form_groups
from ppdm_sql.disguise.parts import Encoding, Job
from ppdm_sql.engine import Table
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.draws import draw
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import counted, progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Policy
from ppdm_sql.store.section import Section
from ppdm_sql.store.star import Star

KIND = "fakes"


def plan(rows: Rows, job: Job) -> Section | None:
    if not job.policy.disguise.outsource:
        return None
    progress("Adding fake baskets")
    engine, facts, size = rows.engine, job.star.facts, job.policy.disguise.group_size
    codes = job.planned[cipher.KIND].tables["cipher"]
    supports: dict[int, int] = dict(engine.rows("disguise/fakes:supports", codes=codes))
    if len(supports) < size:
        raise InputError(
            f"--group-size {size} needs at least {size} different items, and the data has "
            f"{len(supports)}. Give a smaller --group-size."
        )
    groups, held_whole = form_groups(facts.table, list(supports), size)
    noise = {
        item: top - supports[item]
        for group in groups
        for top in [max(supports[item] for item in group)]
        for item in group
        if supports[item] < top
    }
    lines = sum(supports.values())
    reaching = engine.view("disguise/fakes:reaching", facts=facts.table).column()
    layers = _layers(noise, [baskets * sum(noise.values()) // lines for baskets in reaching])
    dealt = engine.put(
        dict.fromkeys(("item", "noise", "start", "stride", "width"), "BIGINT"),
        [row for layer in layers for row in _dealt(layer, job.secret)],
    )
    recipe = engine.make("disguise/fakes:recipe", dealt=dealt, codes=codes)
    settings = {
        "rows": rows.table.count(),
        "baskets": facts.baskets,
        "lines": lines,
        "groups_held_whole": held_whole,
    }
    log = engine.make("disguise/fakes:baskets", lines=lines_of(recipe))
    return Section(KIND, settings, {"noise": recipe}, {"fake_baskets": log})


def _layers(noise: dict[int, int], widths: list[int]) -> list[dict[int, int]]:
    """Pack each item's noise, the largest first, into the layer that has most room left."""
    layers: list[dict[int, int]] = [{} for _ in widths]
    room = sorted((-width, number) for number, width in enumerate(widths))
    for item, amount in sorted(noise.items(), key=lambda pair: -pair[1]):
        filled, number = room[0]
        layers[number][item] = amount
        heapreplace(room, (filled + amount, number))
    return [layer for layer in layers if layer]


def _dealt(layer: dict[int, int], secret: bytes) -> Iterator[tuple[int, ...]]:
    width = sum(layer.values())
    start, stride = divmod(draw(secret, width * width, KIND, str(min(layer))), width)
    while gcd(stride, width) != 1:
        stride += 1
    for item, amount in layer.items():
        yield item, amount, start, stride, width
        start = (start + amount * stride) % width


def lines_of(recipe: Table) -> Table:
    """(basket, code) of the fakes."""
    return recipe.engine.view("disguise/fakes:lines", recipe=recipe)


def apply(section: Section, rows: Rows) -> Rows:
    engine, schema, settings = rows.engine, rows.schema, section.settings
    lines = lines_of(section.tables["noise"])
    baskets = engine.view("disguise/fakes:baskets", lines=lines)
    slots = {"baskets": baskets, "last_row": settings["rows"], "last_id": settings["baskets"]}
    if schema.layout.row_is_line:
        is_item = [column in schema.items for column in schema.columns]
        fakes = engine.view("disguise/fakes:as_long", is_item=is_item, **slots)
    elif schema.layout.column_is_item:
        coded = engine.view("disguise/fakes:with_ids", ids=len(schema.basket), **slots)
        fakes = cipher.as_flags(coded, schema)
    else:
        fakes = engine.view("disguise/fakes:as_baskets", **slots)
    return rows.holding(engine.union([rows.table, fakes]))


def undo(section: Section, rows: Rows) -> Rows:
    last = section.settings["rows"]
    return rows.holding(rows.engine.view("disguise/fakes:real", rows=rows.table, last=last))


def check(section: Section, released: Star, policy: Policy) -> Finding:
    settings, size = section.settings, policy.disguise.group_size
    facts = released.facts.stored()
    [(smallest, lines)] = released.engine.rows("disguise/fakes:crowds", facts=facts)
    real = settings["baskets"]
    fakes = released.facts.baskets - real
    lengths = settings["lines"] / real, (lines - settings["lines"]) / (fakes or 1)
    ask = policy.frequency.thresholds().min_count(real) if policy.frequency.is_set else None
    fields = {
        "group_size": smallest,
        "groups_held_whole": settings["groups_held_whole"],
        "real_baskets": real,
        "fake_baskets": fakes,
        "real_length": lengths[0],
        "fake_length": lengths[1],
        "min_count": ask,
    }
    notes = (
        f"Each code shares its support with at least {counted(smallest - 1, 'other')}. "
        f"{counted(fakes, 'fake basket')} of {lengths[1]:.1f} items on average stand among "
        f"{real:,} real ones of {lengths[0]:.1f}.",
        f"Ask the server for all itemsets at --min-count {ask}, then run ppdm decode on its answer."
        if ask
        else f"Ask the server for a --min-count, your support times {real:,} rounded up, and not "
        "for a share: the fakes would raise it. Then run ppdm decode on its answer.",
    )
    faults = [f"Only {counted(smallest, 'code')} have one of the supports; {size} must."]
    return Finding(tuple(faults) if smallest < size else (), {"outsourcing": fields}, notes)


ENCODING = Encoding(KIND, plan, apply, undo, check=check)
