"""Finding a workspace's data sets and releases by name."""

from pathlib import Path
from typing import Any

from ppdm_sql.api.dataset import Dataset
from ppdm_sql.api.opened import OpenWorkspace
from ppdm_sql.api.release import Release
from ppdm_sql.formats import remote
from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.store import datasets, releases


def find(workspace: OpenWorkspace, data: Any) -> Dataset | Release | None:
    """What `data` names in the workspace, or None for a source. A file that exists comes first."""
    if isinstance(data, Dataset | Release):
        return data
    if not isinstance(data, str) or remote.is_remote(data) or Path(data).is_file():
        return None
    path = Path(data).expanduser()
    if data not in _names(workspace) and (path.suffix or path.is_dir() or "*" in data):
        return None
    found = named(workspace, data)
    # A folder gives its name to its data set, and may have gained parts since.
    is_its_folder = isinstance(found, Dataset) and found.record.source == str(path.absolute())
    return None if is_its_folder and path.is_dir() else found


def named(workspace: OpenWorkspace, name: str) -> Dataset | Release:
    for record in datasets.versions(workspace.engine, name):
        return Dataset(workspace, record)
    for release in releases.records(workspace.engine, name):
        (record,) = datasets.versions(workspace.engine, None, release.dataset)
        return Release.recorded(Dataset(workspace, record), release)
    hint = suggestion(name, _names(workspace))
    raise InputError(f"There is no file, data set or release called {name!r}.{hint}")


def _names(workspace: OpenWorkspace) -> list[str]:
    return [row[0] for row in workspace.engine.rows("store/releases:overview")]
