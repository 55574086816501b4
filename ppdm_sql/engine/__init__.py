"""Runs the named steps in `sql/`. One file per database."""

from ppdm_sql.engine.base import Engine, Sql, Table
from ppdm_sql.engine.local import LocalEngine

__all__ = ["Engine", "LocalEngine", "Sql", "Table"]
