"""RobFrugal's groups: items of like support, so arranged that no basket holds a whole group."""

from itertools import count

from ppdm_sql.engine import Table

# A swap can spoil the group that gave the item, and dense data has no arrangement that works.
_MOST_ROUNDS = 6


def form_groups(facts: Table, items: list[int], size: int) -> tuple[list[list[int]], int]:
    """Groups of at least `size` of the `items`, which come commonest first, and how many of the
    groups some basket still holds whole."""
    engine = facts.engine
    groups = [list(range(start, start + size)) for start in range(0, len(items) - size + 1, size)]
    groups[-1] += range(groups[-1][-1] + 1, len(items))
    ranked = engine.make("disguise/groups:ranked", facts=facts, items=items)
    unchecked, stuck = set(range(len(groups))), set[int]()
    for attempt in count():
        checking = sorted(unchecked)
        held = engine.rows(
            "disguise/groups:held_whole",
            lines=ranked,
            numbers=[number for number in checking for _ in groups[number]],
            ranks=[rank for number in checking for rank in groups[number]],
        )
        stuck = (stuck - unchecked) | {number for number, _ in held}
        if attempt == _MOST_ROUNDS or not (unchecked := _swap(groups, held, len(items))):
            break
    return [[items[rank] for rank in group] for group in groups], len(stuck)


def _swap(groups: list[list[int]], held: list[tuple[int, list[int]]], items: int) -> set[int]:
    """Trade each held group's rarest item for the next one that never meets the others."""
    home = {rank: number for number, group in enumerate(groups) for rank in group}
    changed: set[int] = set()
    for number, companions in held:
        if number in changed:
            continue
        rarest, met = max(groups[number]), set(companions)
        strangers = (r for r in range(rarest + 1, items) if r not in met and home[r] not in changed)
        if (stranger := next(strangers, None)) is not None:
            ours, theirs = groups[number], groups[home[stranger]]
            ours[ours.index(rarest)], theirs[theirs.index(stranger)] = stranger, rarest
            changed |= {number, home[stranger]}
    return changed
