"""Sent files that the workspace cannot rebuild, read again from where they were written.

The workspace holds no rows of data on a server. So the merge is made on the data's own engine,
and only counts come to the client.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import duckdb

from ppdm_sql.disguise.pseudonyms import with_true_ids
from ppdm_sql.engine import Engine
from ppdm_sql.formats import files, remote
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import PpdmError
from ppdm_sql.model.schema import Dimension, SourceSchema
from ppdm_sql.series.matching import FAR, Copy, Placed, distinct_baskets, merged_lines
from ppdm_sql.series.sent import Recorded
from ppdm_sql.series.sent_files import SentFiles
from ppdm_sql.store import releases
from ppdm_sql.store.star import Facts, Star, build_star
from ppdm_sql.store.vocabulary import Vocabulary


def reread(release: Recorded, engine: Engine) -> Rows | None:
    """The released rows with true ids, if a file or a table of this engine still holds them."""
    record, dimension = release.record, release.dataset.dimension
    schema = SourceSchema.from_json(record.released_sheet)
    for export in releases.exports(release.engine, record):
        place = export["destination"]
        with suppress(PpdmError, duckdb.Error, OSError):
            if Path(place).is_file():
                rows = files.reread(engine.local, Path(place), schema)
            elif engine.shares_workspace:
                continue
            else:
                rows = remote.reread(engine, place, schema, is_source=False)
            if replace(rows, ordered=record.ordered).digest == record.released_digest:
                rows = with_true_ids(release.engine, record, rows)
                return rows.looked_up_in(Dimension.from_json(dimension) if dimension else None)
    return None


def merged_by_id(star: Star, vocabulary: Vocabulary, sent: Sequence[tuple[str, Rows]]) -> SentFiles:
    """The named files under the basket keys of `star`, on its engine."""
    engine, each, sources = star.engine, {}, []
    for name, rows in sent:
        theirs = build_star(rows, vocabulary)
        vocabulary = replace(theirs.vocabulary, implies=vocabulary.implies)
        places = engine.make("series/reread:places", theirs=theirs.ids, ids=star.ids, far=FAR)
        lines = engine.make("series/reread:placed_lines", lines=theirs.facts.table, places=places)
        sources.append(Placed(theirs, rows.schema.columns, places))
        each[name] = Facts(lines, theirs.facts.baskets)
    lines = merged_lines([facts.table for facts in each.values()]).store()
    baskets = distinct_baskets([lines]).store()
    own = Copy(star.ids, star.facts.table, True, star.rows.schema.layout.keeps_empty_baskets)
    return SentFiles(vocabulary, own, each, Facts(lines, baskets.count()), baskets, None, sources)
