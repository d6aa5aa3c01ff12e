"""Short ways to write Vega-Lite.

Positions are Vega expressions, in which ``datum`` is a row and a slider goes by its name.
The specifications are plain dicts because JupyterLab draws Vega-Lite 5 and Altair writes 6.
"""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from classlib.inputs import Floats
from classlib.palette import INK

Spec = dict[str, Any]

TEXT_SIZE = 16
SHAPES = ("circle", "triangle-up")
DASHED = [6, 4]

_DEFAULTS: dict[str, Spec] = {
    "line": {"strokeWidth": 3, "strokeJoin": "round", "order": False, "clip": True},
    "point": {"filled": True, "size": 150},
}


@dataclass(frozen=True)
class Axis:
    """A fixed scale. With no title, its axis is not drawn."""

    title: str | None
    low: float
    high: float
    options: Spec = field(default_factory=dict)

    def encoding(self) -> Spec:
        domain = [float(self.low), float(self.high)]
        return {
            "scale": {"domain": domain, "nice": False, "zero": False},
            "axis": None if self.title is None else {"title": self.title} | self.options,
        }

    def pixels(self, values: Floats, length: int) -> Floats:
        return (values - self.low) / (self.high - self.low) * length


def named_ticks(names: dict[Any, str]) -> Spec:
    """Axis options that put these texts at these values."""
    values = [float(value) for value in names]
    texts = json.dumps(list(names.values()))
    return {"values": values, "labelExpr": f"{texts}[indexof({values}, datum.value)]"}


def table(**columns: Any) -> Spec:
    """Rows as CSV text, which takes one line in a notebook file where JSON takes thousands."""
    frame = pd.DataFrame(columns)
    kinds = {name: "number" if frame[name].dtype.kind in "iuf" else "string" for name in frame}
    text = frame.to_csv(index=False, float_format="%.10g", lineterminator="\n")
    return {"values": text, "format": {"type": "csv", "parse": kinds}}


_ONE_ROW = table(row=[0])


def live(expression: str) -> Spec:
    """A mark's property that follows the sliders."""
    return {"expr": expression}


def mark(
    kind: str,
    data: Spec = _ONE_ROW,
    *,
    steps: Sequence[Spec] = (),
    where: str | None = None,
    pixels: bool = False,
    **properties: Any,
) -> Spec:
    """One layer. x, y, x2 and y2 are in the units of the axes, unless `pixels` is set."""
    transform = [*steps, *([{"filter": where}] if where else [])]
    encoding: Spec = {}
    for channel in ("x", "y", "x2", "y2"):
        if channel not in properties:
            continue
        position = str(properties.pop(channel))
        if pixels:
            properties[channel] = live(position)
        else:
            transform.append({"calculate": position, "as": f"at_{channel}"})
            encoding[channel] = {"field": f"at_{channel}"}
    defaults = {"type": kind, "color": INK, "opacity": 1, "aria": False} | _DEFAULTS.get(kind, {})
    return {
        "data": data,
        "transform": transform,
        "mark": defaults | properties,
        "encoding": encoding,
    }


def text(words: str, data: Spec = _ONE_ROW, **properties: Any) -> Spec:
    """A layer of text, from an expression such as `say` returns."""
    spoken: Spec = {"aria": True, "description": live(words), "fontSize": TEXT_SIZE}
    return mark("text", data, text=live(words), **spoken | properties)


def caption(words: str, data: Spec = _ONE_ROW, line: int = 0, **properties: Any) -> Spec:
    """Text above a panel's left edge. Line 0 is nearest the panel."""
    place: Spec = {"x": 0, "y": -16 - 24 * line, "align": "left", "pixels": True}
    return text(words, data, **place | properties)


def headline(words: str, data: Spec = _ONE_ROW, line: int = 1, **properties: Any) -> Spec:
    return caption(words, data, line, **{"fontSize": 18, "fontWeight": "bold"} | properties)


def say(*parts: str | tuple[str, str]) -> str:
    """An expression that joins fixed text with (expression, d3 format) pairs."""
    return " + ".join(
        json.dumps(part) if isinstance(part, str) else f"format({part[0]}, '{part[1]}')"
        for part in parts
    )


def shape(path: Any, data: Spec = _ONE_ROW, **properties: Any) -> Spec:
    """An SVG path in a panel's pixels: far cheaper to store and redraw than a row per corner."""
    # Vega scales a symbol by half the square root of its size.
    return mark("point", data, shape=path, size=4, x=0, y=0, pixels=True, clip=True, **properties)


def svg_path(lines: Iterable[Any], x: Axis, y: Axis, width: int, height: int) -> str:
    """(n, 2) arrays in the units of the axes, as one path for `shape`."""
    pieces = []
    for line in lines:
        across, down = x.pixels(line[:, 0], width), height - y.pixels(line[:, 1], height)
        corners = zip(across.tolist(), down.tolist(), strict=True)
        pieces.append("M" + " ".join(f"{a:.1f} {b:.1f}" for a, b in corners))
    return "".join(pieces)


def panel(width: int, height: int, x: Axis, y: Axis, layers: Iterable[Spec]) -> Spec:
    """Layers on shared, fixed axes, so that nothing but the marks moves with a slider."""
    axes = {"x": x.encoding(), "y": y.encoding()}

    def on_axes(layer: Spec) -> Spec:
        encoding = {
            channel: value | {"type": "quantitative"} | axes[channel] if channel in axes else value
            for channel, value in layer["encoding"].items()
        }
        return layer | {"encoding": encoding}

    return {"width": width, "height": height, "layer": [on_axes(layer) for layer in layers]}


def round_step(at_most: float) -> float:
    """The largest of 1, 2, 5, 10, 20, … (or their tenths) that is no more than `at_most`."""
    power = 10.0 ** math.floor(math.log10(at_most) + 1e-9)
    return max(digit * power for digit in (1, 2, 5) if digit * power <= at_most * (1 + 1e-9))


def round_grid(low: float, high: float, fewest_steps: int) -> tuple[Floats, float]:
    """Round numbers that cover `low` to `high`, and the step between them."""
    step = round_step((high - low) / fewest_steps)
    counts = np.arange(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return np.array([float(f"{count * step:.12g}") for count in counts]), step
