"""Who is at risk: the classes that fail, and the chance of picking out the right person."""

from dataclasses import replace

import numpy as np

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.findings import Finding
from ppdm_sql.model.layouts import TABLE
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables.arrays import Bools, Floats
from ppdm_sql.tables.census import Census
from ppdm_sql.tables.population import Population

Risk = dict[str, float]


def failures(now: Population) -> dict[str, Bools]:
    """For each way to fail, in words, the classes that do."""
    classes, demands, everyone = now.classes, now.demands, np.arange(now.size)
    found = {f"fewer than {now.counted(demands.k)} (--k)": np.bincount(classes) < demands.k}
    for column in demands.sensitive if now.size else ():
        if (least := demands.l_diversity) > 1:
            lack = f"fewer than {least} values of {column.name!r} (--l-diversity)"
            found[lack] = column.diversity(classes, everyone) < least
        if demands.t_closeness is not None:
            most = float(demands.t_closeness)
            lack = f"{column.name!r} further than {most:g} from the table's (--t-closeness)"
            found[lack] = column.distance(classes, everyone, np.ones_like(classes)) > most
    return found


def in_sample(now: Population) -> Risk | None:
    """The chance of picking the right row for someone who is known to be in the table."""
    if not (smallest := now.smallest_class):
        return None
    return {"highest": 1 / smallest, "mean": (int(now.classes.max()) + 1) / now.size}


def in_population(
    now: Population, before: Population | None, weight: str, source: Rows | None
) -> Finding:
    """The weights are in `source` under the same row numbers, or else in each side's rows."""

    def summed_up(side: Population | None) -> Risk | None:
        if not (side and side.size):
            return None
        risks = _individual_risks(side, weight, source or side.rows)[side.classes]
        return {
            "highest": float(risks.max()),
            "mean": float(risks.mean()),
            "expected": float(risks.sum()),
        }

    fields = {"population_risk_before": summed_up(before), "population_risk_after": summed_up(now)}
    return Finding((), fields, tuple(sentence("Risk in the population", *fields.values())))


def sentence(title: str, before: Risk | None, after: Risk | None) -> list[str]:
    risks = [
        f"highest {100 * risk['highest']:.3g}% and mean {100 * risk['mean']:.3g}% {when}"
        for risk, when in ((before, "before"), (after, "in the file"))
        if risk
    ]
    return [f"{title}: {'; '.join(risks)}."] if risks else []


def _individual_risks(now: Population, weight: str, source: Rows) -> Floats:
    """By class: Benedetti and Franconi's expected 1 / (its size in the population)."""
    census = Census(source, [source.schema.column(weight)])
    (column,) = census.columns
    column.domain.require_numbers("--weight")
    if not (column.numbers > 0).all():
        found = column.text(int(np.argmin(column.numbers > 0)))
        raise InputError(
            f"--weight needs a number above 0 in every row, but {column.name!r} holds {found!r}."
        )
    rows = census.people_of(now.census.first_rows)
    # A fake row stands for nobody but itself.
    weights = np.where(rows < 0, 1, column.numbers[rows])
    sizes = np.bincount(now.classes)
    share = (sizes / np.bincount(now.classes, weights)).clip(max=1 - 1e-6)
    odds = share / (1 - share)
    alone = odds * -np.log(share)
    others = share / (sizes - 1 + share)
    return np.asarray(np.select([sizes == 1, sizes == 2], [alone, odds - odds * alone], others))


def risky_rows(now: Population) -> Rows:
    """The rows of the classes that fail, each with its number, its class's size, risk and fault."""
    failed, sizes = failures(now), np.bincount(now.classes)
    risks: Floats = 1 / sizes
    if now.options.weight and now.size:
        risks = _individual_risks(now, now.options.weight, now.rows)
    failing = np.flatnonzero(np.any(list(failed.values()), axis=0)).tolist()
    verdicts = [
        (n, [str(sizes[n]), f"{risks[n]:.6g}", "; ".join(w for w, bad in failed.items() if bad[n])])
        for n in failing
    ]
    local, schema = now.census.local, now.rows.schema
    table = local.make(
        "tables/risk:risky_rows",
        members=now.census.members,
        classes=local.put_object({"person": now.census.first_rows, "class": now.classes}),
        verdicts=local.put({"class": "BIGINT", "verdict": "VARCHAR[]"}, verdicts),
    )
    added = {"row": "BIGINT", "class_size": "BIGINT", "risk": "DOUBLE", "fault": "VARCHAR"}
    taken = {column.lower() for column in schema.columns}
    names = [f"ppdm_{name}" if name in taken else name for name in added]
    listing = SourceSchema(TABLE, (*names, *schema.columns), (*added.values(), *schema.types))
    return Rows(replace(listing, missing=schema.missing), table)
