"""What a reader has who merges everything sent in a series, under one data set's basket keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ppdm_sql.engine import Table
from ppdm_sql.series.matching import (
    FAR,
    Copy,
    Placed,
    distinct_baskets,
    merged_lines,
    moved,
    own_keys,
    readings,
)
from ppdm_sql.series.sent import Recorded
from ppdm_sql.store import datasets
from ppdm_sql.store.datasets import DatasetRecord
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary

_ROOM_FOR_FAKES = 2**40


@dataclass(frozen=True)
class SentFiles:
    vocabulary: Vocabulary
    """The data set's, and after it the items that only sent files have."""
    own: Copy
    each: dict[str, Facts]
    """Each sent file by itself, by its release's name."""
    sent: Facts
    baskets: Table
    """(basket): those of `sent`."""
    edits: Table | None
    """(basket, item, present, move): what hiding did to the sent baskets, if they are stored."""
    sources: Sequence[Placed] = ()
    is_likeliest: bool = True
    ignores_ids: bool = False
    """Both as in `Reading`."""

    def merged_with(self, lines: Table) -> Facts:
        """The sent files and one more, which holds these lines of the data set."""
        baskets = distinct_baskets([self.baskets, self.own.baskets(lines)]).count()
        table = merged_lines([self.sent.table, lines]).store()
        return Facts(table, baskets, self.vocabulary.implies)


def sent_files(
    dataset: DatasetRecord, star: Star, vocabulary: Vocabulary, sent: Sequence[Recorded]
) -> list[SentFiles]:
    """What was sent, once for each way to merge it."""
    local = star.engine.local
    stars = {_content(one.dataset): datasets.read(local, one.dataset).star for one in sent}
    stars[_content(dataset)] = star
    by_id = {one.dataset.id: datasets.read(local, one.dataset).star for one in sent}
    for other in by_id.values():
        known = other.vocabulary
        vocabulary = vocabulary.extended(zip(known.labels, known.roles, strict=True))
    vocabulary = vocabulary.extended((x, "item") for one in sent for x in one.edit_labels)
    copies = [Copy.of(one, vocabulary) for one in stars.values()]
    files = [
        (one, Copy.of(by_id[one.dataset.id], vocabulary), one.edits(vocabulary)) for one in sent
    ]
    own = Copy.of(star, vocabulary)
    found = []
    for reading in readings(copies, vocabulary):
        places = dict(zip(stars, reading.places, strict=True))
        keys = {key: own_keys(one, places[_content(dataset)]) for key, one in places.items()}
        sources = [
            Placed(
                by_id[one.dataset.id],
                one.record.source_sheet["columns"],
                keys[_content(one.dataset)],
            )
            for one in sent
        ]
        found.append(
            replace(
                _under_keys(vocabulary, own, files, keys),
                sources=sources,
                is_likeliest=reading.is_likeliest,
                ignores_ids=reading.ignores_ids,
            )
        )
    return found


def _content(dataset: DatasetRecord) -> tuple[str, ...]:
    """The same for data sets whose baskets have the same keys."""
    return dataset.digest, *dataset.sheet["basket"]


def _under_keys(
    vocabulary: Vocabulary,
    own: Copy,
    sent: Sequence[tuple[Recorded, Copy, Table]],
    keys: dict[tuple[str, ...], Table],
) -> SentFiles:
    local = own.lines.engine.local
    files, lines, baskets, chosen = {}, [], [], []
    digests = [one.record.released_digest for one, _, _ in sent]
    for one, copy, edits in sent:
        held = local.view("editing/draft:edited_lines", lines=copy.lines, edits=edits)
        files[one.record.name] = Facts(held, one.record.summary["baskets"])
        placed = keys[_content(one.dataset)]
        room = FAR + _ROOM_FOR_FAKES * (1 + digests.index(one.record.released_digest))
        lines.append(moved(held, placed, room))
        baskets.append(moved(copy.baskets(held), placed, room))
        chosen.append(moved(local.view("series/sent_files:chosen", edits=edits), placed, room))
    everyone = distinct_baskets(baskets).store()
    facts = Facts(merged_lines(lines).store(), everyone.count())
    return SentFiles(vocabulary, own, files, facts, everyone, local.union(chosen))
