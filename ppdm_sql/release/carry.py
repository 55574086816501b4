"""Which columns a release carries. Only what was asked for leaves."""

from dataclasses import dataclass, replace
from typing import Any

from ppdm_sql.editing import overlay
from ppdm_sql.engine import Table
from ppdm_sql.formats.dimension import joined
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Policy
from ppdm_sql.release import leaking_columns
from ppdm_sql.store.datasets import Content
from ppdm_sql.store.section import Section
from ppdm_sql.store.star import Star, build_star
from ppdm_sql.tables import stages as tables


@dataclass(frozen=True)
class Carried:
    source: Rows
    """What restore gives back."""
    star: Star
    """What the release starts from, and what its side effects are counted against."""
    left_behind: tuple[str, ...]

    @property
    def reshapes(self) -> bool:
        """Whether what leaves has other columns than `source`."""
        return False

    def leaving(self, rows: Rows) -> Rows:
        return rows

    def way_back(self, changed: Table) -> Section:
        return overlay.record(self.source, changed)

    def summary(self, changed: Table) -> dict[str, Any]:
        return {"columns": list(self.source.schema.columns), "left_behind": list(self.left_behind)}


def carry(content: Content, policy: Policy) -> Carried:
    schema, keep, anonymity = content.source.schema, policy.scope.keep, policy.anonymity
    _refuse_dimension_columns(content.source, policy)
    named = tables.columns(anonymity, schema)
    wanted = set(named)
    mined = {*schema.basket, *schema.items, *schema.attributes}
    dimension = content.source.dimension
    via = {dimension.via} if dimension and dimension.via else set()
    keep_all = [name.lower() for name in keep] == ["all"] and "all" not in schema.columns
    kept = set(schema.columns if keep_all else map(schema.column, keep))
    if not (schema.layout == "table" and (anonymity.k or (anonymity.noise and kept))):
        wanted |= mined
        if schema.layout == "table" and kept and kept < mined:
            notice("Every mined column is released, whatever --keep says. --ignore drops one.")
    # An attribute or a quasi-identifier may be the very thing that the policy is about.
    needed = {*schema.attributes, *map(schema.column, anonymity.quasi)}
    for column, reason in leaking_columns.find(
        content.star, kept - mined - via | named | needed, policy
    ).items():
        if column in needed:
            notice(f"The column {column!r} is released, and may give the edits away: {reason}.")
        elif column in named or not keep_all:
            options = "--sensitive and --noise" if column in named else "--keep"
            raise InputError(
                f"The column {column!r} would give the edits away: {reason}. Leave it out of "
                f"{options}; the workspace still has it."
            )
        else:
            notice(f"The column {column!r} stays behind: {reason}.")
            kept.remove(column)
    wanted |= kept
    if dimension and via - wanted and schema.layout != "table":
        # The attributes were asked for. The key that leads to them, such as a customer, was not.
        wanted |= set(dimension.attributes)
    carried = narrow(content, wanted, rekey=not wanted >= mined | via)
    tables.notice_identifiers(carried.star.rows, anonymity)
    return carried


def _refuse_dimension_columns(source: Rows, policy: Policy) -> None:
    if not source.dimension:
        return
    foreign = set(map(fold, source.dimension.columns)) - set(map(fold, source.schema.columns))
    anonymity = policy.anonymity
    noised = [name.strip() for names, _ in anonymity.noise for name in names.split(",")]
    for name in (*anonymity.quasi, *anonymity.sensitive, *noised, *policy.scope.keep):
        if fold(name) in foreign - {"all"}:
            raise InputError(
                f"{name!r} is a column of the dimension, and --quasi, --sensitive, --noise and "
                "--keep take only the data's own. Join it to the data with --query first."
            )


def with_only(rows: Rows, columns: set[str]) -> Rows:
    """The rows with these columns, of which some may be attributes in their dimension."""
    return (rows if columns <= set(rows.schema.columns) else joined(rows)).narrowed(columns)


def narrow(content: Content, columns: set[str], *, rekey: bool) -> Carried:
    star, source = content.star, with_only(content.source, columns)
    rows = source if star.rows is content.source else with_only(star.rows, columns)
    star = build_star(rows, star) if rekey else replace(star, rows=rows)
    left = tuple(column for column in content.source.schema.columns if column not in columns)
    return Carried(source, star, left)
