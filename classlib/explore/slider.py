"""The object that a notebook displays: a Vega-Lite chart, and a picture of it."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from classlib.explore.marks import TEXT_SIZE, Spec
from classlib.explore.tracks import TRACK_STYLE
from classlib.palette import FAINT, INK, MUTED

MIME_TYPE = "application/vnd.vegalite.v5+json"

_CONFIG = {
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    # Every colour is stated, or JupyterLab's dark theme would put white text on the white card.
    "axis": {
        "labelFontSize": TEXT_SIZE,
        "titleFontSize": TEXT_SIZE,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "labelColor": INK,
        "titleColor": INK,
        "domainColor": MUTED,
        "tickColor": MUTED,
        "gridColor": FAINT,
        "grid": False,
        "labelFlush": False,
        "tickCount": 5,
    },
}


# This takes the place of vega-embed's style sheet, so the last rule keeps other charts' icon small.
_CONTROLS = """
.vega-bindings { display: flex; flex-wrap: wrap; gap: 6px 16px; margin: 6px 0; }
.vega-bind { font-size: 15px; }
.vega-bind label { display: flex; align-items: center; gap: 6px; }
.vega-bind-name { min-width: 7.8em; text-align: right; white-space: nowrap; }
.vega-bind input[type="range"] + span { min-width: 3em; }
.vega-embed summary svg { width: 14px; height: 14px; }
"""
STYLE = _CONTROLS + TRACK_STYLE


@dataclass(frozen=True, repr=False)
class Slider:
    """A figure with sliders. Make it the last line of a cell to show it.

    Attributes
    ----------
    spec : dict
        Its Vega-Lite 5 specification.
    """

    spec: Spec

    def at(self, **settings: float) -> "Slider":
        """The same figure, with the named sliders starting somewhere else.

        Examples
        --------
        >>> from classlib import explore
        >>> explore.softmax().at(score_0=3).spec["params"][0]["value"]
        3.0
        """
        binds = {param["name"]: param["bind"] for param in self.spec["params"] if "bind" in param}
        for name, value in settings.items():
            if name not in binds:
                raise ValueError(f"There is no slider {name!r}. Choose from {', '.join(binds)}.")
            low, high, step = (binds[name][key] for key in ("min", "max", "step"))
            steps = (value - low) / step
            if not low <= value <= high or abs(steps - round(steps)) > 1e-6:
                raise ValueError(
                    f"{name} runs from {low:g} to {high:g} in steps of {step:g}, "
                    f"so it cannot be {value}."
                )
        params = [
            param | {"value": float(settings[param["name"]])}
            if param["name"] in settings
            else param
            for param in self.spec["params"]
        ]
        return Slider(self.spec | {"params": params})

    def __repr__(self) -> str:
        return f"<Figure with sliders: {self.spec['description']}>"

    def _repr_mimebundle_(
        self, include: Collection[str] | None = None, exclude: Collection[str] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        data: dict[str, Any] = {MIME_TYPE: self.spec}
        metadata: dict[str, Any] = {MIME_TYPE: {"embed_options": {"defaultStyle": STYLE}}}
        wanted = "image/png" in (include or ["image/png"]) and "image/png" not in (exclude or [])
        # The picture starts a JavaScript engine, which marking a class has no use for.
        # A notebook that carries classlib may run where the engine is not installed.
        if wanted and "NBGRADER_EXECUTION" not in os.environ and find_spec("vl_convert"):
            from vl_convert import vegalite_to_png

            from classlib.pictures import compact_png

            data["image/png"], size = compact_png(vegalite_to_png(self.spec, "5.8", scale=2))
            metadata["image/png"] = size | {"alt": self.spec["description"]}
        return data, metadata


def control(name: str, label: str, start: float, low: float, high: float, step: float) -> Spec:
    """A slider whose value expressions read as `name`."""
    start, low, high, step = (float(f"{value:.12g}") for value in (start, low, high, step))
    bind = {"input": "range", "name": f"{label} ", "min": low, "max": high, "step": step}
    return {"name": name, "value": start, "bind": bind}


def derived(**expressions: str) -> list[Spec]:
    """Named values that follow the sliders. Each may use those before it."""
    return [{"name": name, "expr": expression} for name, expression in expressions.items()]


def assemble(description: str, params: Sequence[Spec], panels: Sequence[Spec], gap: int) -> Slider:
    """Put `panels` in a row, `gap` pixels apart, storing each table of data once."""
    names: dict[str, str] = {}

    def by_name(layer: Spec) -> Spec:
        name = names.setdefault(layer["data"]["values"], f"table_{len(names)}")
        return layer | {"data": {"name": name, "format": layer["data"]["format"]}}

    row = [panel | {"layer": [by_name(layer) for layer in panel["layer"]]} for panel in panels]
    return Slider(
        {
            "$schema": "https://vega.github.io/schema/vega-lite/v5.json",
            "description": description,
            "usermeta": {"embedOptions": {"renderer": "svg", "actions": False}},
            "background": "white",
            "padding": 10,
            "config": _CONFIG,
            "params": list(params),
            "hconcat": row,
            "bounds": "flush",
            "spacing": gap,
            "datasets": {name: text for text, name in names.items()},
        }
    )
