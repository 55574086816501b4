"""What one stage of a release leaves behind so that it can be undone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ppdm_sql.engine import Table


@dataclass(frozen=True)
class Section:
    """A part of the key. In the workspace each table is kept in `vault` under its name."""

    kind: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    """JSON."""
    tables: Mapping[str, Table] = field(default_factory=dict)
    """Local tables. Their columns are BOOLEAN, INTEGER, BIGINT, VARCHAR or VARCHAR[]."""
    logs: Mapping[str, Table] = field(default_factory=dict)
    """Tables for the owner to query. They stay out of the key, so undoing cannot use them."""
