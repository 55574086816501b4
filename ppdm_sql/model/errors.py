"""The two ways a command can end badly, and the exit code of each."""

from collections.abc import Iterable
from difflib import get_close_matches

from ppdm_sql.model.addresses import without_secrets


class PpdmError(Exception):
    """A failure whose message says what is wrong, where, and what to do next."""

    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(message))


class InputError(PpdmError):
    """The request, or a file that it names, cannot be used."""


class PolicyError(PpdmError):
    """A check failed, or the policy cannot be met."""

    exit_code = 1


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message that offers the nearest known word, if one is near."""
    by_fold = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(word.casefold(), by_fold, n=1, cutoff=0.5)
    return f" Did you mean {by_fold[nearest[0]]!r}?" if nearest else ""
