"""From the labels that a request names to the data's own labels and item keys."""

from collections.abc import Iterable

from ppdm_sql.engine.conditions import condition
from ppdm_sql.mining.counts import Keys
from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.patterns import Pattern
from ppdm_sql.store.vocabulary import Vocabulary


def identity(pattern: Pattern) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The same for a pattern whatever the order of its items, and a sort key for patterns."""
    return tuple(sorted(pattern.antecedent)), tuple(sorted(pattern.consequent))


def resolve_item(label: str, vocabulary: Vocabulary, where: str) -> str:
    """The data's own label. An unknown one is an error: a typo must not ship a secret."""
    if key := vocabulary.find(label):
        return vocabulary.label(key)
    hint = suggestion(label, vocabulary.labels)
    if "=>" in label or "->" in label:
        hint = " In a rule, the arrow needs a space on each side."
    raise InputError(f"The data has no item {label!r} ({where}).{hint}")


def resolve(pattern: Pattern, vocabulary: Vocabulary) -> Pattern:
    """The pattern in the data's own labels, each side without repeats."""

    def side(labels: tuple[str, ...]) -> tuple[str, ...]:
        # SPMF separates items by spaces.
        if len(labels) == 1 and not vocabulary.find(labels[0]):
            words = labels[0].split()
            labels = tuple(words) if all(map(vocabulary.find, words)) else labels
        where = f"in the pattern {pattern}"
        return tuple(dict.fromkeys(resolve_item(label, vocabulary, where) for label in labels))

    resolved = Pattern(side(pattern.antecedent), side(pattern.consequent))
    if twice := set(resolved.antecedent) & set(resolved.consequent):
        raise InputError(f"The rule {pattern} has {min(twice)!r} on both sides.")
    return resolved


def keys_of(labels: Iterable[str], vocabulary: Vocabulary) -> Keys:
    """Sorted keys. An item that this data lacks is 0, which no basket holds."""
    return tuple(sorted({vocabulary.find(label) or 0 for label in labels}))


def with_known_labels(text: str, vocabulary: Vocabulary) -> str:
    """The condition in the data's own spellings. A label that is no item is an error."""
    import sqlglot
    from sqlglot import exp

    tree = sqlglot.parse_one(condition(text, "--hide-where").text, dialect="duckdb")
    for literal in [node for node in tree.find_all(exp.Literal) if node.is_string]:
        holder = literal.parent
        names_item = isinstance(holder, exp.Array | exp.ArrayContains | exp.ArrayPosition)
        if isinstance(holder, exp.In | exp.EQ | exp.NEQ):
            # Text that is compared with a whole side, or with a function's result, is no label.
            names_item = not any(
                isinstance(part, exp.Func) or part.name.lower().endswith(("_text", "rule"))
                for part in holder.iter_expressions()
                if not isinstance(part, exp.Literal | exp.Unnest)
            )
        if names_item:
            literal.set("this", resolve_item(literal.name, vocabulary, "in --hide-where"))
    return tree.sql(dialect="duckdb")
