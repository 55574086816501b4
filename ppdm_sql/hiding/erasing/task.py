"""What the eraser is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ppdm_sql.editing.draft import Draft
from ppdm_sql.engine import Table
from ppdm_sql.hiding.constraints import Counted
from ppdm_sql.hiding.totals import Totals
from ppdm_sql.mining.evidence import Sizes
from ppdm_sql.model.options import Frequency


@dataclass(frozen=True)
class Means:
    """How a release may edit."""

    moves: bool = False
    deletes: bool = True
    """With `moves`, only for what those cannot do."""
    adds_dummies: bool = False
    totals: Totals | None = None
    generalised: Sequence[str] = ()
    """The columns that anonymity is about. Their values are edited only if no others can be."""
    secret: bytes = b""
    """Draws the baskets that are looked at, so that nothing about them marks an edit."""


@dataclass(frozen=True)
class Task:
    draft: Draft
    sizes: Sizes
    constraints: Sequence[Counted]
    """All that must hold in every population, whether it does already or not."""
    locked: frozenset[int]
    frozen: Table
    """(basket), local: baskets that may not be edited."""
    frequency: Frequency
    """Says which other patterns to keep."""
    means: Means
    notes: list[str] = field(default_factory=list)
