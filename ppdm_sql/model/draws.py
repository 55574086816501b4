"""Keyed draws. A standard keyed hash gives the same values on every platform and version."""

import hmac


def derive(secret: bytes, *purpose: str) -> bytes:
    """256 bits that depend on the secret and the purpose, and reveal neither."""
    return hmac.digest(secret, "\x1f".join(purpose).encode(), "sha256")


def draw(secret: bytes, below: int, *purpose: str) -> int:
    """A whole number from 0 up to, not including, `below`."""
    return int.from_bytes(derive(secret, *purpose)) % below
