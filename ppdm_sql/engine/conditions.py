"""Users' SQL conditions, held to expressions that can only look at the row in hand."""

from ppdm_sql.engine.base import Sql
from ppdm_sql.model.errors import InputError

# sqlglot knows the standard functions. Of those it does not, only these families are pure.
_PURE = ("list_", "array_", "regexp_", "str", "date_", "starts_", "ends_", "prefix", "suffix")


def condition(text: str, option: str) -> Sql:
    import sqlglot
    from sqlglot import exp

    try:
        tree, *more = sqlglot.parse(text, dialect="duckdb")
    except (sqlglot.errors.SqlglotError, RecursionError) as fault:
        raise InputError(f"{option} is not valid SQL: {str(fault).splitlines()[0]}") from None
    if more or not isinstance(tree, exp.Condition | exp.Paren | exp.Dot):
        raise InputError(f"{option} takes one condition, such as \"country = 'France'\".")
    for node in tree.walk():
        unknown = isinstance(node, exp.Anonymous) and not node.name.lower().startswith(_PURE)
        if unknown or isinstance(node, exp.Query | exp.Table | exp.Placeholder | exp.Parameter):
            raise InputError(
                f"{option} may only compare and compute on a row's own values; "
                f"{node.sql(dialect='duckdb')} is not allowed."
            )
    return Sql(exp.Paren(this=tree).sql(dialect="duckdb", comments=False))
