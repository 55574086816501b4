"""Several files as the one data set that a recipient can make of them, for `verify`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.populations import WHOLE_FILE, Population
from ppdm_sql.hiding.views import Column, Views
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.labels import fold
from ppdm_sql.series.erasing import columns_across, views_over
from ppdm_sql.series.matching import (
    Copy,
    Placed,
    distinct_baskets,
    merged_lines,
    moved,
    overlaps,
    own_keys,
    place,
)
from ppdm_sql.store.star import Facts, Star


def merge(stars: Sequence[Star], hiding: Hiding | None) -> Star:
    """The last star with the lines of all. Its vocabulary must extend the others'.

    `hiding` is given the views of the result, in which a customer has baskets from every file.
    """
    last, shared = stars[-1], stars[-1].vocabulary
    copies = [Copy.of(star, shared) for star in stars]
    by_id = all(copy.has_ids for copy in copies)
    if by_id and any(overlap.by_content for overlap in overlaps(copies, shared)):
        raise InputError(
            "The files hold some of the same baskets under different ids, so they cannot be merged "
            "by id. Spell the ids alike in all of them."
        )
    places = place(copies, shared, by_id=by_id)
    keys = [own_keys(one, places[-1]) for one in places]
    placed = list(zip(copies, keys, strict=True))
    lines = merged_lines([moved(copy.lines, key) for copy, key in placed]).store()
    baskets = distinct_baskets([moved(copy.baskets(copy.lines), key) for copy, key in placed])
    merged = replace(last, facts=Facts(lines, baskets.count(), shared.implies))
    if hiding and (alone := hiding.views):
        per, totals_by = hiding.request.planning.per, hiding.request.planning.totals_by
        files = [Placed(s, s.rows.schema.columns, k) for s, k in zip(stars, keys, strict=True)]

        def views(star: Star) -> Iterable[Population]:
            if star is not merged:
                return alone(star)
            found = (columns_across(Views.of(f.star, f.columns, per, totals_by)) for f in files)
            # A column is a customer's key, or a date, if any one file shows that.
            columns = sorted(chain(*found), key=lambda column: column != Column(column.name))
            named = {fold(column.name): column for column in columns}
            return views_over(named.values(), files, WHOLE_FILE, last.engine.local)

        hiding.views = views
    return merged
