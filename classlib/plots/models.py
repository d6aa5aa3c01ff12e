"""Ask a fitted model for predictions, whichever library it comes from."""

import re
from typing import Any

import numpy as np
import pandas as pd

from classlib.inputs import Binary, Floats, listing, match_classes, text_response

_USE_A_FUNCTION = "or pass a function from x to the probability in place of the model."


def probabilities(model: Any, grid: Floats, name: str | None, y: Binary) -> Floats:
    """What `model` gives as the probability of y's positive class at each x in `grid`."""
    if hasattr(model, "params") and hasattr(model, "model"):
        ones = _statsmodels_predictions(model, grid, name)
        return ones if _one_is_positive(y, model.model) else 1 - ones
    if hasattr(model, "fit"):
        return _scikit_learn_probabilities(model, grid, name, y)
    if not callable(model):
        raise TypeError(
            "model must be a fitted classifier, a statsmodels result or a function, "
            f"not {type(model).__name__}."
        )
    values = np.asarray(model(grid), dtype=float)
    if values.size not in (1, len(grid)):
        raise ValueError(
            f"The function must return one probability for each x, but for {len(grid)} values "
            f"of x it returned shape {values.shape}."
        )
    return np.broadcast_to(values.ravel(), grid.shape)


def check_estimator(model: Any, columns: int) -> None:
    """Refuse all but a fitted scikit-learn estimator on this many predictors."""
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    kind = type(model).__name__
    if isinstance(model, type):
        raise TypeError(f"{model.__name__} is a class. Pass {model.__name__}().fit(X, y).")
    if hasattr(model, "endog"):
        raise NotFittedError(f"This {kind} model is not fitted. Pass the result of its .fit().")
    if not hasattr(model, "get_params"):
        raise TypeError(f"model must be a fitted scikit-learn classifier or pipeline, not {kind}.")
    check_is_fitted(model, msg="This %(name)s is not fitted. Call its .fit(X, y) first.")
    if (fitted_on := getattr(model, "n_features_in_", columns)) != columns:
        raise ValueError(
            f"This plot shows {columns} of the predictors, and the model was fitted on "
            f"{fitted_on}. Fit a model on just what is plotted."
        )


def as_fitted(model: Any, points: Floats, names: list[str] | None) -> Floats | pd.DataFrame:
    """`points` with the column names and order that `model` was fitted on."""
    expected = list(getattr(model, "feature_names_in_", []))
    if not expected:
        return points
    _check_names(expected, names)
    return pd.DataFrame(points, columns=names or expected)[expected]


def _check_names(expected: list[str], names: list[str] | None) -> None:
    if names and set(names) != set(expected):
        raise ValueError(
            f"The model was fitted on {listing(expected)}, but the plot is of {listing(names)}. "
            "Pass the columns it was fitted on; xlabel= changes what the axis says."
        )


def _scikit_learn_probabilities(model: Any, grid: Floats, name: str | None, y: Binary) -> Floats:
    check_estimator(model, columns=1)
    points = as_fitted(model, grid[:, None], [name] if name else None)
    if not hasattr(model, "classes_"):  # a regression on a 0/1 response
        ones = np.ravel(model.predict(points))
        return ones if _one_is_positive(y) else 1 - ones
    if not hasattr(model, "predict_proba"):
        raise TypeError(
            f"This {type(model).__name__} gives no probabilities. "
            f"Use a classifier that has predict_proba, {_USE_A_FUNCTION}"
        )
    classes = np.asarray(model.classes_).tolist()
    places = match_classes(classes, y.classes)
    if places is None or y.positive not in places:
        raise ValueError(
            f"The model's classes are {listing(classes)}, but y holds {listing(y.classes)}. "
            f"Pass y as the model was given it, {_USE_A_FUNCTION}"
        )
    return model.predict_proba(points)[:, places.index(y.positive)]


def _statsmodels_predictions(result: Any, grid: Floats, name: str | None) -> Floats:
    model = result.model
    if formula := getattr(model, "formula", None):
        terms = str(formula).partition("~")[2]
        used = [
            column
            for column in model.data.frame
            if re.search(rf"(?<![\w.]){re.escape(str(column))}(?![\w.(])", terms)
        ]
        _check_one_predictor(len(used))
        points: Any = pd.DataFrame({used[0]: grid})
    else:
        varies = np.ptp(model.exog, axis=0) > 0
        _check_one_predictor(varies.sum())
        given = model.data.orig_exog
        used = list(given.columns[varies]) if isinstance(given, pd.DataFrame) else []
        points = np.where(varies, grid[:, None], model.exog[0])
    if used and isinstance(used[0], str):
        _check_names(used, [name] if name else None)
    predictions = np.asarray(result.predict(points), dtype=float)
    if predictions.shape != grid.shape:
        raise ValueError(
            f"This {type(model).__name__} predicts several classes. "
            f"Fit a binary model, {_USE_A_FUNCTION}"
        )
    return predictions


def _check_one_predictor(count: int) -> None:
    if count != 1:
        raise ValueError(
            f"This plot shows one predictor, and the model has {count}. "
            f"Fit a model on x alone, {_USE_A_FUNCTION}"
        )


def _one_is_positive(y: Binary, model: Any = None) -> bool:
    """Whether the 1 of a model's 0/1 response stands for y's positive class."""
    response = np.asarray(getattr(model, "endog", []))
    if np.array_equal(response, y.is_positive) or np.array_equal(response, ~y.is_positive):
        return bool(response[0] == y.is_positive[0])
    coded: list[Any] = text_response(model) or [0, 1]
    places = match_classes(coded, y.classes)
    if places is None:
        raise ValueError(
            f"The model predicts a 0/1 response, and it is not clear which of {listing(y.classes)} "
            f"is its 1. Pass y as the model was given it, {_USE_A_FUNCTION}"
        )
    return places[1] == y.positive
