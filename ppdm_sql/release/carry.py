"""Which rows and columns a release carries. Only what was counted and was asked for leaves."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ppdm_sql.editing import overlay
from ppdm_sql.editing.draft import FIRST_FAKE
from ppdm_sql.engine import Table
from ppdm_sql.formats.dimension import added_columns, joined, with_attributes
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.labels import fold
from ppdm_sql.model.options import Policy
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.release import doubts, leaking_columns
from ppdm_sql.store.datasets import Content
from ppdm_sql.store.section import Section
from ppdm_sql.store.star import Star
from ppdm_sql.tables import stages as tables

_MOST_NAMED = 5
_UNREAD = "it could not be read as flags and may hold items. Correct it, or mine it with --with"


@dataclass(frozen=True)
class Carried:
    source: Rows
    """The counted rows as they came, with the columns that leave and those that are only mined."""
    star: Star
    """What the release starts from, and what its side effects are counted against."""
    columns: tuple[str, ...]
    """Those that leave."""
    keep: tuple[str, ...]
    """As --keep has them."""
    loaded: Rows

    @cached_property
    def unedited(self) -> Rows:
        """What would leave if nothing were edited. Undoing the edits gives these rows."""
        return self.leaving(self.source)

    @property
    def reshapes(self) -> bool:
        """Whether what leaves differs from `source` in its columns, or in its dimension's."""
        return self.unedited is not self.source

    def leaving(self, rows: Rows) -> Rows:
        return leaving(rows, self.columns, self.keep)

    def way_back(self, changed: Table) -> Section:
        """What undoes an overlay on `source`, for one who has only the columns that left."""
        if self.columns != self.source.schema.columns:
            local = changed.engine
            written = self.source.holding(local.view("release/carry:written", overlay=changed))
            narrow = self.leaving(written).table
            changed = local.make("release/carry:narrowed_overlay", overlay=changed, written=narrow)
        return overlay.record(self.unedited, changed)

    def summary(self, changed: Table) -> dict[str, Any]:
        """What leaves and what stays, and how many of the source's rows an overlay touches."""
        source, dimension = self.source, self.loaded.dimension
        rows, carried = self.loaded.table.count(), source.table.count()
        looked_up = dimension.attributes if dimension else ()
        mined = {*self.loaded.schema.attributes, *looked_up}
        exported = self.unedited.dimension
        in_star = [c for c in exported.columns if c != exported.on] if exported else []
        sent = {*self.columns, *in_star}
        behind = [c for c in self.loaded.schema.columns + looked_up if c not in sent]
        last = carried if source.ordered else FIRST_FAKE - 1
        [touched] = changed.engine.local.records(
            "release/carry:touched_rows", overlay=changed, last=last
        )
        return touched | {
            "columns": list(self.columns),
            "dimension_columns": in_star,
            "left_behind": behind,
            "mined_only": [column for column in behind if column in mined],
            "rows": rows,
            "rows_left_behind": rows - carried,
        }


def carry(content: Content, policy: Policy, *, inherits: bool = False) -> Carried:
    """A release that `inherits` patterns from its series is edited even if it names none."""
    hides = policy.secrets.is_set or inherits
    loaded = content.source
    doubts.refuse_unsettled(loaded.schema, policy)
    content = _with_lookups(counted(content), policy)
    schema, dimension = content.source.schema, content.source.dimension
    own = _own_columns(content.star, loaded.schema, policy, hides)
    columns = own + _looked_up_columns(content.source, policy, hides)
    mined = {*schema.attributes, *([dimension.via] if dimension and dimension.via else [])}
    planned = {*own, *mined} if hides or columns != own else set(own)
    source, star = with_only(content.source, planned), content.star
    rows = source if star.rows is content.source else with_only(star.rows, planned)
    is_keyed_alike = planned >= {*schema.basket, *schema.items, *mined}
    star = replace(star, rows=rows) if is_keyed_alike else star.over(rows)
    return Carried(source, star, columns, policy.scope.keep, loaded)


def counted(content: Content) -> Content:
    """The content without the rows of a long table that lack a basket id or an item."""
    source, star = content.source, content.star
    if not star.strays:
        return content

    def among_counted(rows: Rows) -> Rows:
        table = rows.engine.view("release/carry:among", rows=rows.table, counted=star.counted)
        if rows.ordered:
            table = rows.engine.view("release/carry:renumbered", rows=table)
        return rows.holding(table.store())

    fewer = among_counted(source)
    rows = fewer if star.rows is source else among_counted(star.rows)
    # A basket may have had an attribute only on a row without an item.
    has_attributes = star.vocabulary.with_role("attribute")
    return Content(fewer, star.over(rows) if has_attributes else replace(star, rows=rows, strays=0))


def with_only(rows: Rows, columns: Collection[str]) -> Rows:
    """The rows with these columns, of which some may be attributes in their dimension."""
    wanted = set(columns)
    return (rows if wanted <= set(rows.schema.columns) else joined(rows)).narrowed(wanted)


def leaving(rows: Rows, columns: Collection[str], keep: Sequence[str]) -> Rows:
    """The rows with only what leaves. An exported star schema holds their dimension too."""
    rows = with_only(rows, columns)
    if not (dimension := rows.dimension):
        return rows
    if dimension.via and dimension.via not in rows.schema.columns:
        return rows.looked_up_in(None)
    if _is_all(keep, rows.schema):
        return rows
    return rows.looked_up_in(with_attributes(dimension, _looked_up(rows, keep)))


def _own_columns(star: Star, loaded: SourceSchema, policy: Policy, hides: bool) -> tuple[str, ...]:
    """The columns of the star's rows that leave."""
    schema, anonymity, keep = star.rows.schema, policy.anonymity, policy.scope.keep
    looked_up = set(map(fold, _looked_up(star.rows, keep)))
    names = [name for name in keep if fold(name) not in looked_up]
    if _is_all(keep, schema):
        # Not the columns that a workbook hid, or that were joined to the source's.
        unseen = {*loaded.hidden_columns, *added_columns(loaded)}
        names = [n for n in names if fold(n) != "all"] + [
            c for c in loaded.columns if c not in unseen
        ]
    kept, named = set(map(schema.column, names)), tables.columns(anonymity, schema)
    required = {*schema.basket, *schema.items}
    if schema.layout.one_value_per_column:
        if anonymity.k or (anonymity.noise and kept):
            required = set()
        elif not _is_all(keep, schema):
            _refuse_partial_keep(schema.items, kept, named)
    spelled_out = {column for column in kept if fold(column) in map(fold, keep)}
    reasons = leaking_columns.find(star, kept | named, policy) if hides else {}
    reasons |= {column: _UNREAD for column in schema.unread if column in kept | named}
    _hold_back(reasons, spelled_out, named, set(map(schema.column, anonymity.quasi)))
    columns = required | named | (kept - set(reasons))
    # A pseudonym identifies nobody by itself. Beside anonymity it would, as it lasts.
    masked = set() if anonymity.given() else set(map(fold, policy.disguise.pseudonymize))
    exempt = {column for column in columns if fold(column) in masked}
    columns = tables.leaving(star.rows, anonymity, columns - exempt, spelled_out) | exempt
    return tuple(column for column in schema.columns if column in columns)


def _refuse_partial_keep(mined: Sequence[str], kept: set[str], named: set[str]) -> None:
    """Who names some of a table's columns expects the others to stay behind."""
    others = [column for column in mined if column not in kept | named]
    if others and kept.intersection(mined):
        raise InputError(
            f"Every mined column leaves, and so would {', '.join(others[:_MOST_NAMED])}, "
            "which --keep does not name. Drop columns with --ignore, or leave out --keep."
        )


def _looked_up_columns(rows: Rows, policy: Policy, hides: bool) -> tuple[str, ...]:
    """The dimension's attributes that are joined to the edited rows, and leave with them."""
    names = _looked_up(rows, policy.scope.keep)
    if not (names and rows.dimension) or rows.dimension.via:
        return names
    if not rows.schema.layout.row_is_line:
        notice(
            "This layout has no column for an item's attributes. They leave only in the dimension "
            "of a star schema: --out FILE.duckdb."
        )
        return ()
    if hides:
        leaking_columns.refuse_categories(names, policy)
    return names


def _is_all(keep: Sequence[str], schema: SourceSchema) -> bool:
    return "all" in map(fold, keep) and "all" not in schema.columns


def _looked_up(rows: Rows, names: Sequence[str]) -> tuple[str, ...]:
    """The dimension's attributes among these names."""
    attributes = rows.dimension.attributes if rows.dimension else ()
    return tuple(name for name in attributes if fold(name) in map(fold, names))


def _with_lookups(content: Content, policy: Policy) -> Content:
    """Anonymity and noise work on cells, so a customer's attributes become columns first."""
    source, star, anonymity = content.source, content.star, policy.anonymity
    noised = [name.strip() for names, _ in anonymity.noise for name in names.split(",")]
    named = _looked_up(source, [*anonymity.quasi, *anonymity.sensitive, *noised])
    if not (source.dimension and anonymity.given()):
        return content
    if not source.dimension.via:
        for name in named:
            raise InputError(
                f"{name!r} describes an item, and --quasi, --sensitive and --noise take what "
                "describes a person. To use it all the same, join it to the data with --query."
            )
        return content
    if not (named or _looked_up(source, policy.scope.keep)):
        return content
    wide = joined(source)
    return Content(wide, star.over(wide if star.rows is source else joined(star.rows)))


def _hold_back(reasons: dict[str, str], kept: set[str], named: set[str], quasi: set[str]) -> None:
    """Say why columns may not leave. One that an option asks for by name is refused."""
    for column, reason in reasons.items():
        if column in quasi and reason != _UNREAD:
            # It may be the very thing that the policy is about.
            notice(f"The column {column!r} is released, and may give the edits away: {reason}.")
        elif column in kept | named:
            options = "--quasi, --sensitive and --noise" if column in named else "--keep"
            raise InputError(
                f"The column {column!r} would give the edits away: {reason}. Leave it out of "
                f"{options}; the workspace still has it."
            )
        else:
            notice(f"The column {column!r} stays behind: {reason}.")
