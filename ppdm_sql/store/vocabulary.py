"""The item dimension: which spellings are one item, and what a dimension table adds to them.

Folding happens here and not in SQL, because engines disagree about letter case and Unicode.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count
from operator import itemgetter

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.model.labels import fold_label, is_blank
from ppdm_sql.model.schema import Dimension, SourceSchema

Meaning = list[tuple[str, str]]


@dataclass(frozen=True)
class Vocabulary:
    """Item keys run from 1 in the order of the labels' bytes; later additions come after."""

    labels: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    """`item` can be edited, `category` follows its items, and `attribute` is never edited."""
    implies: frozenset[tuple[int, int]] = frozenset()
    """(a, b) where the dimension makes every basket with a hold b."""
    case_sensitive: bool = False

    @cached_property
    def _keys(self) -> dict[str, int]:
        return {
            fold_label(text, self.case_sensitive): key for key, text in enumerate(self.labels, 1)
        }

    @cached_property
    def _exact(self) -> dict[str, int]:
        """Most spellings are the label itself, and need no folding."""
        return {text: key for key, text in enumerate(self.labels, 1)}

    @cached_property
    def _tables(self) -> dict[LocalEngine, Table]:
        return {}

    def table(self, engine: LocalEngine) -> Table:
        """(item, label, role)"""
        if engine not in self._tables:
            self._tables[engine] = engine.put(
                {"item": "INTEGER", "label": "VARCHAR", "role": "VARCHAR"},
                zip(count(1), self.labels, self.roles),
            )
        return self._tables[engine]

    @cached_property
    def _lists(self) -> dict[LocalEngine, Table]:
        return {}

    def indexed(self, engine: LocalEngine) -> Table:
        """One row, (labels): a list that SQL can index by key."""
        if engine not in self._lists:
            self._lists[engine] = engine.put({"labels": "VARCHAR[]"}, [(self.labels,)])
        return self._lists[engine]

    def find(self, label: str) -> int | None:
        return self._exact.get(label) or self._keys.get(fold_label(label, self.case_sensitive))

    def label(self, key: int) -> str:
        return self.labels[key - 1]

    @cached_property
    def followers(self) -> frozenset[int]:
        """The categories and attributes: they have no line of their own to edit."""
        return self.with_role("category") | self.with_role("attribute")

    def with_role(self, role: str) -> frozenset[int]:
        return frozenset(key for key, own in enumerate(self.roles, 1) if own == role)

    def extended(self, labels: Iterable[tuple[str, str]]) -> "Vocabulary":
        """Add (label, role) pairs. Of labels that fold alike, the first is kept."""
        new: dict[str, tuple[str, str]] = {}
        for label, role in dict.fromkeys(labels):
            if not (self.labels and self.find(label)):
                new.setdefault(fold_label(label, self.case_sensitive), (label, role))
        if not new:
            return self
        added, roles = zip(*sorted(new.values(), key=itemgetter(0)), strict=True)
        return Vocabulary(
            self.labels + added, self.roles + roles, self.implies, self.case_sensitive
        )


def learn(
    spellings: Sequence[tuple[str, str, int]],
    schema: SourceSchema,
    dimension: Dimension | None,
    known: Vocabulary | None,
) -> tuple[Vocabulary, list[tuple[str, int]]]:
    """From (spelling, role, count) rows: the vocabulary, and each spelling's item keys."""
    if known and not spellings:
        return known, []
    entries = _entries(dimension, schema) if dimension else {}
    looked_up = "key" if dimension and dimension.via else "item"
    meanings: dict[str, Meaning] = defaultdict(list)
    # The commonest spelling comes first and so becomes the item's label.
    alphabetical = sorted(spellings, key=itemgetter(0))
    for spelling, role, _ in sorted(alphabetical, key=itemgetter(2), reverse=True):
        label = spelling.strip()
        if label != schema.missing and not is_blank(label):
            entry = entries and entries.get(fold_label(label, schema.case_sensitive))
            if entry and role == looked_up:
                meanings[spelling] += entry
            else:
                meanings[spelling] += [] if role == "key" else [(label, role)]
    vocabulary = (known or Vocabulary(case_sensitive=schema.case_sensitive)).extended(
        named for meaning in meanings.values() for named in meaning
    )
    keyed = dict.fromkeys(
        (spelling, key)
        for spelling, meaning in meanings.items()
        for label, _ in meaning
        if (key := vocabulary.find(label))
    )
    if dimension:
        implies = _implications(entries, vocabulary, bool(dimension.via))
        vocabulary = Vocabulary(vocabulary.labels, vocabulary.roles, implies, schema.case_sensitive)
    return vocabulary, list(keyed)


def dimension_labels(dimension: Dimension, schema: SourceSchema) -> list[str]:
    """Every label that the dimension knows, in the data or not."""
    return [label for entry in _entries(dimension, schema).values() for label, _ in entry]


def _entries(dimension: Dimension, schema: SourceSchema) -> dict[str, Meaning]:
    """What each folded spelling stands for."""
    # The attributes of a cell that can be edited must follow its edits, as categories do.
    role = "attribute" if dimension.via and dimension.via not in schema.items else "category"
    return _read_entries(dimension, role, schema.missing, schema.case_sensitive)


@lru_cache(maxsize=1)
def _read_entries(
    dimension: Dimension, role: str, missing: str | None, case_sensitive: bool
) -> dict[str, Meaning]:
    keys = dimension.values(dimension.on, missing)
    meanings: list[Meaning] = [[] for _ in keys]
    spellings = [f"{dimension.via}={key}" for key in keys] if dimension.via else keys
    if not dimension.via:
        names = dimension.values(dimension.label, missing) if dimension.label else keys
        meanings = [[(name or key, "item")] for name, key in zip(names, keys, strict=True)]
    for column in dimension.attributes:
        cells = dimension.values(column, missing)
        labelled = {cell: [(f"{column}={cell}", role)] if cell else [] for cell in set(cells)}
        for meaning, cell in zip(meanings, cells, strict=True):
            meaning += labelled[cell]
    # A line that holds an item's name in place of its key is that item, categories and all.
    named = [(meaning[0][0], meaning) for meaning in meanings] if dimension.label else []
    pairs = chain(named, zip(spellings, meanings, strict=True))
    return {fold_label(spelling, case_sensitive): meaning for spelling, meaning in pairs}


def _implications(
    entries: dict[str, Meaning], vocabulary: Vocabulary, keys_are_labels: bool
) -> frozenset[tuple[int, int]]:
    """From the whole dimension, so that they are the same before and after any edit."""
    companions: dict[int | None, set[int | None]] = {}
    for spelling, meaning in entries.items():
        keys = {vocabulary.find(label) for label, _ in meaning}
        if keys_are_labels:
            keys.add(vocabulary.find(spelling))
        for key in keys:
            companions[key] = companions[key] & keys if key in companions else keys
    return frozenset(
        (a, b) for a, others in companions.items() for b in others if a and b and a != b
    )
