"""The labels that a `--hide-where` condition names."""

from ppdm_sql.engine.conditions import condition
from ppdm_sql.hiding.goals import resolve_item
from ppdm_sql.store.vocabulary import Vocabulary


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
