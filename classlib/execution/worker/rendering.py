"""Turn values into outputs, sparing the work on figures and tables that no one will see."""

import sys
from contextlib import suppress
from functools import partial
from typing import Any

from IPython.core.formatters import DisplayFormatter

from classlib.execution.steps import Rendering

Bundle = tuple[dict[str, Any], dict[str, Any]]

# Slow to show, and left as they were by it. Any other class may do something as it is shown.
_INERT = {("pandas", "DataFrame"), ("pandas", "Series")}
_UNRENDERED = {"text/plain": "<not rendered>"}


class Formatter(DisplayFormatter):
    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Bundle:
        shell: Any = self.parent
        rendering, kind = shell.rendering, type(obj)
        is_figure = kind is getattr(sys.modules.get("matplotlib.figure"), "Figure", None)
        is_inert = (str(kind.__module__).partition(".")[0], kind.__name__) in _INERT
        if rendering != Rendering.FULL and (is_figure or is_inert):
            if is_figure and rendering == Rendering.LAYOUT:
                with suppress(Exception):  # the run that shows it reports the error
                    obj.draw_without_rendering()
            return dict(_UNRENDERED), {}
        if not (is_figure and (printer := self._cropping_printer(obj))):
            return super().format(obj, include, exclude)
        printers = self.formatters["image/png"].type_printers
        usual, printers[kind] = printers[kind], printer
        try:
            return super().format(obj, include, exclude)
        finally:
            printers[kind] = usual

    def _cropping_printer(self, figure: Any) -> partial[Any] | None:
        """The usual maker of a PNG, told the box that it would draw the figure once more to find.

        A layout engine or a projection moves things as it draws, so they take the usual way.
        """
        from matplotlib import rcParams

        with suppress(Exception):
            usual = self.formatters["image/png"].type_printers[type(figure)]
            is_flat = all(axes.name == "rectilinear" for axes in figure.axes)
            if (
                usual.keywords["bbox_inches"] == "tight"
                and is_flat
                and not figure.get_layout_engine()
            ):
                box = figure.get_tightbbox().padded(rcParams["savefig.pad_inches"])
                return partial(usual, bbox_inches=box)
        return None
