"""Three of the sliders, and the same figures under ipywidgets.interact and matplotlib.

A notebook calls these. The peers keep matplotlib's defaults, at single density, and have whatever
does not depend on a slider worked out in advance.
"""

from functools import cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from ipywidgets import FloatSlider, IntSlider, interact
from matplotlib.axes import Axes
from scipy.special import expit
from sklearn.metrics import confusion_matrix, log_loss, roc_curve
from sklearn.neighbors import KNeighborsClassifier

from classlib import explore, load_heart
from classlib.sampling import jitter

HEART = load_heart()
X, Y = HEART["MaxHR"].to_numpy(float), (HEART["AHD"] == "Yes").to_numpy(int)
HEIGHTS = Y + jitter(len(Y), 0.05)
GRID = np.arange(71.0, 203)
SCORES = expit(6.325 - 0.0434 * X)


def ours(name: str) -> explore.Slider:
    if name == "threshold":
        return explore.threshold(HEART["AHD"], SCORES)
    return getattr(explore, name)(HEART["MaxHR"], HEART["AHD"])


def peer(name: str) -> None:
    if name == "threshold":
        interact(_threshold, cut=FloatSlider(0.5, min=0, max=1, step=0.01))
    elif name == "neighbours":
        interact(_neighbours, k=IntSlider(10, min=1, max=303), query=(71, 202))
    else:
        interact(_curve, b0=FloatSlider(0, min=-15, max=15, step=0.1), b1=(-0.1, 0.1, 0.001))


def _panels(*widths: float) -> Any:
    return plt.subplots(1, len(widths), figsize=(8.1, 3.7), width_ratios=widths)[1]


def _scatter(ax: Axes) -> None:
    for label, marker in enumerate("o^"):
        ax.plot(X[label == Y], HEIGHTS[label == Y], marker, alpha=0.7)
    ax.set(xlabel="MaxHR", ylabel="P(AHD = Yes)", yticks=[0, 0.5, 1])


@cache
def _fixed_parts() -> dict[str, Any]:
    fits = [KNeighborsClassifier(k).fit(X[:, None], Y) for k in range(1, len(Y) + 1)]
    return {
        "shares": [fit.predict_proba(GRID[:, None])[:, 1] for fit in fits],
        "accuracy": [fit.score(X[:, None], Y) for fit in fits],
        "bins": pd.DataFrame({"x": X, "y": Y}).groupby(pd.qcut(X, 8), observed=True).mean(),
        "roc": roc_curve(Y, SCORES)[:2],
    }


def _curve(b0: float, b1: float) -> None:
    left, right = _panels(3, 1)
    _scatter(left)
    left.plot("x", "y", "s", data=_fixed_parts()["bins"])
    left.plot(GRID, expit(b0 + b1 * GRID))
    left.set_title(f"log-odds = {b0:.1f} + {b1:.3f} × MaxHR")
    loss = log_loss(Y, expit(b0 + b1 * X))
    right.bar([0], [loss])
    right.axhline(0.596)
    right.set(title=f"log-loss {loss:.3f}", ylim=(0, 1.2), xticks=[], yticks=[0, 0.5, 1])
    plt.show()


def _neighbours(k: int, query: int) -> None:
    left, right = _panels(7, 3)
    shares, accuracy = _fixed_parts()["shares"][k - 1], _fixed_parts()["accuracy"]
    _scatter(left)
    reach = np.sort(np.abs(X - query))[k - 1]
    left.axvspan(query - reach, query + reach, alpha=0.1)
    left.step(GRID, shares, where="mid")
    left.plot(query, shares[query - 71], "D")
    left.set_title(f"At MaxHR = {query}, a share of {shares[query - 71]:.2f}")
    right.plot(np.log10(np.arange(1, len(Y) + 1)), accuracy)
    right.plot(np.log10(k), accuracy[k - 1], "o")
    right.set(title=f"training accuracy {accuracy[k - 1]:.3f}", xlabel="k (log scale)")
    plt.show()


def _threshold(cut: float) -> None:
    left, middle, right = _panels(1, 1, 1)
    edges = np.linspace(0, 1, 21)
    for label, side in enumerate((-1, 1)):
        left.stairs(side * np.histogram(SCORES[label == Y], edges)[0], edges, fill=True)
    left.axvline(cut)
    left.set(title=f"Predict Yes if ≥ {cut:.2f}", xlabel="estimated P(AHD = Yes)", ylabel="count")
    (tn, fp), (fn, tp) = confusion_matrix(Y, cut <= SCORES)
    middle.table([[f"TN {tn}", f"FP {fp}"], [f"FN {fn}", f"TP {tp}"]], loc="upper center")
    middle.text(0, 0, f"sensitivity {tp / (tp + fn):.3f}\nspecificity {tn / (tn + fp):.3f}")
    middle.set_axis_off()
    right.plot(*_fixed_parts()["roc"])
    right.plot(fp / (tn + fp), tp / (tp + fn), "o")
    right.set(title="ROC curve", xlabel="false positive rate", ylabel="true positive rate")
    plt.show()
