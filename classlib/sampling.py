"""Which rows a figure draws, and how far it nudges them apart. Both are repeatable."""

import numpy as np
from numpy.typing import NDArray

from classlib.inputs import Floats

_FEWEST_OF_A_CLASS = 10


def rows_to_draw(codes: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    """All rows, or a sample of about `most` that keeps the class shares and loses no class."""
    if len(codes) <= most:
        return np.arange(len(codes))
    random = np.random.default_rng(0)
    chosen = []
    for code in range(codes.max() + 1):
        rows = np.flatnonzero(codes == code)
        size = max(round(most * len(rows) / len(codes)), min(len(rows), _FEWEST_OF_A_CLASS))
        chosen.append(random.choice(rows, size, replace=False))
    return np.sort(np.concatenate(chosen))


def jitter(count: int, reach: float, seed: int = 1) -> Floats:
    """`count` offsets within ±`reach`. NumPy's global generator is left alone."""
    return np.random.default_rng(seed).uniform(-reach, reach, count)


def spread_out(values: Floats, seed: int) -> Floats:
    """Jitter a predictor that takes only a few values, such as 0 and 1. Others stay put."""
    levels = np.unique(values)
    if not 2 <= len(levels) <= min(5, len(values) // 4):
        return values
    return values + jitter(len(values), 0.12 * np.diff(levels).min(), seed)
