"""From a server's itemsets of codes to the true ones: less the fakes, and under their labels."""

from collections.abc import Sequence
from typing import Any

from ppdm_sql.disguise import cipher, fakes
from ppdm_sql.editing.draft import LINE_COLUMNS
from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.mining.itemsets import Itemsets
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.options import Frequency
from ppdm_sql.release.answers import read_answer
from ppdm_sql.store.section import Section
from ppdm_sql.store.vocabulary import Vocabulary

# By the name that the step `faults` gives each.
_FAULTS = {
    "unknown": "The answer has {codes}, which is no code of this key. Check that the key belongs "
    "to the file that the server mined.",
    "miscounted": "The answer gives {codes} a count that the outsourced file does not. Check that "
    "the key belongs to that file, and that the server mined all of it.",
    "too high": "The answer lacks {codes}, which is frequent, so it was mined too high or "
    "filtered. {ask}",
    "incomplete": "The answer has {codes} without all of its subsets, so it is cut, or holds only "
    "closed or maximal itemsets. {ask}",
}


def true_itemsets(
    engine: LocalEngine,
    sections: Sequence[Section],
    source: Any,
    frequency: Frequency,
    max_length: int | None,
) -> tuple[Itemsets, Vocabulary]:
    """The itemsets that mining the data itself would give at this threshold."""
    by_kind = {section.kind: section for section in sections}
    if fakes.KIND not in by_kind:
        raise InputError(
            "This key is of a release that was made without --outsource. Its itemsets need no "
            "decoding: mine it with ppdm itemsets."
        )
    padding, codes = by_kind[fakes.KIND], by_kind[cipher.KIND].tables["cipher"]
    baskets = padding.settings["baskets"]
    min_count = frequency.thresholds().min_count(baskets)
    items = engine.make("release/decode:items", codes=codes, recipe=padding.tables["noise"])
    labels = tuple(engine.view("release/decode:labels", items=items).column())
    answer = engine.make(
        "release/decode:keyed",
        answer=read_answer(engine, source),
        items=items,
        prefix=cipher.COLUMN_PREFIX,
    )
    trie = engine.make(
        "release/decode:trie", answer=answer, min_count=min_count, max_length=max_length
    )
    served = Itemsets(trie, baskets, min_count, engine.value("release/decode:depth", trie=trie))
    noise = fakes.lines_of(padding.tables["noise"])
    fake_lines = engine.view("release/decode:fake_lines", lines=noise, items=items)
    _refuse_faults(answer, items, served)
    if (lowest := engine.value("release/decode:lowest", answer=answer) or 0) > min_count:
        notice(
            f"The answer's lowest count is {lowest:,}. The result is whole only if the server "
            f"mined at --min-count {min_count} or lower."
        )
    itemsets = served.recounted(fake_lines, engine.put(LINE_COLUMNS, []), baskets, min_count)
    return itemsets, Vocabulary(labels, ("item",) * len(labels))


def _refuse_faults(answer: Table, items: Table, served: Itemsets) -> None:
    faults = served.local.rows(
        "release/decode:faults",
        answer=answer,
        items=items,
        trie=served.table,
        subsets=served.subsets,
        min_count=served.min_count,
    )
    ask = f"Ask the server for all itemsets at --min-count {served.min_count}."
    for fault, codes in faults:
        raise InputError(_FAULTS[fault].format(codes="{" + ", ".join(codes)[:80] + "}", ask=ask))
