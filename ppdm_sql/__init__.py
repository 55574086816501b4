"""Hide association rules and people in a data set before sharing it, verifiably and reversibly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ppdm_sql.model.errors import InputError, PolicyError, PpdmError

if TYPE_CHECKING:
    from ppdm_sql.api.dataset import Dataset
    from ppdm_sql.api.decoding import decode
    from ppdm_sql.api.release import Release
    from ppdm_sql.api.restoring import restore
    from ppdm_sql.api.summary import Summary
    from ppdm_sql.api.workspace import Workspace

__all__ = [
    "Dataset",
    "InputError",
    "PolicyError",
    "PpdmError",
    "Release",
    "Summary",
    "Workspace",
    "decode",
    "restore",
]

# Imported on first use, so that `ppdm --help` does not wait for DuckDB.
_HOMES = {
    "Dataset": "dataset",
    "Release": "release",
    "Summary": "summary",
    "Workspace": "workspace",
    "decode": "decoding",
    "restore": "restoring",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"ppdm_sql.api.{_HOMES[name]}"), name)
