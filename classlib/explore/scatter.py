"""A binary response on one predictor, as several sliders show it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from classlib.explore.marks import SHAPES, Axis, Spec, mark, named_ticks, panel, table
from classlib.inputs import Binary, Floats, check_rows, name_of, read_binary, read_numbers
from classlib.palette import CLASS_COLOURS
from classlib.sampling import jitter

MOST_ROWS = 2000


@dataclass(frozen=True)
class Sample:
    x: Floats
    y: Binary
    name: str
    label: str

    @property
    def ones(self) -> Floats:
        return self.y.is_positive.astype(float)

    @property
    def axis(self) -> Axis:
        margin = 0.03 * np.ptp(self.x)
        return Axis(self.label, self.x.min() - margin, self.x.max() + margin)

    @property
    def rows(self) -> Spec:
        """A table of x, y (0 or 1) and the height at which to draw the point."""
        heights = (self.ones + jitter(len(self.x), 0.05)).round(3)
        return table(x=self.x, y=self.ones, height=heights)

    @property
    def curve_grid(self) -> Spec:
        return table(x=np.linspace(self.axis.low, self.axis.high, 121))

    @property
    def separated(self) -> bool:
        """Whether some threshold on x makes no mistakes, so that no logistic curve is the best."""
        ones, zeros = self.x[self.y.is_positive], self.x[~self.y.is_positive]
        return bool(ones.min() >= zeros.max() or zeros.min() >= ones.max())


def read_sample(x: ArrayLike, y: ArrayLike, positive: object, xlabel: str | None) -> Sample:
    values, labels = read_numbers(x, "x"), read_binary(y, "y", positive)
    check_rows({"x": x, "y": y})
    check_size(len(values))
    check_varies(values, "x")
    return Sample(values, labels, name_of(x, "x"), xlabel or name_of(x, "x"))


def check_size(rows: int) -> None:
    if rows > MOST_ROWS:
        raise ValueError(
            f"This slider keeps every row in the page, so it takes at most {MOST_ROWS:,} and was "
            f"given {rows:,}. Take a sample first: data.sample({MOST_ROWS}, random_state=0)."
        )


def check_varies(values: Floats, what: str) -> None:
    if np.ptp(values) == 0:
        raise ValueError(f"{what} is {values[0]:g} in every row, so there is nothing to draw.")


def class_points(rows: Spec, y: Binary, across: str, up: str, size: int = 45) -> list[Spec]:
    """The `rows`, whose column y is 1 for the positive class, in the colours of the classes."""
    return [
        mark(
            "point",
            rows,
            where=f"datum.y == {int(code == y.positive)}",
            x=across,
            y=up,
            color=CLASS_COLOURS[code],
            shape=SHAPES[code],
            size=size * (1, 1.5)[code],  # a triangle covers less than a circle of its size
            opacity=0.7,
        )
        for code in range(2)
    ]


def scatter_panel(sample: Sample, width: int, height: int, layers: list[Spec]) -> Spec:
    """The data at heights 0 and 1, under `layers`."""
    ticks = named_ticks({0: "0", 0.5: "0.5", 1: "1"}) | {"grid": True}
    up = Axis(f"P({sample.y.event})", -0.08, 1.08, ticks)
    points = class_points(sample.rows, sample.y, "datum.x", "datum.height")
    return panel(width, height, sample.axis, up, [*points, *layers])


def logistic(log_odds: str) -> str:
    return f"1 / (1 + exp(-({log_odds})))"
