"""The choice of k in k-nearest neighbours."""

import json

import numpy as np
from numpy.typing import ArrayLike
from sklearn.neighbors import NearestNeighbors

from classlib.explore.marks import (
    Axis,
    Spec,
    caption,
    headline,
    mark,
    named_ticks,
    panel,
    round_grid,
    say,
    table,
)
from classlib.explore.scatter import Sample, read_sample, scatter_panel
from classlib.explore.slider import Slider, assemble, control, derived
from classlib.inputs import Floats
from classlib.palette import MODEL_COLOURS, MUTED

_LARGEST_K = 400
_AS_GOOD_AS_TIED = 1e-7
_HEIGHT = 260


def neighbours(
    x: ArrayLike, y: ArrayLike, *, positive: object = None, xlabel: str | None = None
) -> Slider:
    """Change k, and watch the k-NN probabilities and the training accuracy.

    The numbers are those of ``KNeighborsClassifier(k)`` on x as floats, including how it settles
    tied distances. The sliders are ``k`` (up to n, or 400) and ``query``, a new point's x.

    Parameters
    ----------
    x, y : array-like
        A predictor and a binary response, of at most 2,000 rows.
    positive : label, optional
        Needed unless the labels are 0/1, False/True or No/Yes.
    xlabel : str, optional

    Examples
    --------
    >>> figure = neighbours([1, 2, 3, 4], [0, 1, 0, 1]).at(k=3, query=2)
    """
    sample = read_sample(x, y, positive, xlabel)
    grid, step = round_grid(sample.x.min(), sample.x.max(), 70)
    ks = np.arange(1, min(len(sample.x), _LARGEST_K) + 1)
    counts, accuracy = _votes(sample, grid, ks)
    # Three digits for each count keep a few hundred curves to about 100 kB.
    packed = ["".join(f"{count:03d}" for count in row) for row in counts.tolist()]

    def votes(place: str) -> str:
        return f"parseInt(substring(curve, 3 * {place}, 3 * {place} + 3), 10)"

    kth_nearest: list[Spec] = [
        {"calculate": "abs(datum.x - query)", "as": "distance"},
        {"window": [{"op": "row_number", "as": "rank"}], "sort": [{"field": "distance"}]},
        {"filter": "datum.rank == k"},
    ]
    band: Spec = {
        "x": "query - datum.distance",
        "x2": "query + datum.distance",
        "y": -0.08,
        "y2": 1.08,
    }
    edged: Spec = {"fillOpacity": 0.1, "stroke": MUTED, "strokeOpacity": 0.4, "clip": True}
    purple = MODEL_COLOURS[2]
    proportion, have = ("votes / k", ".2f"), f" nearest (grey band) have {sample.y.event}"
    layers = [
        mark("rect", sample.rows, steps=kth_nearest, **band, **edged),
        mark(
            "line",
            table(i=np.arange(len(grid)), x=grid),
            x="datum.x",
            y=f"{votes('datum.i')} / k",
            interpolate="step",
            strokeWidth=2.5,
        ),
        mark("point", x="query", y="votes / k", color=purple, shape="diamond", size=260),
        headline(say(f"At {sample.name} = ", ("query", "~g"), ", the proportion is ", proportion)),
        caption(say(("votes", "d"), " of the ", ("k", "d"), have), color=MUTED),
    ]
    return assemble(
        f"The k-NN probability of {sample.y.event} against {sample.name}, jagged for small k and "
        "flat for large k, beside the training accuracy at each k. Sliders set k and a new point.",
        [
            control("k", "neighbours k", min(10, len(ks)), 1, len(ks), 1),
            control("query", f"new {sample.name}", grid[len(grid) // 2], grid[0], grid[-1], step),
            *derived(
                curve=f"{json.dumps(packed)}[k - 1]",
                votes=votes(f"round((query - {grid[0]}) / {step})"),
            ),
        ],
        [scatter_panel(sample, 455, _HEIGHT, layers), _accuracy_panel(ks, accuracy)],
        gap=70,
    )


def _votes(sample: Sample, grid: Floats, ks: np.ndarray) -> tuple[np.ndarray, Floats]:
    """For each k: the positive neighbours at each point of `grid`, and the training accuracy."""
    X, codes = sample.x[:, None], sample.y.codes
    points, place = np.unique(np.r_[grid, sample.x], return_inverse=True)
    search = NearestNeighbors(n_neighbors=min(len(ks) + 1, len(X)), algorithm="kd_tree").fit(X)
    distances, nearest = search.kneighbors(points[:, None])
    ones = codes[nearest].cumsum(axis=1)[:, : len(ks)]
    # scikit-learn settles a tie for the k-th place differently at each k, so it is asked for those.
    tied = np.diff(distances, axis=1) <= _AS_GOOD_AS_TIED * np.abs(points).max()
    for column in np.flatnonzero(tied.any(axis=0)).tolist():
        rows = tied[:, column]
        search = NearestNeighbors(n_neighbors=column + 1).fit(X)
        chosen = search.kneighbors(points[rows, None], return_distance=False)
        ones[rows, column] = codes[chosen].sum(axis=1)
    on_grid, on_rows = np.split(ones[place].T, [len(grid)], axis=1)
    accuracy = ((2 * on_rows > ks[:, None]) == codes).mean(axis=1)
    return on_grid if sample.y.positive else ks[:, None] - on_grid, accuracy


def _accuracy_panel(ks: np.ndarray, accuracy: Floats) -> Spec:
    rows = table(k=ks, accuracy=accuracy.round(6))
    place: Spec = {"x": "log(datum.k)", "y": "datum.accuracy"}
    now = "datum.k == k"
    up = Axis("", min(0.5, accuracy.min() - 0.02), min(1, accuracy.max() + 0.05) + 0.005)
    layers = [
        mark("line", rows, color=MUTED, strokeWidth=1.5, **place),
        mark("point", rows, where=now, **place),
        caption(say("training accuracy ", ("datum.accuracy", ".3f")), rows, where=now),
    ]
    ticks = named_ticks({np.log(k): str(k) for k in (1, 3, 10, 30, 100, 300) if k <= len(ks)})
    across = Axis("k (log scale)", -0.2, np.log(len(ks)) + 0.2, ticks)
    return panel(200, _HEIGHT, across, up, layers)
