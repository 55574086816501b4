"""Many keyed draws at once. SHAKE gives the same on every platform, and none predicts another."""

from hashlib import shake_256

import numpy as np

from ppdm_sql.model.draws import derive
from ppdm_sql.tables.arrays import Floats


def uniforms(secret: bytes, purpose: str, count: int) -> Floats:
    """Numbers strictly between 0 and 1."""
    bits = np.frombuffer(shake_256(derive(secret, purpose)).digest(8 * count), "<u8")
    return np.asarray(((bits >> np.uint64(12)) + 0.5) / 2**52)


def normals(secret: bytes, count: int) -> Floats:
    """By the Box-Muller transform."""
    radii = np.sqrt(-2 * np.log(uniforms(secret, "radius", count)))
    return np.asarray(radii * np.cos(2 * np.pi * uniforms(secret, "angle", count)))
