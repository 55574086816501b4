"""The item dimension: which spellings are one item, and what a dimension table adds to them.

Folding happens here and not in SQL, because engines disagree about letter case and Unicode.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from operator import itemgetter

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.dimension import value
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
        for label, role in labels:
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
    entries = _entries(dimension, schema) if dimension else {}
    meanings: dict[str, Meaning] = defaultdict(list)
    # The commonest spelling comes first and so becomes the item's label.
    alphabetical = sorted(spellings, key=itemgetter(0))
    for spelling, role, _ in sorted(alphabetical, key=itemgetter(2), reverse=True):
        label = spelling.strip()
        if label != schema.missing and not is_blank(label):
            own = [] if role == "key" else [(label, role)]
            looked_up = role == ("key" if dimension and dimension.via else "item")
            entry = entries.get(fold_label(label, schema.case_sensitive)) if entries else None
            meanings[spelling] += entry if entry and looked_up else own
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
    entries, by_name = {}, {}
    # The attributes of a cell that can be edited must follow its edits, as categories do.
    role = "attribute" if dimension.via and dimension.via not in schema.items else "category"
    for row in dimension.rows:
        cells = {column: value(dimension, row, column, schema) for column in dimension.columns}
        spelling = cells[dimension.on]
        meaning = [(f"{c}={cells[c]}", role) for c in dimension.attributes if cells[c]]
        if dimension.via:
            spelling = f"{dimension.via}={spelling}"
        else:
            label = cells[dimension.label or dimension.on] or spelling
            meaning.insert(0, (label, "item"))
            by_name[fold_label(label, schema.case_sensitive)] = meaning
        entries[fold_label(spelling, schema.case_sensitive)] = meaning
    # A line that holds an item's name in place of its key is that item, categories and all.
    return by_name | entries


def _implications(
    entries: dict[str, Meaning], vocabulary: Vocabulary, keys_are_labels: bool
) -> frozenset[tuple[int, int]]:
    """From the whole dimension, so that they are the same before and after any edit."""
    companions: dict[int, set[int]] = {}
    for spelling, meaning in entries.items():
        labels = [label for label, _ in meaning] + [spelling] * keys_are_labels
        keys = {key for label in labels if (key := vocabulary.find(label))}
        for key in keys:
            companions[key] = companions.get(key, keys) & keys
    return frozenset((a, b) for a, others in companions.items() for b in others if a != b)
