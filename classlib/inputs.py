"""Read the numbers and class labels that people hand to the tables, plots and sliders."""

import re
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_TRUTH = {"0": False, "1": True, "no": False, "yes": True, "false": False, "true": True}


@dataclass(frozen=True)
class Labels:
    """A column of class labels: row ``i`` is in class ``classes[codes[i]]``."""

    codes: NDArray[np.intp]
    classes: tuple[Any, ...]
    name: str

    def among(self, classes: Sequence[Any]) -> "Labels | None":
        """The same rows over a longer list of classes, if it includes all of ours."""
        places = match_classes(self.classes, classes)
        if places is None:
            return None
        return Labels(np.array(places)[self.codes], tuple(classes), self.name)


@dataclass(frozen=True)
class Binary(Labels):
    """Two classes, of which ``classes[positive]`` is the positive one."""

    positive: int

    @property
    def is_positive(self) -> NDArray[np.bool_]:
        return self.codes == self.positive

    @property
    def event(self) -> str:
        """The positive outcome in words, such as ``AHD = Yes``."""
        return f"{self.name} = {self.classes[self.positive]}"


def name_of(values: object, default: str | None = None) -> Any:
    """The name of a Series or of a one-column DataFrame."""
    name = getattr(values, "name", None)
    if isinstance(values, pd.DataFrame):
        name = values.columns[0]
    return name if isinstance(name, str) else default


def read_numbers(values: ArrayLike, what: str) -> Floats:
    """One finite number per row. `what` is the argument's name, for error messages."""
    column = _column(values, what)
    try:
        if column.dtype.kind in "mMc":
            raise TypeError(column.dtype)
        numbers = column.to_numpy(dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            f"{what} must hold numbers, but holds {listing(column.unique().tolist())}."
        ) from None
    if not np.isfinite(numbers).all():
        raise ValueError(f"{what} holds infinite values. Drop or replace those rows first.")
    return numbers


def read_two_columns(X: ArrayLike) -> tuple[Floats, list[str] | None]:
    """Two predictors as an (n, 2) array, and their names if they have any."""
    if np.ndim(X) != 2 or np.shape(X)[1] != 2:
        raise ValueError(
            f"X must have exactly two columns, one for each axis, but has shape {np.shape(X)}. "
            "Choose two predictors, as in data[['a', 'b']]."
        )
    frame = pd.DataFrame(X)
    columns = [
        read_numbers(frame.iloc[:, i], f"Column {name!r} of X") for i, name in enumerate(frame)
    ]
    named = all(isinstance(name, str) for name in frame)
    return np.column_stack(columns), list(frame) if named else None


def read_labels(values: ArrayLike, what: str, *, allow_one_class: bool = False) -> Labels:
    """Class labels, with the classes sorted as scikit-learn sorts them."""
    codes, found = pd.factorize(_column(values, what))
    seen = [_plain(label) for label in found.tolist()]
    if any(isinstance(label, float) for label in seen):
        raise ValueError(
            f"{what} must hold class labels, but holds {listing(seen)}. "
            "If these are probabilities, compare them with a threshold first."
        )
    try:
        order = sorted(range(len(seen)), key=seen.__getitem__)
    except TypeError:
        raise ValueError(
            f"{what} mixes kinds of label: {listing(seen)}. Use only text or only numbers."
        ) from None
    if len(seen) == 1 and not allow_one_class:
        raise ValueError(
            f"{what} holds only one class, {seen[0]!r}. Pass rows from at least two classes."
        )
    return Labels(np.argsort(order)[codes], tuple(seen[i] for i in order), name_of(values, "y"))


def read_binary(values: ArrayLike, what: str, positive: object = None) -> Binary:
    """Labels of two classes. `positive` is needed unless they are 0/1, False/True or No/Yes."""
    return as_binary(read_labels(values, what), what, positive)


def as_binary(labels: Labels, what: str, positive: object = None) -> Binary:
    """Settle which of two classes is the positive one."""
    classes = labels.classes
    if len(classes) != 2:
        is_measurement = len(classes) > 10 and not isinstance(classes[0], str)
        against_rest = f"To set one against the rest, pass {what} == {classes[-1]!r}."
        raise ValueError(
            f"{what} must hold two classes, but holds {len(classes)}: {listing(classes)}. "
            + ("Are the arguments the wrong way round?" if is_measurement else against_rest)
        )
    if positive is None:
        meanings = truth_values(classes)
        if meanings is None:
            raise ValueError(
                f"Which class of {what} is the positive one? "
                f"Pass positive={classes[0]!r} or positive={classes[1]!r}."
            )
        positive = classes[meanings.index(True)]
    if positive not in classes:
        raise ValueError(f"positive={positive!r} is not a class of {what}: {listing(classes)}.")
    return Binary(labels.codes, classes, labels.name, classes.index(positive))


def truth_values(classes: Sequence[Any]) -> list[bool] | None:
    """What 0/1, False/True or No/Yes labels stand for; None for any other labels."""
    words = [str(_plain(label)).strip().lower() for label in classes]
    meanings = [_TRUTH[word] for word in words if word in _TRUTH]
    return meanings if len(set(meanings)) == len(classes) else None


def match_classes(theirs: Sequence[Any], ours: Sequence[Any]) -> list[int] | None:
    """Where each of `theirs` stands in `ours`, reading 1, True and Yes as one class."""
    if all(label in ours for label in theirs):
        return [ours.index(label) for label in theirs]
    their_meanings, our_meanings = truth_values(theirs), truth_values(ours)
    if their_meanings and our_meanings and len(ours) == 2:
        return [our_meanings.index(meaning) for meaning in their_meanings]
    return None


def text_response(model: Any) -> list[str] | None:
    """The labels behind the 0 and 1 of a statsmodels GLM whose response was text or boolean.

    Such a model takes the *first* label, "No" or "False", as its 1.
    """
    names = getattr(model, "endog_names", None)
    found = [re.fullmatch(r".*\[(.*)\]", name) for name in names] if isinstance(names, list) else []
    labels = [match[1] for match in found if match]
    return labels[::-1] if len(labels) == 2 else None


def check_rows(columns: dict[str, Any]) -> None:
    """Refuse columns that cannot describe the same rows in the same order."""
    (first_name, first), *others = columns.items()
    for name, other in others:
        if len(other) != len(first):
            raise ValueError(
                f"{first_name} has {len(first):,} rows but {name} has {len(other):,}. "
                "Take both from the same rows."
            )
        if _reordered(first, other):
            raise ValueError(
                f"{first_name} and {name} have the same index in different orders. Sort both "
                "with .sort_index(), or pass .to_numpy() to pair them by position."
            )


def listing(values: Sequence[Any]) -> str:
    """The first few values, for a message."""
    shown = ", ".join(repr(value) for value in values[:5])
    return f"{shown}, …" if len(values) > 5 else shown


def _reordered(first: Sized, other: Sized) -> bool:
    pandas_types = pd.Series | pd.DataFrame
    if not (isinstance(first, pandas_types) and isinstance(other, pandas_types)):
        return False
    return not first.index.equals(other.index) and set(first.index) == set(other.index)


def _column(values: Any, what: str) -> pd.Series:
    if isinstance(values, str) or not isinstance(values, Sized):
        raise TypeError(
            f"{what} must be a list, array or Series with one value per row, "
            f"not {type(values).__name__}."
        )
    if not isinstance(values, pd.Series):
        # A list keeps its own types: NumPy would turn [0, "No"] and ["No", nan] into text.
        array = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
        if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
            raise ValueError(
                f"{what} must be one column, but has shape {array.shape}. "
                "Choose one, as in data['a'] or predict_proba(X)[:, 1]."
            )
        values = pd.Series(array.ravel(), dtype=object if array.dtype.kind in "OU" else None)
    if values.empty:
        raise ValueError(f"{what} is empty.")
    if missing := int(values.isna().sum()):
        raise ValueError(
            f"{what} has missing values in {missing:,} of its {len(values):,} rows. "
            "Drop those rows from every argument, with dropna(), or fill them in."
        )
    return values


def _plain(label: Any) -> Any:
    """A label as a Python value, with 1.0 read as 1."""
    label = label.item() if isinstance(label, np.generic) else label
    return int(label) if isinstance(label, float) and label.is_integer() else label
