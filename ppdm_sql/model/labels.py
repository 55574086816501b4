"""When two spellings are one label."""

from unicodedata import normalize


def fold(spelling: str, case_sensitive: bool = False) -> str:
    """What remains of a label without its outer spaces, Unicode form and letter case.

    >>> fold(" Caf\\u00e9 ") == fold("CAFE\\u0301")
    True
    """
    text = spelling.strip()
    if text.isascii():
        return text if case_sensitive else text.lower()
    text = normalize("NFD", text)
    return normalize("NFC", text if case_sensitive else text.casefold())
