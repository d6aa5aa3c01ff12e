"""Drawing for the lectures' one-off figures. The notebooks compute; these only draw."""

from classlib.plots.teaching.charts import curves, histogram
from classlib.plots.teaching.evaluation import calibration, frequency_tree, roc_steps
from classlib.plots.teaching.fits import (
    binned_shares,
    codings,
    coefficient_paths,
    fits_side_by_side,
    probability_and_class,
)
from classlib.plots.teaching.layout import band, mark, panels, share_labels

__all__ = [
    "band",
    "binned_shares",
    "calibration",
    "codings",
    "coefficient_paths",
    "curves",
    "fits_side_by_side",
    "frequency_tree",
    "histogram",
    "mark",
    "panels",
    "probability_and_class",
    "roc_steps",
    "share_labels",
]
