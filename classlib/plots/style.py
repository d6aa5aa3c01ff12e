"""The course's look for matplotlib figures."""

import io
import sys
from typing import TYPE_CHECKING, Any

from classlib.palette import CLASS_COLOURS, CLASS_MARKERS, FAINT, INK, MODEL_COLOURS, MUTED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["CLASS_COLOURS", "CLASS_MARKERS", "INK", "MODEL_COLOURS", "MUTED", "use_style"]

_SETTINGS: dict[Any, Any] = {
    "figure.figsize": (8.8, 4.2),
    "figure.dpi": 100,
    "figure.autolayout": True,
    # An opaque white card reads the same in light and dark themes.
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "font.size": 14,
    "figure.titlesize": 16,
    "axes.titlesize": 16,
    "axes.titlelocation": "left",
    "axes.titlepad": 10,
    "axes.labelsize": 14,
    "xtick.labelsize": 13,
    "ytick.labelsize": 13,
    "legend.fontsize": 13,
    "legend.title_fontsize": 13,
    # Without a frame, a legend's markers pass for data.
    "legend.edgecolor": FAINT,
    "legend.framealpha": 0.9,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "lines.linewidth": 2.5,
}


def use_style() -> None:
    """Give later matplotlib figures the course's colours, large text and a size that fits a slide.

    In a notebook, figures also become sharp on dense screens and small on disk.

    Examples
    --------
    >>> import matplotlib as mpl
    >>> with mpl.rc_context():
    ...     use_style()
    ...     mpl.rcParams["font.size"]
    14.0
    """
    import matplotlib as mpl
    from cycler import cycler

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and "inline" in mpl.get_backend():
        import matplotlib.pyplot as plt

        # The inline backend installs its own formatter as it starts, so it must start first.
        plt.switch_backend(mpl.get_backend())
        shell.display_formatter.formatters["image/png"].for_type(plt.Figure, _inline_png)
    mpl.rcParams.update(_SETTINGS)
    mpl.rcParams["axes.prop_cycle"] = cycler(color=CLASS_COLOURS)


def _inline_png(figure: "Figure") -> tuple[bytes, dict[str, int]] | None:
    """The figure at twice the screen's density, with the size at which to show it."""
    from classlib.pictures import compact_png

    if not figure.axes and not figure.lines:
        return None
    raw = io.BytesIO()
    figure.savefig(
        raw, format="png", dpi=2 * figure.dpi, bbox_inches="tight", pil_kwargs={"compress_level": 0}
    )
    return compact_png(raw.getvalue())
