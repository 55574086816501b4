"""What a check has to say about a file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    faults: tuple[str, ...] = ()
    """Sentences on what does not hold. Any fault stops a release."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """JSON for the summary."""
    notes: tuple[str, ...] = ()
    """Sentences for the summary's reader."""

    @staticmethod
    def merged(findings: Iterable["Finding"]) -> "Finding":
        total = Finding()
        for one in findings:
            fields = {**total.fields, **one.fields}
            total = Finding(total.faults + one.faults, fields, total.notes + one.notes)
        return total
