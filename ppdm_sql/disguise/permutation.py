"""A keyed permutation of whole numbers, which gives a number the same image in any data.

It is a Feistel network with AES as its round function. An image that falls outside the range goes
through it again until it is inside, which is known as cycle walking.
"""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from numpy.typing import NDArray

from ppdm_sql.model.draws import derive

Numbers = NDArray[np.uint64]

_ROUNDS = 10
# A number stays in its band, so that the image fits whatever held the number: an INTEGER, an
# unsigned one, a spreadsheet's 15 digits, a double, or a BIGINT.
_BANDS = 0, 2**31, 2**32, 2**49, 2**53, 2**63


def permuted(numbers: Numbers, secret: bytes, limit: int, reserved: Collection[int]) -> Numbers:
    """The images of numbers below `limit`. No number or image is one of the `reserved`."""
    images = numbers.copy()
    barred = np.array([number for number in reserved if number < limit], np.uint64)
    for low, high in pairwise([*(edge for edge in _BANDS if edge < limit), limit]):
        first, last = np.uint64(low), np.uint64(high - 1)
        key, half = derive(secret, str(low)), np.uint64(((high - low - 1).bit_length() + 1) // 2)
        walking = np.flatnonzero((first <= numbers) & (numbers <= last))
        offsets = numbers[walking] - first
        while walking.size:
            offsets = _feistel(offsets, key, half)
            images[walking] = offsets + first
            goes_on = (offsets > last - first) | np.isin(images[walking], barred)
            walking, offsets = walking[goes_on], offsets[goes_on]
    return images


def _feistel(numbers: Numbers, key: bytes, half: np.uint64) -> Numbers:
    """A permutation of the numbers that have twice `half` bits."""
    aes, mask = Cipher(algorithms.AES(key), modes.ECB()).encryptor(), np.uint64(2 ** int(half) - 1)
    left, right = numbers >> half, numbers & mask
    blocks = np.empty((numbers.size, 2), "<u8")
    for turn in range(_ROUNDS):
        blocks[:, 0], blocks[:, 1] = right, turn
        drawn = np.frombuffer(aes.update(blocks.tobytes()), "<u8")[::2]
        left, right = right, left ^ (drawn & mask)
    return np.asarray(left << half | right, np.uint64)
