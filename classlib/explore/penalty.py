"""Polynomial degree against the strength of the penalty."""

from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from classlib.explore.marks import (
    DASHED,
    SHAPES,
    Axis,
    Spec,
    caption,
    headline,
    live,
    mark,
    named_ticks,
    panel,
    say,
    shape,
    svg_path,
    table,
)
from classlib.explore.scatter import check_size, check_varies, class_points
from classlib.explore.slider import Slider, assemble, control
from classlib.inputs import Binary, Floats, as_binary, check_rows, read_labels, read_two_columns
from classlib.palette import CLASS_COLOURS, INK, MODEL_COLOURS

_POWERS = range(-3, 5)
_DEGREES = range(1, 9)
_FOLDS = 5
_WIDTH, _HEIGHT = 350, 260
_TOP_LOSS = 1.0


@dataclass(frozen=True)
class _Fits:
    """One degree's results. Each array has a row for each C."""

    train_loss: Floats
    train_accuracy: Floats
    cv_loss: Floats
    cv_accuracy: Floats
    grid_log_odds: Floats


def regularisation(
    X: ArrayLike,
    y: ArrayLike,
    *,
    xlabel: str | None = None,
    ylabel: str | None = None,
) -> Slider:
    """Change C and the degree, and watch the boundary and the cross-validated log-loss.

    The model is ``make_pipeline(PolynomialFeatures(degree, include_bias=False),
    StandardScaler(), LogisticRegression(C=C))``, fitted to convergence. The five stratified
    folds are shuffled with ``random_state=0``. The sliders are ``log_C`` and ``degree``.

    Parameters
    ----------
    X : array-like of shape (n, 2)
        Two predictors, of at most 2,000 rows.
    y : array-like of labels
        Two classes, each with at least five rows.
    xlabel, ylabel : str, optional

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> figure = regularisation(*make_moons(60, noise=0.3, random_state=0))
    """
    points, names = read_two_columns(X)
    classes = read_labels(y, "y")
    labels = as_binary(classes, "y", classes.classes[-1])  # both are treated alike
    check_rows({"X": X, "y": y})
    check_size(len(points))
    if np.bincount(labels.codes).min() < _FOLDS:
        raise ValueError(f"Cross-validation needs at least {_FOLDS} rows of each class in y.")
    names = names or ["x1", "x2"]
    axes = []
    for name, label, column in zip(names, (xlabel, ylabel), points.T, strict=True):
        check_varies(column, name)
        margin = 0.06 * np.ptp(column)
        axes.append(Axis(label or name, column.min() - margin, column.max() + margin))
    across, up = axes

    # The grid overhangs the panel, which hides the outline where a region is merely cut off.
    a, b = np.meshgrid(*(a.low + np.linspace(-0.02, 1.02, 70) * (a.high - a.low) for a in axes))
    grid = np.column_stack([a.ravel(), b.ravel()])
    fits = [_fit(points, labels.codes, degree, grid) for degree in _DEGREES]
    regions = [
        svg_path(_positive_rings(a, b, log_odds), across, up, _WIDTH, _HEIGHT) or "M0 0"
        for each in fits
        for log_odds in each.grid_log_odds
    ]
    rows = table(
        degree=np.repeat(_DEGREES, len(_POWERS)),
        power=np.tile(_POWERS, len(_DEGREES)),
        region=regions,
        **{
            name: np.concatenate([getattr(each, name) for each in fits]).round(6)
            for name in ("train_loss", "train_accuracy", "cv_loss", "cv_accuracy")
        },
    )
    return assemble(
        "The decision boundary of a polynomial logistic regression, beside its training and "
        "cross-validated log-loss against C. Sliders set C and the degree; a small C smooths the "
        "boundary and a large C lets it follow single points.",
        [
            control("log_C", "log₁₀ C", 0, _POWERS[0], _POWERS[-1], 1),
            control("degree", "degree", 3, _DEGREES[0], _DEGREES[-1], 1),
        ],
        [panel(_WIDTH, _HEIGHT, across, up, _boundary(rows, points, labels)), _loss_panel(rows)],
        gap=85,
    )


def _fit(points: Floats, codes: np.ndarray, degree: int, grid: Floats) -> _Fits:
    expand = PolynomialFeatures(degree, include_bias=False).fit(points)
    terms = expand.transform(points)
    held_out = []
    for train, test in StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(terms, codes):
        log_odds = _log_odds(terms[train], codes[train], terms[test])
        held_out.append(_loss_and_accuracy(log_odds, codes[test]))
    everywhere = _log_odds(terms, codes, np.vstack([terms, expand.transform(grid)]))
    on_rows, on_grid = np.split(everywhere, [len(terms)], axis=1)
    cv_loss, cv_accuracy = np.mean(held_out, axis=0)
    return _Fits(*_loss_and_accuracy(on_rows, codes), cv_loss, cv_accuracy, on_grid)


def _log_odds(terms: Floats, codes: np.ndarray, new_terms: Floats) -> Floats:
    """Log-odds at `new_terms` for each C. Each fit starts from the one before."""
    scaler = StandardScaler().fit(terms)
    scaled, new_scaled = scaler.transform(terms), scaler.transform(new_terms)
    model = LogisticRegression(solver="newton-cholesky", tol=1e-8, warm_start=True)
    rows = []
    for power in _POWERS:
        model.C = 10.0**power
        model.fit(scaled, codes)
        rows.append(new_scaled @ model.coef_[0] + model.intercept_[0])
    return np.array(rows)


def _loss_and_accuracy(log_odds: Floats, codes: np.ndarray) -> tuple[Floats, Floats]:
    """Log-loss and accuracy for each row of `log_odds`."""
    # scikit-learn's log_loss clips probabilities at machine precision, which caps a row's loss.
    losses = np.minimum(np.logaddexp(0, (1 - 2 * codes) * log_odds), -np.log(np.finfo(float).eps))
    return losses.mean(axis=1), ((log_odds > 0) == codes).mean(axis=1)


def _positive_rings(a: Floats, b: Floats, log_odds: Floats) -> list[Floats]:
    tracer = contour_generator(a, b, log_odds.reshape(a.shape), fill_type="OuterOffset")
    rings = []
    for corners, starts in zip(*tracer.filled(0, np.inf), strict=True):
        for ring in np.split(corners, starts[1:-1]):
            # Along the grid's edge, only the corners of a ring matter.
            straight = ((ring[:-2] == ring[1:-1]) & (ring[1:-1] == ring[2:])).any(axis=1)
            rings.append(ring[np.r_[True, ~straight, True]])
    return rings


_NOW = "datum.degree == degree && datum.power == log_C"


def _boundary(rows: Spec, points: Floats, labels: Binary) -> list[Spec]:
    data = table(a=points[:, 0], b=points[:, 1], y=labels.is_positive.astype(int))
    terms = ("(degree + 1) * (degree + 2) / 2 - 1", "d")
    layers = [
        mark("rect", x=0, x2=_WIDTH, y=0, y2=_HEIGHT, pixels=True, color="#D6E8F3"),
        shape(live("datum.region"), rows, where=_NOW, color="#F8E5D6", stroke=INK, strokeWidth=2),
        *class_points(data, labels, "datum.a", "datum.b", size=36),
        headline(
            say(
                "C = ",
                ("pow(10, log_C)", ",~r"),
                ", degree ",
                ("degree", "d"),
                " (",
                terms,
                " terms)",
            )
        ),
    ]
    for code, label in enumerate(labels.classes):
        key: Spec = {"color": CLASS_COLOURS[code], "shape": SHAPES[code], "size": 100}
        layers += [
            mark("point", x=6 + 170 * code, y=-17, pixels=True, **key),
            caption(say(f"{labels.name} = {label}"), x=18 + 170 * code, limit=145),
        ]
    return layers


def _loss_panel(rows: Spec) -> Spec:
    layers = []
    kinds = [
        ("cross-validated", "cv", MODEL_COLOURS[2], [1, 0]),
        ("training", "train", INK, DASHED),
    ]
    for line, (name, column, colour, dashes) in enumerate(kinds):
        loss, accuracy = f"datum.{column}_loss", f"datum.{column}_accuracy"
        style: Spec = {"x": "datum.power", "color": colour}
        words = say(f"{name}: log-loss ", (loss, ".3f"), ", accuracy ", (accuracy, ".1%"))
        beyond = live(f"{loss} > {_TOP_LOSS} ? 'triangle-up' : 'circle'")
        layers += [
            mark("line", rows, where="datum.degree == degree", y=loss, strokeDash=dashes, **style),
            mark("point", rows, where=_NOW, y=f"min({loss}, {_TOP_LOSS})", shape=beyond, **style),
            caption(words, rows, line, where=_NOW, x=295, align="right", color=colour),
        ]
    ticks = named_ticks({-3: "0.001", -1: "0.1", 1: "10", 3: "1,000"})
    across = Axis("C (larger is a weaker penalty)", _POWERS[0] - 0.3, _POWERS[-1] + 0.3, ticks)
    return panel(295, _HEIGHT, across, Axis("log-loss", 0, _TOP_LOSS), layers)
