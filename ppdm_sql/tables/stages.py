"""What loading, the release pipeline and `verify` ask of this package."""

from ppdm_sql.editing.draft import Criterion
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.options import Anonymity, Preparation
from ppdm_sql.model.sheet import Sheet


def sample(rows: Rows, preparation: Preparation) -> Rows:
    """The rows that make up the data set, numbered from 1: all, or a sample of the baskets."""
    return rows


def prepare(rows: Rows, preparation: Preparation) -> Rows:
    """The same rows with values filled in and binned, or the very same object if none are."""
    return rows


def columns(anonymity: Anonymity, sheet: Sheet) -> set[str]:
    """The columns that these options name, which a release must carry."""
    return set()


def criteria(anonymity: Anonymity, secret: bytes) -> list[Criterion]:
    return []
