"""When two spellings are one name, and when they are one item."""

import re
from unicodedata import normalize

# What a screen does not show: control characters and Unicode's Default_Ignorable_Code_Point.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_TYPEWRITTEN = {
    "'": "`\xb4\u02b9\u02bb\u02bc\u2018\u2019\u201a\u201b\u2032",
    '"': "\u02ba\u201c\u201d\u201e\u201f\u2033",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\ufe58",
    "/": "\u2044\u2215",
    " ": "\u2800",
}
_PUNCTUATION = {ord(mark): plain for plain, marks in _TYPEWRITTEN.items() for mark in marks}
# Cyrillic letters with a Latin twin. Where letter case is folded, the capitals' twins count too.
_CYRILLIC = "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0458\u0455"
_IN_CAPITALS = "\u0432\u043a\u043c\u043d\u0442"
_TWINS = {
    False: str.maketrans(_CYRILLIC + _IN_CAPITALS, "aeopcyxijsbkmht"),
    True: str.maketrans(
        _CYRILLIC + (_CYRILLIC + _IN_CAPITALS).upper(), "aeopcyxijsAEOPCYXIJSBKMHT"
    ),
}
# Compatibility forms would read 10\u00b2 as 102, and 1\u00bd as 11/2.
_BESIDE_A_DIGIT = re.compile(
    "(?<=[0-9])(?=[\xb2\xb3\xb9\xbc-\xbe\u2070\u2074-\u2079\u2080-\u2089\u2150-\u215e])"
)
_WHOLE_FLOAT = re.compile(r"(^|=)(-?(?:0|[1-9][0-9]*))\.0+$")


def fold(name: str, case_sensitive: bool = False) -> str:
    """A column's or sheet's name without its outer spaces, Unicode form and letter case.

    Recorded releases drew their margins from this, so it must never change.

    >>> fold(" Caf\\u00e9 ") == fold("CAFE\\u0301")
    True
    """
    text = name.strip()
    if text.isascii():
        return text if case_sensitive else text.lower()
    text = normalize("NFD", text)
    return normalize("NFC", text if case_sensitive else text.casefold())


def fold_label(spelling: str, case_sensitive: bool = False) -> str:
    """What all spellings of an item or a value have in common: those that a reader takes for one.

    A change here needs a new `KEYING` in `store/datasets.py`.

    >>> fold_label("Lunch\\u00a0 bag\\u200b"), fold_label("size=13.0"), fold_label("1.10")
    ('lunch bag', 'size=13', '1.10')
    """
    text = spelling
    if text.isascii() and text.isalnum():
        return text if case_sensitive else text.lower()
    if not (text.isascii() and text.isprintable()) or "`" in text:
        text = _BESIDE_A_DIGIT.sub(" ", _INVISIBLE.sub("", text)).translate(_PUNCTUATION)
        text = normalize("NFKC", text).translate(_PUNCTUATION)
    text = " ".join(text.split())
    if "=" in text:
        text = text.replace("= ", "=")
    if ".0" in text:
        text = _WHOLE_FLOAT.sub(r"\1\2", text)
    text = fold(text, case_sensitive)
    return text if text.isascii() else text.translate(_TWINS[case_sensitive])


def is_blank(spelling: str) -> bool:
    """Whether a screen shows nothing of it."""
    return not ((spelling.isalnum() and spelling.isascii()) or _INVISIBLE.sub("", spelling).strip())
