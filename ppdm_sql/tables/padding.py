"""Padding (Batham, Lade and Patel): fake people fill the classes, and nothing is generalised."""

from collections.abc import Sequence

import numpy as np

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import PolicyError
from ppdm_sql.tables import people
from ppdm_sql.tables.arrays import Ints, firsts, runs
from ppdm_sql.tables.census import Census
from ppdm_sql.tables.demands import Demands
from ppdm_sql.tables.draws import uniforms

_MOST_FAKES = 20_000_000


def padded(
    base: Rows,
    census: Census,
    quasi: Sequence[str],
    ids: Sequence[str],
    demands: Demands,
    secret: bytes,
) -> tuple[Rows, int]:
    """The rows and the number of fakes. A fake has its class's quasi cells and a donor's others."""
    classes = census.classes([census[name] for name in quasi])
    served, donors = _for_diversity(classes, demands, secret)
    lacking = (demands.k - np.bincount(np.append(classes, served))).clip(0)
    if (count := int(lacking.sum())) > _MOST_FAKES:
        raise PolicyError(
            f"--anonymize pad would add {count:,} fakes. Use a smaller --k, fewer "
            "--quasi columns, --bins, or --anonymize local."
        )
    served = np.append(served, np.repeat(np.arange(len(lacking)), lacking))
    donors = np.append(donors, (uniforms(secret, "donors", count) * census.size).astype(int))
    fakes = {
        "fake": np.arange(len(served)),
        "model": census.first_rows[firsts(classes)[served]],
        "donor": census.first_rows[donors],
    }
    table = base.engine.make(
        "tables/padding:pad",
        rows=base.table,
        members=census.members,
        fakes=census.local.put_object(fakes),
        ids=list(map(base.schema.position, ids)),
        basket=base.schema.basket_positions[:1],
        places=people.places(base.schema, quasi),
        last=base.table.count(),
    )
    return base.holding(table), len(served)


def _for_diversity(classes: Ints, demands: Demands, secret: bytes) -> tuple[Ints, Ints]:
    """Classes, and donors who bring them the sensitive values that they lack."""
    served: list[int] = []
    donors: list[int] = []
    if demands.l_diversity > 1:
        holders = [runs(column.codes) for column in demands.sensitive]
        counts = [np.bincount(column.codes) for column in demands.sensitive]
        for own, run in enumerate(runs(classes)):
            members = run.tolist()
            for column, holding, sizes in zip(demands.sensitive, holders, counts, strict=True):
                while len(held := set(column.codes[members].tolist()) - {0}) < demands.l_diversity:
                    weights = sizes.copy()
                    weights[[0, *held]] = 0
                    value, person = uniforms(secret, f"value {len(donors)}", 2)
                    among = holding[np.searchsorted(weights.cumsum(), value * weights.sum())]
                    members.append(int(among[int(person * len(among))]))
                    served.append(own)
                    donors.append(members[-1])
    return np.array(served, int), np.array(donors, int)
