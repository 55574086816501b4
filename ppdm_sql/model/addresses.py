"""Telling a server's address from a file's name, and keeping its secrets out of messages."""

import re

# A scheme has two letters or more, unlike a drive. A path that was made of a URL has one slash.
_URL = r"[a-z][\w+.-]+:/"
_SETTING = r"(?:password|passwd|pwd|token|secret|sig|signature|key)\s*="
_CONNECTION = r"\b(?:host|hostaddr|dbname|server|user|uid|driver|dsn|data source)\s*="
_ADDRESS = re.compile(
    rf"(?is)\s*(?:{_URL}/|jdbc:|spark:|(?=.*{_CONNECTION}).*{_SETTING}|[^\s/\\:]{{2,}}:.*@)"
)
_PASSWORD = re.compile(
    rf"(?i){_URL}/[^\s/:]*:[^\s@]+@|(?:{_URL}/|jdbc:)[^\s']*[?;&]\w*{_SETTING}"
    rf"|{_CONNECTION}[^',]*password="
)
_SECRETS = (
    rf"({_URL}/*[^\s/:]*:|{_URL}/*(?!user@)(?=[^\s/:]+@)).*(?=@)",
    rf"((?:{_URL}|jdbc:)\S*?[?;&][\w.%-]*=)\S*",
    rf"({_CONNECTION}[^,\n]*?(?:password|pwd)\s*=)\s*(?:'[^']*'|\S*)",
)


def is_address(text: str) -> bool:
    """Whether this is meant for a server, be it one that ppdm can reach or not.

    >>> [is_address(text) for text in ("mysql://db", "host=db password=x", "user=ann/a.csv")]
    [True, True, False]
    """
    return bool(_ADDRESS.match(text))


def has_password(text: str) -> bool:
    """Whether a path or a query holds an address with a password in it."""
    return bool(_PASSWORD.search(text))


def without_secrets(text: str) -> str:
    """Any text, with stars for whatever may be the password of an address in it.

    >>> without_secrets("Cannot write mysql://ann:s3@cret@db/shop?ssl=1&pwd=x today.")
    'Cannot write mysql://ann:***@db/shop?ssl=*** today.'
    """
    for pattern in _SECRETS:
        text = re.sub(pattern, r"\1***", text, flags=re.IGNORECASE)
    return text
