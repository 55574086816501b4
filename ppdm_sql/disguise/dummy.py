"""Dummies: each victim is swapped for an item that the data lacks, and decoys keep it company.

Every dummy has a decoy item with the same count, in the decoy baskets of its own baskets. Swaps
and decoys are written by the same steps, so nothing in how they are placed tells them apart.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from ppdm_sql.disguise import dummy_labels
from ppdm_sql.disguise.decoy_baskets import find_decoy_baskets
from ppdm_sql.disguise.parts import Treated, Treatment, salt
from ppdm_sql.editing.draft import FIRST_FAKE, Draft
from ppdm_sql.editing.overlay import stack
from ppdm_sql.editing.rewrite import aligned, deletions, rewrite, rows_of, victims
from ppdm_sql.engine import Table
from ppdm_sql.formats import layouts
from ppdm_sql.formats.rows import Rows
from ppdm_sql.mining.counts import count_itemsets
from ppdm_sql.model.draws import draw
from ppdm_sql.model.errors import InputError, PolicyError
from ppdm_sql.model.feedback import counted, progress
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.options import Policy
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.store.section import Section
from ppdm_sql.store.star import Star

KIND = "dummy"

# One dummy for a victim would only rename it.
_FEWEST_FOR_A_VICTIM = 3
_SHARE_COLUMNS = {
    "spelling": "VARCHAR",
    "first": "BIGINT",
    "dummy": "VARCHAR",
    "decoy": "VARCHAR",
}


def refuse_unsuitable(policy: Policy, rows: Rows) -> None:
    if not policy.secrets.is_set:
        raise InputError("--treatment dummy needs something to hide. Add --hide, or leave it out.")
    if policy.disguise.dummy_items:
        dummy_labels.read(policy.disguise.dummy_items, rows)


def treat(draft: Draft, policy: Policy, secret: bytes) -> Treated:
    progress("Placing dummies")
    local, schema = draft.local, draft.base.rows.schema
    lost, decoy_baskets = victims(draft), find_decoy_baskets(draft, secret)
    # A line with other values needs a neighbour to borrow them from: its own would name the victim.
    needs_neighbour = not set(schema.columns) <= {*schema.basket, *schema.items}
    standing = draft.after if needs_neighbour else decoy_baskets
    swaps = local.make(
        "disguise/dummy:swaps", victims=lost, decoy_baskets=decoy_baskets, standing=standing
    )
    margin = (policy.secrets.margin or Fraction(0)) * 3 / 2
    limit = policy.frequency.thresholds().lowered(margin).min_count(draft.facts.baskets)
    shares = _shares(local.rows("disguise/dummy:swap_counts", swaps=swaps), limit - 1, secret)
    labels = dummy_labels.choose(2 * len(shares), draft.base, policy.disguise.dummy_items, secret)
    named = [(*share, *labels[2 * n : 2 * n + 2]) for n, share in enumerate(shares)]
    placed = local.make(
        "disguise/dummy:placed", swaps=swaps, shares=local.put(_SHARE_COLUMNS, named)
    )
    rows = rows_of(draft, placed)
    tables = {"dummies": local.make("disguise/dummy:table", placed=placed)}
    if schema.layout.row_is_line:
        tables["swapped_rows"] = local.make(
            "disguise/dummy:swapped_rows", placed=placed, victims=lost, rows=rows
        )
    only_swaps = not (draft.tally["items_added"] or policy.anonymity.given())
    settings = {"limit": limit, "only_swaps": only_swaps, "columns": list(schema.columns)}
    settings["decoy_baskets"] = local.value("disguise/dummy:decoy_baskets", placed=placed)
    overlay = _written(draft, placed, rows, salt(secret, KIND))
    return Treated(overlay, schema, (Section(KIND, settings, tables),))


def _shares(swaps: Sequence[tuple[str, int]], most: int, secret: bytes) -> list[tuple[str, int]]:
    """Cut each victim's swaps into uneven runs of at most `most`: (victim, a run's first swap).

    How many there are does not depend on the secret, so the number of labels needed is stable.
    """
    if swaps and most < 1:
        raise PolicyError(
            "At these thresholds and this margin an item in one basket is frequent, and so any "
            "dummy would be. Raise the support, lower --margin, or use --treatment delete."
        )
    shares = []
    for spelling, total in swaps:
        runs = max(ceil(total / max(1, most * 2 // 3)), min(total, _FEWEST_FOR_A_VICTIM))
        cuts = [total * n // runs for n in range(runs + 1)]
        play = min(most - ceil(total / runs), total // runs // 2)
        for n in range(1, runs, 2):
            cuts[n] += draw(secret, 2 * play + 1, "share", spelling, str(n)) - play
        shares += [(spelling, cut) for cut in cuts[:-1]]
    return shares


def _written(draft: Draft, placed: Table, rows: Table, secret: str) -> Table:
    """The overlay with the victims deleted, and the dummies put among what is left."""
    local, source = draft.local, draft.base.rows
    deleted = rewrite(draft, deletions(draft))
    left = local.make("disguise/dummy:left", rows=rows, deleted=deleted, placed=placed)
    neighbours = local.make("disguise/dummy:neighbours", mentions=layouts.mentions(source, left))
    sorting = {"neighbours": neighbours, "sort_key": local.compose("disguise/dummy:sort_key")}
    way = local.value("disguise/dummy:sorted_way", **sorting) if source.ordered else 0
    places = local.make("disguise/dummy:places", placed=placed, way=way, secret=secret, **sorting)
    slots = {"places": aligned(draft, places, "dummy"), "neighbours": neighbours}
    if not source.schema.layout.has_columns:
        return stack(deleted, local.view("disguise/dummy:into_baskets", **slots))
    lines = local.view(
        "disguise/dummy:into_lines",
        rows=rows,
        position=source.schema.position(source.schema.items[0]),
        first_row=3 * FIRST_FAKE,
        ordered=source.ordered,
        **slots,
    )
    return stack(deleted, lines)


def check(section: Section, released: Star, patterns: Sequence[Pattern]) -> Finding:
    dummies, limit = section.tables["dummies"].rows(), section.settings["limit"]
    keys = [(released.vocabulary.find(dummy) or 0,) for dummy, *_ in dummies]
    counts = count_itemsets(released.facts, keys)
    faults = [
        f"The dummy {dummy!r} is in {counted(counts[key], 'basket')}, where {count} were meant "
        f"and {limit} would be frequent."
        for key, (dummy, _, count) in zip(keys, dummies, strict=True)
        if not counts[key] == count < limit
    ]
    swaps = sum(count for _, item, count in dummies if item is not None)
    decoys = sum(count for _, item, count in dummies if item is None)
    note = (
        f"{counted(len(dummies), 'dummy item')} stand for {counted(swaps, 'swap')} and "
        f"{counted(decoys, 'decoy')}. Each is in fewer than {counted(limit, 'basket')}."
    )
    if decoys < swaps:
        note += " Too few baskets were untouched to give every swap a decoy."
    fields = {"items": len(dummies), "swaps": swaps, "decoys": decoys, "below_count": limit}
    fields["decoy_baskets"] = section.settings["decoy_baskets"]
    return Finding(tuple(faults), {"dummies": fields}, (note,) if dummies else ())


TREATMENT = Treatment(
    KIND,
    treat,
    adds_items=True,
    runs_on_servers=True,
    refuse_unsuitable=refuse_unsuitable,
    check=check,
)
