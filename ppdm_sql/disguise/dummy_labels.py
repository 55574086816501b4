"""Names for dummies: the owner's own, or new ones made after the data's labels.

No name depends on what its dummy stands for: they are given out in a keyed order.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from ppdm_sql.engine import Sql
from ppdm_sql.formats.files import read_labels
from ppdm_sql.formats.rows import Rows
from ppdm_sql.model.draws import derive, draw
from ppdm_sql.model.errors import InputError, PolicyError
from ppdm_sql.model.labels import fold_label
from ppdm_sql.store.star import Star
from ppdm_sql.store.vocabulary import dimension_labels

_REVEALING = re.compile(r"dumm|decoy|fake", re.IGNORECASE)
_BRACKET = re.compile(r"[()\[\]]")
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")
_DIGIT = re.compile(r"[0-9](?![0-9]*$(?<=\.0))")
# After so many taken names in a row, the next ones stray further from their models.
_PATIENCE = 20
_MOST_BATCHES = 8


def read(path: Path, rows: Rows) -> list[str]:
    """The owner's labels, each once."""
    labels = list({fold_label(label): label for label in read_labels(path)}.values())
    if unfit := _misfits(labels, rows):
        raise InputError(
            f"{path} has the label {min(unfit)!r}, which the item column's type "
            f"({_item_type(rows)}) cannot hold. Correct or remove it."
        )
    return labels


def choose(needed: int, base: Star, own_list: Path | None, secret: bytes) -> list[str]:
    rows = base.rows
    real = [*base.vocabulary.labels, rows.schema.missing or ""]
    models = [
        label for label, role in zip(real, base.vocabulary.roles, strict=False) if role == "item"
    ]
    if (dimension := rows.dimension) and not dimension.via:
        # The rows hold the dimension's keys, and so must the dummies.
        at = dimension.columns.index(dimension.on)
        models = sorted({(row[at] or "").strip() for row in dimension.rows} - {""})
        real += models + dimension_labels(dimension, rows.schema)
    taken = set(map(fold_label, real))
    if own_list:
        labels = _owned(needed, own_list, rows, taken)
    else:
        labels = _invented(needed, _inventions(models, needed, taken, secret), rows)
    return sorted(labels, key=lambda label: derive(secret, "deal", label))[:needed]


def _owned(needed: int, path: Path, rows: Rows, taken: set[str]) -> list[str]:
    labels = read(path, rows)
    if real := next((label for label in labels if fold_label(label) in taken), None):
        raise InputError(f"{path} has {real!r}, which is a real label. Remove it from the list.")
    if len(labels) < needed:
        raise InputError(
            f"This release needs {needed} dummy labels, and {path} has {len(labels)}. Add "
            f"{needed - len(labels)} more, or leave out --dummy-items to have them made."
        )
    return labels


def _invented(needed: int, inventions: Iterator[str], rows: Rows) -> list[str]:
    labels: list[str] = []
    for attempt in range(_MOST_BATCHES):
        batch = list(islice(inventions, (needed - len(labels)) << attempt))
        unfit = _misfits(batch, rows)
        labels += [label for label in batch if label not in unfit]
        if len(labels) >= needed:
            return labels
    raise PolicyError(
        f"This release needs {needed} dummy labels, and only {len(labels)} unused values of the "
        f"item column's type ({_item_type(rows)}) were found. Give your own with --dummy-items, "
        "or use --treatment delete."
    )


def _item_type(rows: Rows) -> str:
    schema = rows.schema
    if not schema.layout.has_columns:
        kind = str(schema.style.get("list_type", "VARCHAR[]")).rpartition("[")[0]
    else:
        kind = schema.types[schema.position(schema.items[0]) - 1]
    # An enum is written as text.
    return "VARCHAR" if kind.startswith("ENUM") else kind


def _misfits(labels: Sequence[str], rows: Rows) -> set[str]:
    kind = _item_type(rows)
    if kind == "VARCHAR":
        return set()
    local = rows.engine.local
    parsed = Sql(str(local.connection.sqltype(kind)))
    return set(
        local.view("disguise/dummy_labels:misfits", labels=list(labels), type=parsed).column()
    )


def _inventions(
    models: Sequence[str], needed: int, taken: set[str], secret: bytes
) -> Iterator[str]:
    """Unused labels without end."""
    if all(map(_WHOLE_NUMBER.fullmatch, models)):
        low, high = min(map(int, models)), max(map(int, models))
        if high - low < len(models) + 2 * needed:
            # The numbers leave few gaps, so the dummies fill those and then count on.
            yield from (label for label in map(str, count(low)) if label not in taken)
    # A label made of two halves must not hold half of a bracket.
    models = [model for model in models if not _BRACKET.search(model)] or models
    phrases = [model for model in models if " " in model]
    failures, longest = 0, max(map(len, models))
    for attempt in count():
        chance = draw(secret, 2**256, "label", str(attempt))
        label = _variation(models, phrases, chance, 1 + failures // _PATIENCE).strip()
        too_long = len(label) > longest and failures < 2 * _PATIENCE
        revealing = _REVEALING.search(label) and failures < _PATIENCE**2
        if fold_label(label) in taken or too_long or revealing:
            failures += 1
        else:
            # Lower the count again, or one crowded model would make all later labels stray far.
            failures = max(0, failures - _PATIENCE // 4)
            taken.add(fold_label(label))
            yield label


def _variation(models: Sequence[str], phrases: Sequence[str], chance: int, reach: int) -> str:
    """A label like one of the models. All choices come out of the one large number."""

    def below(limit: int) -> int:
        nonlocal chance
        chance, pick = divmod(chance, limit)
        return pick

    def any_model() -> str:
        return models[below(len(models))]

    model = any_model()
    if digits := [match.start() for match in _DIGIT.finditer(model)]:
        letters = list(model)
        for at in digits[-reach:]:
            leads = at == digits[0] and model[at] != "0"
            letters[at] = str(1 + below(9) if leads else below(10))
        letters[digits[-1]] += "".join(str(below(10)) for _ in range(reach - len(digits) - 1))
        return "".join(letters)
    if phrases and reach < 4:
        opening = phrases[below(len(phrases))].rpartition(" ")[0]
        return f"{opening} {model.rpartition(' ')[2]}"
    if len(model) == 1 and model.isascii() and reach < 4:
        return chr(ord("A" if model.isupper() else "a") + below(26))
    label = model[: (len(model) + 1) // 2 + below(2)]
    for _ in range(1 + reach // 6):
        word = any_model().rpartition(" ")[2]
        label += word[len(word) // 2 :]
    return label + "".join(str(below(10)) for _ in range(reach - 12))
