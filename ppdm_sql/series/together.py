"""Several files as the one data set that a recipient can make of them, for `verify`."""

from collections.abc import Sequence
from dataclasses import replace

from ppdm_sql.hiding.criterion import Hiding
from ppdm_sql.hiding.populations import WHOLE_FILE
from ppdm_sql.hiding.views import Views
from ppdm_sql.model.errors import InputError
from ppdm_sql.series.erasing import views_over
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
        planning = hiding.request.planning
        views = Views.of(last, last.rows.schema.columns, planning.per, planning.totals_by)
        others = [
            Placed(s, s.rows.schema.columns, key) for s, key in zip(stars[:-1], keys, strict=False)
        ]
        hiding.views = lambda star: (
            views_over(views, last, others, WHOLE_FILE, last.engine.local)
            if star is merged
            else alone(star)
        )
    return merged
