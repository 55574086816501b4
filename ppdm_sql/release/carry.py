"""Which columns a release carries. Only what was asked for leaves."""

from dataclasses import dataclass, replace

from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.options import Policy
from ppdm_sql.release import telltales
from ppdm_sql.store.datasets import Content
from ppdm_sql.store.star import Star, key
from ppdm_sql.tables import stages as tables


@dataclass(frozen=True)
class Carried:
    source: Rows
    """What restore gives back."""
    star: Star
    """What the release starts from, and what its side effects are counted against."""
    left_behind: tuple[str, ...]


def carry(content: Content, policy: Policy) -> Carried:
    sheet, keep, anonymity = content.source.sheet, policy.scope.keep, policy.anonymity
    wanted = tables.columns(anonymity, sheet)
    mined = {*sheet.basket, *sheet.items, *sheet.attributes}
    if (dimension := content.source.dimension) and dimension.via:
        mined.add(dimension.via)
    keep_all = [name.lower() for name in keep] == ["all"] and "all" not in sheet.columns
    kept = set(sheet.columns if keep_all else map(sheet.column, keep))
    if not (sheet.layout == "table" and (anonymity.k or (anonymity.noise and kept))):
        wanted |= mined
        if sheet.layout == "table" and kept and kept < mined:
            notice("Every mined column is released, whatever --keep says. --ignore drops one.")
    for column, reason in telltales.find(content.star, kept - wanted - mined, policy).items():
        if not keep_all:
            raise InputError(
                f"The column {column!r} would give the edits away: {reason}. Leave it out of "
                "--keep; the workspace still has it."
            )
        notice(f"The column {column!r} stays behind: {reason}.")
        kept.remove(column)
    wanted |= kept
    carried = narrow(content, wanted, rekey=not wanted >= mined)
    tables.notice_identifiers(carried.star.rows, anonymity)
    return carried


def narrow(content: Content, columns: set[str], *, rekey: bool) -> Carried:
    star, source = content.star, content.source.narrowed(columns)
    rows = source if star.rows is content.source else star.rows.narrowed(columns)
    star = key(rows, star.vocabulary) if rekey else replace(star, rows=rows)
    left = tuple(column for column in content.source.sheet.columns if column not in columns)
    return Carried(source, star, left)
