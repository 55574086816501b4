"""Sent files that the workspace cannot rebuild, read again from where they were written.

The workspace holds no rows of data on a server. So the merge is made on the data's own engine,
and only counts come to the client.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import duckdb

from ppdm_sql.disguise.pseudonyms import with_true_ids
from ppdm_sql.engine import Engine
from ppdm_sql.formats import files, remote
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.errors import PpdmError
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.series.matching import FAR, Copy, Placed, distinct_baskets, merged_lines
from ppdm_sql.series.overlap import reuses_ids
from ppdm_sql.series.sent import Recorded
from ppdm_sql.series.sent_files import SentFiles
from ppdm_sql.store import releases
from ppdm_sql.store.star import Facts, Star, build_star
from ppdm_sql.store.vocabulary import Vocabulary

# Beyond the keys that come from hashed ids, each file has room for baskets that match no other's.
_FIRST_APART, _ROOM_APART = 2**53, 2**44


def reread(release: Recorded, engine: Engine) -> Rows | None:
    """The released rows with true ids, if a file or a table of this engine still holds them."""
    record, dimension = release.record, release.dataset.parsed_dimension()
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
                return rows.looked_up_in(dimension)
    return None


def merged_by_id(
    star: Star, vocabulary: Vocabulary, sent: Sequence[tuple[Recorded, Rows]]
) -> list[SentFiles]:
    """The files under the basket keys of `star`, on its engine.

    If some use its ids for other baskets, there is a second merge, which keeps those apart.
    """
    engine, by_id, apart = star.engine, {}, {}
    for number, (one, rows) in enumerate(sent, 1):
        theirs, name = build_star(rows, vocabulary), one.record.name
        vocabulary = replace(theirs.vocabulary, implies=vocabulary.implies)
        places = engine.make("series/reread:places", theirs=theirs.ids, ids=star.ids, far=FAR)
        by_id[name] = Placed(theirs, rows.schema.columns, places)
        [counts] = engine.rows(
            "series/reread:agreement",
            places=places,
            ids=theirs.ids,
            edits=one.edits(vocabulary),
            theirs=theirs.facts.table,
            own=star.facts.table,
            far=FAR,
        )
        if reuses_ids(*counts):
            first = _FIRST_APART + number * _ROOM_APART
            places = engine.make("series/reread:apart", ids=theirs.ids, first=first)
            apart[name] = replace(by_id[name], places=places)
    merged = _merged(star, vocabulary, by_id)
    if not apart:
        return [merged]
    likeliest = replace(_merged(star, vocabulary, by_id | apart), ignores_ids=True)
    return [replace(merged, is_likeliest=False), likeliest]


def _merged(star: Star, vocabulary: Vocabulary, files: Mapping[str, Placed]) -> SentFiles:
    engine, each = star.engine, {}
    for name, file in files.items():
        facts = file.star.facts
        lines = engine.make("series/reread:placed_lines", lines=facts.table, places=file.places)
        each[name] = Facts(lines, facts.baskets)
    lines = merged_lines([facts.table for facts in each.values()]).store()
    baskets, sources = distinct_baskets([lines]).store(), list(files.values())
    own = Copy(star.ids, star.facts.table, True, star.rows.schema.layout.keeps_empty_baskets)
    return SentFiles(vocabulary, own, each, Facts(lines, baskets.count()), baskets, None, sources)
