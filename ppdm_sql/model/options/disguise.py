"""How victims look in the output, and whether ids or the whole output are enciphered."""

from dataclasses import dataclass
from pathlib import Path

from ppdm_sql.model.options.group import Group, option
from ppdm_sql.model.options.kinds import COLUMNS, FILE, SWITCH, Kind, text, whole

# The registry in `disguise/treatments.py` says which names exist.
_NAME = Kind("NAME", lambda value: text("NAME").parse(value).strip().lower())


@dataclass(frozen=True)
class Disguise(Group):
    treatment: str | None = option(
        _NAME,
        "What becomes of a victim: move, delete, dummy or block. The default follows --depth.",
    )
    dummy_items: Path | None = option(FILE, "Your own dummy labels, one a line.")
    pseudonymize: tuple[str, ...] = option(
        COLUMNS,
        "Id columns to replace with pseudonyms that last throughout a series.",
        (),
    )
    outsource: bool = option(SWITCH, "Write ciphered baskets with fakes, for a server.", False)
    group_size: int = option(whole(2, "K"), "How many codes share each support.", 5)
