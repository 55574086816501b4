"""What loading, the release pipeline and `verify` ask of this package.

Every load imports this module, so the rest is imported only when an option calls for it.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ppdm_sql.editing.draft import Criterion
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.draws import derive
from ppdm_sql.model.options import Anonymity, Preparation
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables import people

if TYPE_CHECKING:
    from ppdm_sql.tables.earlier import Sent


def sample(rows: Rows, preparation: Preparation) -> Rows:
    """The rows that make up the data set, numbered from 1: all, or a sample of the baskets."""
    if preparation.sample is None or preparation.sample == 1:
        return rows
    from ppdm_sql.tables.preparation import sample

    return sample(rows, preparation.sample)


def prepare(rows: Rows, preparation: Preparation) -> Rows:
    """The same rows with values filled in and binned, or the very same object if none are."""
    if not (preparation.impute or preparation.bins):
        return rows
    from ppdm_sql.tables.preparation import bin_numbers, impute

    filled = impute(rows) if preparation.impute else rows
    return bin_numbers(filled, preparation.bins) if preparation.bins else filled


def columns(anonymity: Anonymity, schema: SourceSchema) -> set[str]:
    """The columns that these options name, which a release must carry."""
    if not anonymity.given():
        return set()
    from ppdm_sql.tables.request import Request, refuse_conflicts

    refuse_conflicts(anonymity)
    request = Request.of(anonymity, schema)
    return {*request.changed, *request.sensitive, *map(schema.column, anonymity.person)}


def leaving(rows: Rows, anonymity: Anonymity, wanted: set[str], named: Collection[str]) -> set[str]:
    """The wanted columns that may leave, and the id of people who have several rows.

    `named` are those that --keep spells out. Without an option about people, all may leave.
    """
    schema, is_protected = rows.schema, bool(anonymity.given())
    if not (is_protected or schema.value_columns) or not rows.engine.runs_every_step:
        return wanted
    anonymity = _with_person(anonymity, rows)
    fixed = columns(anonymity, schema) | wanted & {*schema.basket, *schema.items} - {
        *schema.value_columns
    }
    if not (kept := [column for column in schema.columns if column in wanted - fixed]):
        return wanted | fixed
    from ppdm_sql.tables.kept import harmless

    return fixed | set(harmless(rows, anonymity, kept, named if is_protected else kept))


def criteria(
    anonymity: Anonymity,
    secret: bytes,
    treatment: str | None = None,
    source: Rows | None = None,
    sent: Sequence["Sent"] = (),
    is_mined: bool = True,
) -> list[Criterion]:
    """Caps and noise come first, so that the classes are formed over what is released.

    A release gives `source`: its data set with all columns, numbered as the draft's rows are.
    """
    if not anonymity.given():
        return []
    from ppdm_sql.tables import capping, earlier, noise, pseudonyms, request
    from ppdm_sql.tables.anonymity import Anonymous

    request.refuse_conflicts(anonymity)
    options = _with_person(anonymity, source) if source else anonymity
    background = earlier.Background(options, source, sent, is_mined) if source else None
    found: list[Criterion] = []
    if options.person:
        found.append(pseudonyms.Pseudonyms(options, derive(secret, "pseudonyms")))
    if options.top_code or options.bottom_code:
        found.append(capping.Capping(options))
    if options.noise:
        found.append(noise.Noise(options, derive(secret, "noise"), background))
    if options.k:
        found.append(Anonymous(options, derive(secret, "padding"), treatment, background))
    return found


def faults_beside(release: "Sent", sent: Sequence["Sent"]) -> list[str]:
    """Why a recorded release must not follow those that were sent since it was planned."""
    from ppdm_sql.tables import anonymity, earlier, noise

    options = _with_person(release.options, release.source)
    background = earlier.Background(options, release.source, sent)
    faults = noise.Noise(options, b"", background).faults(release.released)
    if options.k:
        faults += anonymity.Anonymous(options, b"", None, background).faults(release.released)
    return list(faults)


def risky_rows(rows: Rows, anonymity: Anonymity) -> Rows:
    """The rows of the classes that fail k, l or t, as a table to write."""
    from ppdm_sql.tables import population, risk

    return risk.risky_rows(population.Population(rows, anonymity))


def _with_person(anonymity: Anonymity, rows: Rows) -> Anonymity:
    """Where a row is a basket, rows that share a --basket id are one person's."""
    schema = rows.schema
    if anonymity.person or not (
        anonymity.shuffles and schema.basket and schema.layout.row_is_basket
    ):
        return anonymity
    people.require_local(rows, "--k" if anonymity.k else "--noise")
    repeats = rows.engine.value(
        "tables/people:has_repeats", members=people.members(rows, schema.basket)
    )
    return replace(anonymity, person=schema.basket) if repeats else anonymity
