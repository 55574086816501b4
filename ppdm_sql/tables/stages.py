"""What loading, the release pipeline and `verify` ask of this package.

Every load imports this module, so the rest is imported only when an option calls for it.
"""

from ppdm_sql.editing.draft import Criterion
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.draws import derive
from ppdm_sql.model.options import Anonymity, Preparation
from ppdm_sql.model.schema import SourceSchema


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
    from ppdm_sql.tables.request import Request, perturbations, refuse_conflicts

    refuse_conflicts(anonymity)
    named = {column for one in perturbations(anonymity, schema) for column in one.columns}
    if anonymity.k:
        request = Request.of(anonymity, schema)
        named.update(request.quasi, request.sensitive)
    return named


def notice_identifiers(rows: Rows, anonymity: Anonymity) -> None:
    """Name the columns that single out a person. With `--k`, its criterion does so."""
    is_about_people = rows.schema.layout == "table" or anonymity.noise
    if is_about_people and not anonymity.k and rows.engine is rows.engine.local:
        from ppdm_sql.tables import people

        people.notice_unique(rows.schema, people.members(rows), columns(anonymity, rows.schema))


def criteria(anonymity: Anonymity, secret: bytes, treatment: str = "delete") -> list[Criterion]:
    """Noise comes first, so that the classes are formed over what is released."""
    if not anonymity.given():
        return []
    from ppdm_sql.tables.request import refuse_conflicts

    refuse_conflicts(anonymity)
    found: list[Criterion] = []
    if anonymity.noise:
        from ppdm_sql.tables.noise import Noise

        found.append(Noise(anonymity, derive(secret, "noise")))
    if anonymity.k:
        from ppdm_sql.tables.anonymity import Anonymous

        found.append(Anonymous(anonymity, derive(secret, "padding"), treatment))
    return found
