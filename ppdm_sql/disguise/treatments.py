"""The treatments by name. A new one is a file, and one call of `register`."""

from ppdm_sql.disguise import block, dummy, plain
from ppdm_sql.disguise.parts import Treatment
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options.kinds import choice

TREATMENTS: dict[str, Treatment] = {}


def register(treatment: Treatment) -> None:
    TREATMENTS[treatment.name] = treatment


def find_treatment(name: str | None) -> Treatment:
    """The treatment of a policy. One that 0.3.0 or earlier recorded has none, and deleted."""
    try:
        return TREATMENTS[choice(*TREATMENTS).parse(name)] if name else plain.DELETE
    except ValueError as fault:
        raise InputError(f"--treatment {fault}") from None


register(plain.MOVE)
register(plain.DELETE)
register(dummy.TREATMENT)
register(block.TREATMENT)
