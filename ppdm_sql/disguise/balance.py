"""Choose decoy baskets so that, added up, they look like the edited baskets.

An edited basket that needs a decoy is an asker, and a basket that could serve is a host. A planner
edits unusual baskets, so the nearest host of each errs the same way, and a reader who averages over
a dummy's baskets sees it. So the askers of one victim form queues. Each asks for its own figures
plus what the hosts before it fell short by, and the errors cancel. All queues of a batch advance
together. Costs are whole numbers, so they add up alike on every machine.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MARKS = 62
"""The items whose presence is balanced one by one. The others count by how common they are."""

Columns = dict[str, NDArray[Any]]
Ints = NDArray[np.int64]

_QUEUE = 48
# Queues compete for the same hosts, so the work within a batch grows with the square of its size.
_BATCH = 24 * _QUEUE
# Hosts are tried at these distances from a basket's size: all near ones, and some far ones.
_STEPS = np.arange(-10, 11)
_LONGEST = 2**12 - 1

_UNIT = 2**16
"""The cost of a gap of one standard deviation."""
# Length and commonness show in every basket, so each counts for many marks.
_WEIGHTS = np.array([*[1] * MARKS, 18, 18])
_LEAST_VARIANCES = np.array([*[0.04] * MARKS, 1, 256])
# By depth. A missing cue cannot be made up for later, and a host of depth 0 may hold the victim.
_DEPTH_COSTS = np.array([2**58, *(64 * _UNIT * missing for missing in (3, 2, 1, 0))])
_NO_HOST = 2**61


def balance(askers: Columns, wishes: Columns, hosts: Columns) -> Columns:
    """(asker, decoy_basket), from the columns of the steps `askers`, `wishes` and `hosts`."""
    total = len(askers["asker"])
    decoy_baskets, batches = np.full(total, -1), -(-total // _BATCH)
    if total and len(hosts["basket"]):
        cuts = total * np.arange(batches + 1) // batches
        numbers = np.unique(hosts["basket"], return_inverse=True)[1]
        hosts, taken = hosts | {"number": numbers}, np.zeros(len(numbers), bool)
        parts = zip(
            cuts,
            _split(askers, askers["asker"], cuts),
            _split(wishes, wishes["asker"], cuts),
            _split(hosts, _patrons(wishes, hosts), cuts),
            strict=False,
        )
        for first, asking, wished, offered in parts:
            offered = {name: all_[~taken[offered["number"]]] for name, all_ in offered.items()}
            own = decoy_baskets[first : first + len(asking["asker"])]
            _serve(own, asking, wished | {"asker": wished["asker"] - first}, offered)
            taken[offered["number"][np.isin(offered["basket"], own)]] = True
    return {
        "asker": np.flatnonzero(decoy_baskets >= 0),
        "decoy_basket": decoy_baskets[decoy_baskets >= 0],
    }


def _patrons(wishes: Columns, hosts: Columns) -> Ints:
    """For each host, a keyed one of the askers that wish for its kind."""
    order = np.lexsort((wishes["asker"], wishes["kind"]))
    low, high = np.searchsorted(wishes["kind"][order], [hosts["kind"], hosts["kind"] + 1])
    # The lowest ten bits of the hash chose the sample.
    patrons: Ints = wishes["asker"][order][low + (hosts["tie"] >> 10) % (high - low)]
    return patrons


def _split(table: Columns, askers: Ints, cuts: Ints) -> list[Columns]:
    """The table's rows, by the batch of the asker that each belongs to."""
    order = np.argsort(askers, kind="stable")
    parts = np.split(order, np.searchsorted(askers[order], cuts[1:-1]))
    return [{name: column[rows] for name, column in table.items()} for rows in parts]


def _serve(decoy_baskets: Ints, askers: Columns, wishes: Columns, hosts: Columns) -> None:
    kinds = np.zeros((len(decoy_baskets), len(_DEPTH_COSTS)), np.int64)
    kinds[wishes["asker"], wishes["depth"]] = wishes["kind"] << 32
    baskets, first, host = np.unique(hosts["basket"], return_index=True, return_inverse=True)
    usual_weight = askers["weight"].sum() // max(1, askers["length"].sum())
    wanted = _looks(askers, usual_weight)
    offered = _looks({name: column[first] for name, column in hosts.items()}, usual_weight)
    places = hosts["kind"] << 32 | _sizes(hosts)
    order = np.lexsort((hosts["tie"], places))
    places, host = places[order], host[order]
    wished = kinds | _sizes(askers)[:, None]

    turns, ends = _queues(askers["low"])
    emphasis = _emphasis(wanted, turns)
    owed = np.zeros((len(turns), wanted.shape[1]), np.int64)
    free = np.ones(len(baskets), bool)
    while len(host) and len(queues := np.flatnonzero(turns < ends)):
        asking = turns[queues]
        tried, costs = _tries(places, kinds[asking], wished[asking])
        tried, ideal = host[tried], owed[queues] + wanted[asking]
        gaps = offered[tried] - ideal[:, None]
        costs += np.einsum("qtf,qtf,qf->qt", gaps, gaps, emphasis[queues])
        # Where queues choose the same host, the first gets it and the others ask again.
        chosen, served = np.unique(tried[np.arange(len(tried)), costs.argmin(1)], return_index=True)
        decoy_baskets[asking[served]], free[chosen] = baskets[chosen], False
        owed[queues[served]] = ideal[served] - offered[chosen]
        turns[queues[served]] += 1
        places, host = places[free[host]], host[free[host]]


def _queues(victims: Ints) -> tuple[Ints, Ints]:
    """Where each queue starts and ends. A victim's baskets are cut into even ones."""
    _, firsts, counts = np.unique(victims, return_index=True, return_counts=True)
    cuts = [
        first + count * np.arange(parts) // parts
        for first, count, parts in zip(firsts, counts, -(-counts // _QUEUE), strict=True)
    ]
    starts = np.concatenate(cuts)
    return starts, np.append(starts[1:], len(victims))


def _tries(places: Ints, kinds: Ints, wished: Ints) -> tuple[Ints, Ints]:
    """For each asker, places around its own size in each of its kinds, and their base costs."""
    low, own, high = np.searchsorted(places, [kinds, wished, kinds + 2**32])[..., None]
    tried = own + _STEPS + _STEPS * abs(_STEPS) * (high - low) // (3 * _STEPS[-1] ** 2)
    tried = np.minimum(np.maximum(tried, low), high - 1)
    costs = np.broadcast_to(np.where(high > low, _DEPTH_COSTS[:, None], _NO_HOST), tried.shape)
    return tried.reshape(len(kinds), -1), costs.reshape(len(kinds), -1).copy()


def _sizes(baskets: Columns) -> Ints:
    """Orders baskets by length, and then by how common their items are."""
    sizes: Ints = np.minimum(baskets["length"], _LONGEST) << 20
    return sizes | np.minimum(baskets["weight"], 2**20 - 1)


def _looks(baskets: Columns, usual_weight: int) -> NDArray[np.int32]:
    """A row for each basket: its marks, its length, and its weight beyond the usual for that."""
    marks = np.unpackbits(baskets["marks"].astype("<i8").view(np.uint8), bitorder="little")
    looks = marks.reshape(-1, MARKS + 2).astype(np.int32)
    looks[:, MARKS] = np.minimum(baskets["length"], _LONGEST)
    looks[:, -1] = np.clip(baskets["weight"] - usual_weight * baskets["length"], -(2**16), 2**16)
    return looks


def _emphasis(looks: NDArray[np.integer], starts: Ints) -> Ints:
    """By queue and figure: the less it varies in the queue, the more a gap in it shows."""
    looks = looks.astype(np.int64)
    count = np.diff(starts, append=len(looks))[:, None]
    sums, squares = np.add.reduceat(looks, starts), np.add.reduceat(looks**2, starts)
    variance = (count * squares - sums**2) / count**2
    emphasis: Ints = (_UNIT * _WEIGHTS / (variance + _LEAST_VARIANCES)).astype(np.int64)
    return emphasis
