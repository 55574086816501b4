"""Decoding what a server mined from an outsourced release, with no workspace."""

from contextlib import closing
from typing import TYPE_CHECKING, Any

from ppdm_sql.api.data import as_frame
from ppdm_sql.api.options import Passphrase, ask, gather
from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.mining.listing import Listing
from ppdm_sql.mining.rules import derive_rules
from ppdm_sql.model.options import Frequency, Selection
from ppdm_sql.model.options.commands import DECODE
from ppdm_sql.model.options.kinds import FILE
from ppdm_sql.model.options.mining import RULES_ONLY
from ppdm_sql.release.decode import true_itemsets
from ppdm_sql.release.keys import Key, distrusting
from ppdm_sql.store.database import scratch_engine

if TYPE_CHECKING:
    from pandas import DataFrame


def decode(answer: Any, key: Any, *, passphrase: Passphrase = None, **options: Any) -> "DataFrame":
    """The true itemsets behind a server's file or frame or, with `min_confidence`, the rules."""
    with closing(scratch_engine()) as engine:
        return as_frame(decoded(engine, answer, key, passphrase, **options))


def decoded(
    engine: LocalEngine, answer: Any, key: Any, passphrase: Passphrase, /, **options: Any
) -> Table:
    given = gather(options, DECODE)
    frequency, selection = Frequency.parse(given), Selection.parse(given)
    of_rules = (frequency.given() | selection.given()).keys() & RULES_ONLY
    thresholds = frequency.thresholds(for_rules=bool(of_rules))
    path = FILE.parse(key)
    sections = Key.read(engine, path, lambda: ask(passphrase)).sections
    with distrusting(path):
        itemsets, labels = true_itemsets(engine, sections, answer, frequency, frequency.max_length)
    listing = Listing(itemsets, labels, selection)
    if thresholds.confidence is None:
        return listing.of_itemsets()
    rules = derive_rules(itemsets, thresholds, frequency.max_rules, selection.max_consequent)
    return listing.of_rules(rules)
