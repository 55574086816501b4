"""The outside of a key file: one line of text, then the compressed and perhaps encrypted content.

ppdm-key VERSION plain CHECKSUM
ppdm-key VERSION scrypt-aes-gcm COST SALT NONCE CHECKSUM
"""

import hashlib
import re
import secrets
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from ppdm_sql.formats.files.text import check_readable
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.resources import size_limit

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

VERSION = 2
LARGEST = 2**30
"""In bytes, for the file and for its content when unpacked."""

# scrypt takes 2^COST KiB. The bound keeps a key file from asking for all memory.
_COST, _COSTS = 17, range(14, 19)
_OPENING = re.compile(rb"ppdm-key (\d{1,9}) ")
_HEADER = re.compile(
    rb"(?P<terms>ppdm-key \d+ (?:plain|scrypt-aes-gcm "
    rb"(?P<cost>\d\d) (?P<salt>[0-9a-f]{32}) (?P<nonce>[0-9a-f]{24}))) (?P<checksum>[0-9a-f]{64})\n"
)


def seal(content: bytes, passphrase: str | None) -> bytes:
    if len(content) > (limit := size_limit(LARGEST)):
        raise InputError(
            f"The key would hold {len(content):,} bytes, and the limit is {limit:,}. Lift it with "
            "--size-factor, add --slim-key, or leave out --key and restore from the workspace."
        )
    body, terms = zlib.compress(content, 1), b"ppdm-key %d plain" % VERSION
    if passphrase is not None:
        if not passphrase:
            raise InputError("The passphrase is empty. Choose one, or leave out --passphrase.")
        salt, nonce = secrets.token_bytes(16), secrets.token_bytes(12)
        terms = f"ppdm-key {VERSION} scrypt-aes-gcm {_COST} {salt.hex()} {nonce.hex()}".encode()
        body = _cipher(passphrase, salt, _COST).encrypt(nonce, body, terms)
    return b"%b %b\n%b" % (terms, _checksum(terms, body), body)


def unseal(path: Path, passphrase: Callable[[], str | None]) -> bytes:
    """The key's content. `passphrase` is called only if the key is encrypted."""
    check_readable(path)
    if path.stat().st_size > (limit := size_limit(LARGEST)):
        raise InputError(
            f"{path} is not a key: the limit for one is {limit:,} bytes, unless --size-factor "
            "lifts it."
        )
    sealed = path.read_bytes()
    if not (opening := _OPENING.match(sealed)):
        raise InputError(f"{path} is not a ppdm key. Give the file that --key wrote.")
    if int(opening[1]) > VERSION:
        raise InputError(
            f"{path} is a key of version {int(opening[1])}, and this ppdm-sql reads keys up to "
            f"version {VERSION}. Upgrade ppdm-sql."
        )
    header = _HEADER.match(sealed)
    body = sealed[header.end() :] if header else b""
    if not header or _checksum(header["terms"], body) != header["checksum"]:
        raise damaged(path)
    if header["cost"]:
        body = _decrypted(path, header, body, passphrase)
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(body, limit + 1)
    except zlib.error:
        raise damaged(path) from None
    if not unpacker.eof or len(content) > limit:
        raise damaged(path)
    return content


def damaged(path: Path | str) -> InputError:
    return InputError(
        f"{path} is a damaged key: it was cut or altered. Copy it again, or write it anew from "
        "the workspace with ppdm export."
    )


def _decrypted(
    path: Path, header: re.Match[bytes], body: bytes, passphrase: Callable[[], str | None]
) -> bytes:
    from cryptography.exceptions import InvalidTag

    if int(header["cost"]) not in _COSTS:
        raise damaged(path)
    if not (given := passphrase()):
        raise InputError(
            f"{path} is encrypted. Add --passphrase to be asked for it, or set PPDM_PASSPHRASE."
        )
    salt, nonce = (bytes.fromhex(header[part].decode()) for part in ("salt", "nonce"))
    try:
        return _cipher(given, salt, int(header["cost"])).decrypt(nonce, body, header["terms"])
    except InvalidTag:
        raise InputError(f"That is not the passphrase of {path}. Try again.") from None


def _cipher(passphrase: str, salt: bytes, cost: int) -> "AESGCM":
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    # Keyboards differ in how they compose an accented letter.
    text = normalize("NFC", passphrase).encode(errors="surrogatepass")
    return AESGCM(Scrypt(salt, length=32, n=2**cost, r=8, p=1).derive(text))


def _checksum(terms: bytes, body: bytes) -> bytes:
    return hashlib.sha256(terms + body).hexdigest().encode()
