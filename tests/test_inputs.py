import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classlib.inputs import check_rows, read_binary, read_labels, read_numbers, read_two_columns

CONTAINERS = [
    list,
    tuple,
    np.array,
    pd.Series,
    pd.Index,
    pd.Categorical,
    lambda values: pd.Series(values).convert_dtypes(),
    lambda values: pd.Series(values, dtype=object),
    lambda values: pd.DataFrame({"column": values}),
    lambda values: np.array(values)[:, None],
]
SPELLINGS = [
    (0, 1),
    (0.0, 1.0),
    (False, True),
    ("No", "Yes"),
    ("no", "YES"),
    ("0", "1"),
    ("FALSE", "TRUE"),
]


@given(
    st.lists(st.booleans()).map(lambda rows: [*rows, True, False]),
    st.sampled_from(CONTAINERS),
    st.sampled_from(SPELLINGS),
)
def test_plain_labels_read_the_same_in_any_container(truth, container, spelling):
    labels = read_binary(container([spelling[row] for row in truth]), "y")
    assert labels.is_positive.tolist() == truth


@pytest.mark.parametrize("container", CONTAINERS)
def test_numbers_read_the_same_in_any_container(container):
    assert read_numbers(container([3, 1, 2]), "x").tolist() == [3, 1, 2]


@pytest.mark.parametrize(
    "pair", [("benign", "malignant"), (1, 2), (-1, 1), ("Yes", "yes"), ("No", "Unsure")]
)
def test_an_unclear_positive_class_is_never_guessed(pair):
    with pytest.raises(ValueError, match="Pass positive="):
        read_binary(pair, "y")
    assert read_binary(pair, "y", pair[0]).is_positive.tolist() == [True, False]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["No", None, "Yes"], "missing values in 1 of its 3 rows"),
        (["No", np.nan, "Yes"], "missing values"),
        (pd.array([0, 1, None]), "missing values"),
        ([1, 1], "only one class, 1"),
        ([], "is empty"),
        ([0, 1, 2], "two classes, but holds 3"),
        ([0.2, 0.9], "compare them with a threshold"),
        ([0, "Yes"], "mixes kinds"),
        (np.eye(2), r"one column, but has shape \(2, 2\)"),
        ("AHD", "list, array or Series"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(values, message):
    with pytest.raises((ValueError, TypeError), match=message):
        read_binary(values, "y")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, np.nan], "missing values"),
        ([1, np.inf], "infinite"),
        (["low", "high"], "must hold numbers, but holds 'low', 'high'"),
        (pd.Series(pd.to_datetime(["2020-01-01"])), "must hold numbers"),
    ],
)
def test_bad_numbers_are_refused_with_the_cause(values, message):
    with pytest.raises(ValueError, match=message):
        read_numbers(values, "x")


def test_positive_must_be_one_of_the_classes():
    with pytest.raises(ValueError, match="positive='yes' is not a class of y: 'No', 'Yes'"):
        read_binary(["No", "Yes"], "y", "yes")


def test_classes_are_sorted():
    labels = read_labels(["c", "a", "b", "c"], "y")
    assert (labels.classes, labels.codes.tolist()) == (("a", "b", "c"), [2, 0, 1, 2])


def test_a_bad_column_is_named():
    with pytest.raises(ValueError, match="Column 'b' of X has missing"):
        read_two_columns(pd.DataFrame({"a": [1, 2], "b": [1, None]}))
    with pytest.raises(ValueError, match=r"exactly two columns.*\(3, 3\)"):
        read_two_columns(np.eye(3))


def test_rows_must_line_up():
    column = pd.Series([3, 1, 2])
    with pytest.raises(ValueError, match="x has 3 rows but y has 2"):
        check_rows({"x": column, "y": [0, 1]})
    with pytest.raises(ValueError, match="same index in different orders"):
        check_rows({"x": column, "y": column.sort_values()})
