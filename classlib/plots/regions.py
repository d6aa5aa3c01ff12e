"""Map a classifier's regions finely, while asking it about few points."""

from collections.abc import Callable, Iterator

import numpy as np
from contourpy import contour_generator
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path
from numpy.typing import NDArray

from classlib.inputs import Floats

Codes = NDArray[np.int8]

_FIRST_CELLS = 48
_HALVINGS = 3


def trace_regions(
    classify: Callable[[Floats], NDArray[np.intp]], low: Floats, high: Floats, near: Floats
) -> Codes:
    """The class at each node of a fine grid from `low` to `high`, indexed by (x, y).

    It starts coarse, and halves only the cells that a boundary crosses. The points `near` are
    classified too, which finds the islands that a flexible model builds round single rows.
    """
    cells = _FIRST_CELLS
    nodes = np.indices((cells + 1, cells + 1)).reshape(2, -1).T
    first = classify(np.vstack([low + nodes / cells * (high - low), near])).astype(np.int8)
    grid, near_codes = first[: len(nodes)].reshape(cells + 1, cells + 1), first[len(nodes) :]
    for _ in range(_HALVINGS):
        corner = grid[:-1, :-1]
        mixed = (corner != grid[1:, :-1]) | (corner != grid[:-1, 1:]) | (corner != grid[1:, 1:])
        home = ((near - low) / (high - low) * cells).astype(int)
        mixed[tuple(home[corner[tuple(home.T)] != near_codes].T)] = True

        cells *= 2
        grid = grid.repeat(2, axis=0).repeat(2, axis=1)[:-1, :-1]
        unsure = np.zeros(grid.shape, dtype=bool)
        for i, j in ((0, 1), (1, 0), (1, 1), (1, 2), (2, 1)):
            unsure[i : cells + i : 2, j : cells + j : 2] |= mixed
        if unsure.any():
            grid[unsure] = classify(low + np.argwhere(unsure) / cells * (high - low))
    return grid


def outlines(grid: Codes, low: Floats, high: Floats) -> Iterator[tuple[int, Patch]]:
    """Each class in `grid` with a shape to paint, in order. Shapes overhang the grid's edges."""
    overhang = 0.05 * (high - low)
    x, y = (
        np.r_[low[i] - overhang[i], np.linspace(low[i], high[i], len(grid)), high[i] + overhang[i]]
        for i in range(2)
    )
    padded = np.pad(grid.T, 1, mode="edge")
    first, *others = np.flatnonzero(np.bincount(grid.ravel()))
    # The others cover all that is not the first's, so it needs no tracing.
    yield int(first), Rectangle((x[0], y[0]), np.ptp(x), np.ptp(y))
    for code in others:
        tracer = contour_generator(x, y, padded == code, fill_type="ChunkCombinedCode")
        (vertices,), (moves,) = tracer.filled(0.5, 1.5)  # type: ignore[misc]
        yield int(code), PathPatch(Path(vertices, moves))  # type: ignore[arg-type]
