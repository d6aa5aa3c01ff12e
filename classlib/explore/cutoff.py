"""One threshold, seen in the scores, the confusion matrix and the ROC curve."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import auc, roc_curve

from classlib.explore.marks import (
    Axis,
    Spec,
    caption,
    headline,
    mark,
    panel,
    round_grid,
    say,
    table,
    text,
)
from classlib.explore.scatter import check_varies
from classlib.explore.slider import Slider, assemble, control
from classlib.inputs import Binary, Floats, check_rows, read_binary, read_numbers
from classlib.palette import CLASS_COLOURS, MODEL_COLOURS, MUTED

_HEIGHT = 240
_STEPS_IN_A_BIN = 5
_MOST_CORNERS = 600


def threshold(
    y_true: ArrayLike, y_score: ArrayLike, *, positive: object = None, xlabel: str | None = None
) -> Slider:
    """Move the threshold, and watch the confusion matrix and the point on the ROC curve.

    A row is predicted positive when its score is at least the slider ``threshold``.

    Parameters
    ----------
    y_true : array-like of labels
        The true classes, of which there are two.
    y_score : array-like of numbers
        Probabilities, or any score that is higher for the positive class.
    positive : label, optional
        Needed unless the labels are 0/1, False/True or No/Yes.
    xlabel : str, optional

    Examples
    --------
    >>> figure = threshold([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]).at(threshold=0.75)
    """
    labels, scores = read_binary(y_true, "y_true", positive), read_numbers(y_score, "y_score")
    check_rows({"y_true": y_true, "y_score": y_score})
    if probabilities := scores.min() >= 0 and scores.max() <= 1:
        cuts, step = round_grid(0, 1, 100)
    else:
        check_varies(scores, "y_score")
        cuts, step = round_grid(scores.min(), scores.max(), 70)
    ones, zeros = np.sort(scores[labels.is_positive]), np.sort(scores[~labels.is_positive])
    fn, tn = np.searchsorted(ones, cuts), np.searchsorted(zeros, cuts)
    counts = table(cut=cuts, tn=tn, fp=len(zeros) - tn, fn=fn, tp=len(ones) - fn)
    now = f"abs(datum.cut - threshold) < {step / 2}"
    edges = cuts[::_STEPS_IN_A_BIN]
    if edges[-1] < cuts[-1]:
        edges = np.append(edges, edges[-1] + _STEPS_IN_A_BIN * step)
    title = xlabel or (f"estimated P({labels.event})" if probabilities else "score")
    return assemble(
        "Histograms of the scores of each class, the confusion matrix and the ROC curve. One "
        "slider moves the threshold in all three: raising it gives fewer false positives and "
        "more false negatives.",
        [control("threshold", "threshold", cuts[len(cuts) // 2], cuts[0], cuts[-1], step)],
        [
            _histograms(ones, zeros, edges, labels, title),
            _matrix(counts, now, labels),
            _roc(counts, now, labels, scores),
        ],
        gap=14,
    )


def _histograms(ones: Floats, zeros: Floats, edges: Floats, labels: Binary, title: str) -> Spec:
    above, below = np.histogram(ones, edges)[0], np.histogram(zeros, edges)[0]
    reach = 1.25 * max(above.max(), below.max())
    bins = table(left=edges[:-1], right=edges[1:], above=above, below=-below)
    layers = []
    for column, code, side in (("above", labels.positive, 1), ("below", 1 - labels.positive, -1)):
        bar: Spec = {
            "x2": "datum.right",
            "y": 0,
            "y2": f"datum.{column}",
            "color": CLASS_COLOURS[code],
        }
        flagged = "clamp(threshold, datum.left, datum.right)"
        name = say(f"actual {labels.classes[code]}")
        layers += [
            mark("rect", bins, x="datum.left", opacity=0.35, **bar),
            mark("rect", bins, x=flagged, **bar),
            text(name, x=edges[0], y=side * 0.91 * reach, dx=6, align="left", limit=220),
        ]
    rule = say(f"Predict {labels.classes[labels.positive]} if ≥ ", ("threshold", ".9~g"))
    layers += [
        mark("rule", x=edges[0], x2=edges[-1], y=0, color="white"),
        mark("rule", x="threshold", y=-reach, y2=reach, color=MODEL_COLOURS[2], strokeWidth=3),
        headline(rule, line=0, limit=320),
    ]
    up = Axis(
        "count", -reach, reach, {"labelExpr": "format(abs(datum.value), '~s')", "tickMinStep": 1}
    )
    return panel(235, _HEIGHT, Axis(title, edges[0], edges[-1], {"tickCount": 4}), up, layers)


def _matrix(counts: Spec, now: str, labels: Binary) -> Spec:
    layers = [caption(say("predicted"), x=130, align="center")]
    codes, side = (1 - labels.positive, labels.positive), 75
    for row, (code, cells) in enumerate(zip(codes, (("tn", "fp"), ("fn", "tp")), strict=True)):
        name, top = say(str(labels.classes[code])), 24 + 58 * row
        layers += [
            text(name, x=55 + side * (row + 0.5), y=10, pixels=True, limit=side),
            text(name, x=49, y=top + 29, pixels=True, align="right", limit=40),
        ]
        for column, cell in enumerate(cells):
            left = 55 + side * column
            box: Spec = {"x": left, "x2": left + side - 2, "y": top, "y2": top + 56, "pixels": True}
            centre: Spec = {
                "x": left + side / 2,
                "pixels": True,
                "color": "white" if column and not code else "black",
            }
            count = say((f"datum.{cell}", ",d"))
            layers += [
                mark("rect", color=CLASS_COLOURS[code], opacity=1 if column else 0.35, **box),
                text(say(cell.upper()), y=top + 15, **centre),
                text(
                    count, counts, where=now, y=top + 39, fontSize=20, fontWeight="bold", **centre
                ),
            ]
    layers.append(text(say("actual"), x=6, y=82, angle=270, pixels=True))
    rates = {
        "sensitivity": ("datum.tp", "datum.tp + datum.fn"),
        "specificity": ("datum.tn", "datum.tn + datum.fp"),
        "PPV": ("datum.tp", "datum.tp + datum.fp"),
        "accuracy": ("datum.tp + datum.tn", f"{len(labels.codes)}"),
    }
    for line, (name, (part, whole)) in enumerate(rates.items()):
        value = say(f"{name} ", (f"({part}) / ({whole})", ".3f"))
        words = f"{whole} ? {value} : {say(f'{name} undefined')}"
        place: Spec = {"x": 203, "y": 164 + 24 * line, "pixels": True, "align": "right"}
        layers.append(text(words, counts, where=now, fontSize=18, **place))
    return panel(262, _HEIGHT, Axis(None, 0, 1), Axis(None, 0, 1), layers)


def _roc(counts: Spec, now: str, labels: Binary, scores: Floats) -> Spec:
    false_rate, true_rate, _ = roc_curve(labels.is_positive, scores)
    area = auc(false_rate, true_rate)
    # Keep the corners on either side of each short stretch of the curve; the rest are sub-pixel.
    moved = np.diff(np.floor((false_rate + true_rate) / 2 * _MOST_CORNERS)) > 0
    keep = np.r_[True, moved] | np.r_[moved, True]
    curve = table(x=false_rate[keep].round(4), y=true_rate[keep].round(4))
    here: Spec = {"x": "datum.fp / (datum.fp + datum.tn)", "y": "datum.tp / (datum.tp + datum.fn)"}
    layers = [
        mark("rule", x=0, y=0, x2=1, y2=1, color=MUTED),
        mark("line", curve, x="datum.x", y="datum.y", strokeWidth=2.5, clip=False),
        mark("point", counts, where=now, color=MODEL_COLOURS[2], size=260, **here),
        headline(say(f"ROC curve, AUC {area:.3f}"), line=0),
    ]
    ticks = {"values": [0, 0.5, 1], "format": "~g"}
    across, up = Axis("false positive rate", 0, 1, ticks), Axis("true positive rate", 0, 1, ticks)
    return panel(_HEIGHT - 25, _HEIGHT, across, up, layers)
