"""An analyst's own SQL on the workspace."""

from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

import duckdb

from ppdm_sql.engine import LocalEngine, Sql, Table
from ppdm_sql.engine.statements import explains_select, is_select, unterminated
from ppdm_sql.formats.database import only_reading
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import STATEMENTS

if TYPE_CHECKING:
    from ppdm_sql.api.workspace import Workspace

_READ_ONLY = "Only statements that read run here. To change anything, add --write."


def run_query(workspace: "Workspace", query: str, write: bool) -> Table:
    """The rows of the query's last statement."""
    engine = workspace.engine
    if write:
        workspace.require_writable()
    try:
        if not (statements := engine.connection.extract_statements(query)):
            raise InputError("The query is empty.")
        if not (write or all(is_select(s) or explains_select(s) for s in statements)):
            raise InputError(_READ_ONLY)
        with nullcontext() if write else only_reading(engine):
            return [_result(engine, statement) for statement in statements][-1]
    except duckdb.Error as fault:
        # The query may have begun a transaction that it can no longer end.
        with suppress(duckdb.Error):
            engine.connection.rollback()
        hint = f" {_READ_ONLY}" if "read-only mode" in str(fault) and not write else ""
        raise InputError(f"The query failed: {fault}{hint}") from None


def _result(engine: LocalEngine, statement: duckdb.Statement) -> Table:
    text = unterminated(statement)
    if is_select(statement):
        return engine.make("api/querying:query", query=Sql(text))
    STATEMENTS.debug("-- query\n%s;", text)
    if (rows := engine.connection.sql(text)) is not None:
        return engine.put_object(rows)
    return engine.view("formats/database:done")
