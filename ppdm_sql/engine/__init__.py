"""Runs the named steps in `sql/`. One file per database."""

from ppdm_sql.engine.base import Engine, LocalEngine, Sql, Table

__all__ = ["Engine", "LocalEngine", "Sql", "Table"]
