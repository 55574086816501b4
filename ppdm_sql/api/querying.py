"""An analyst's own SQL on the workspace."""

from typing import TYPE_CHECKING

import duckdb

from ppdm_sql.engine import Sql, Table
from ppdm_sql.model.errors import InputError

if TYPE_CHECKING:
    from ppdm_sql.api.workspace import Workspace


def run_query(workspace: "Workspace", query: str, write: bool) -> Table:
    """The rows of the query's last statement."""
    engine = workspace.engine
    try:
        statements = engine.connection.extract_statements(query)
        if not write and any(s.type != duckdb.StatementType.SELECT for s in statements):
            raise InputError("Only SELECT statements run here. To change anything, add --write.")
        if not statements:
            raise InputError("The query is empty.")
        *earlier, last = statements
        for statement in earlier:
            engine.execute(Sql(statement.query, step="query"))
        if last.type == duckdb.StatementType.SELECT:
            text = last.query.strip().removesuffix(";")
            return engine.store(Sql(f"SELECT * FROM (\n{text}\n)", step="query"))
        engine.execute(Sql(last.query, step="query"))
    except duckdb.Error as fault:
        raise InputError(f"The query failed: {fault}") from None
    return engine.put({"done": "BOOLEAN"}, [(True,)])
