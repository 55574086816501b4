"""Users' SQL conditions, held to expressions that can only look at the row in hand."""

from ppdm_sql.engine.base import Sql
from ppdm_sql.model.errors import InputError

# sqlglot knows the standard functions. Of those it does not, only these families are pure.
_PURE = ("list_", "array_", "regexp_", "str", "date_", "starts_", "ends_", "prefix", "suffix")


def condition(text: str, option: str) -> Sql:
    # What runs is the text that sqlglot writes, so that is checked too, and must be stable.
    written = _rewritten(_rewritten(text, option), option)
    if _rewritten(written, option) != written:
        raise InputError(f"{option} cannot be read in one way only. Write it more simply.")
    return Sql(f"({written})")


def _rewritten(text: str, option: str) -> str:
    import sqlglot
    from sqlglot import exp

    try:
        tree, *more = sqlglot.parse(text, dialect="duckdb")
    except (sqlglot.errors.SqlglotError, RecursionError) as fault:
        raise InputError(f"{option} is not valid SQL: {str(fault).splitlines()[0]}") from None
    if more or not isinstance(tree, exp.Condition | exp.Paren | exp.Dot):
        raise InputError(f"{option} takes one condition, such as \"country = 'France'\".")
    outside = exp.Query, exp.Table, exp.Placeholder, exp.Parameter, exp.ReadCSV, exp.ReadParquet
    for node in tree.walk():
        unknown = isinstance(node, exp.Anonymous) and not node.name.lower().startswith(_PURE)
        # sqlglot writes the name of a type that it does not know without its quotes.
        unquoted = isinstance(node, exp.DataType) and node.this == exp.DataType.Type.USERDEFINED
        if unknown or unquoted or isinstance(node, outside):
            raise InputError(
                f"{option} may only compare and compute on a row's own values; "
                f"{node.sql(dialect='duckdb')} is not allowed."
            )
    return tree.sql(dialect="duckdb", comments=False)
