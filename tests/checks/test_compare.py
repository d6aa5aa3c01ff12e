import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classlib.checks.compare import Tolerance, difference
from classlib.checks.observe import Among, observe

numbers = st.floats(-1e6, 1e6)
vectors = st.lists(numbers, min_size=1, max_size=8)
containers = st.sampled_from(
    [
        list,
        tuple,
        np.array,
        pd.Series,
        pd.Index,
        lambda values: np.array([values]),
        lambda values: pd.DataFrame({"column": values}),
        lambda values: pd.Series(values, index=range(len(values), 0, -1)),
        lambda values: dict(enumerate(values)).values(),
    ]
)


def agrees(answer, solution, **tolerance):
    got, expected = json.loads(json.dumps([observe(answer), observe(solution)]))
    return difference(got, expected, Tolerance(**tolerance)) is None


@given(vectors, containers, st.sampled_from([list, np.array, pd.Series]))
def test_the_container_does_not_matter(values, ours, theirs):
    assert agrees(ours(values), theirs(values))


@given(vectors, containers, st.data())
def test_one_changed_value_is_noticed(values, container, data):
    changed = list(values)
    changed[data.draw(st.integers(0, len(values) - 1))] += data.draw(st.sampled_from([-2, 2]))
    assert not agrees(container(changed), values)


@given(vectors, containers, numbers)
def test_another_length_is_noticed(values, container, extra):
    assert not agrees(container([*values, extra]), values)
    assert not agrees(container(values), [*values, extra])


@given(st.floats(1e-3, 1e3), st.floats(0, 0.99), st.floats(1.01, 50), st.sampled_from([-1, 1]))
def test_the_tolerance_is_the_boundary(value, inside, outside, sign):
    assert agrees(value * (1 + sign * 0.01 * inside), value, rtol=0.01, atol=0)
    assert not agrees(value * (1 + sign * 0.01 * outside), value, rtol=0.01, atol=0)


@pytest.mark.parametrize(
    "half", [np.float32(0.5), np.array(0.5), [[0.5]], Decimal("0.5"), Fraction(1, 2)]
)
def test_any_form_of_one_number(half):
    assert agrees(half, 0.5)


@pytest.mark.parametrize(
    ("answer", "solution", "right"),
    [
        ({"b": 2, "A": 1}, {"a": 1, "b": 2}, True),
        (pd.Series({"b": 2, "a": 1}), {"a": 1, "b": 2}, True),
        (pd.DataFrame([{"b": 2, "a": 1}]), {"a": 1, "b": 2}, True),
        ({np.int64(5): 0.7}, {5.0: 0.7}, True),
        (pd.Series({"b": 2, "a": 1}), pd.Series({"a": 1, "b": 2}), True),
        (pd.Series({"b": 1, "a": 2}), pd.Series({"a": 1, "b": 2}), False),
        ({"a": 2, "b": 1}, {"a": 1, "b": 2}, False),
        ({"a": 1}, {"a": 1, "b": 2}, False),
        ({"a": 1, "b": 2, "c": 3}, {"a": 1, "b": 2}, False),
        ([1, 2], {"a": 1, "b": 2}, False),
        (np.arange(6).reshape(3, 2), np.arange(6).reshape(2, 3), False),
        (np.arange(4), np.arange(4).reshape(2, 2), False),
        ("0.5", 0.5, False),
        (" b ", "B", True),
        ([True, False], [1, 0], True),
        (float("inf"), 1e300, False),
        (Among([[1, 2], "x", [3, 4]]), Among([[3, 4], "x"]), True),
        (Among([[1, 2]]), Among([[1, 2], "x"]), False),
    ],
)
def test_labels_and_shapes(answer, solution, right):
    assert agrees(answer, solution) is right


def test_huge_and_endless_answers_are_refused():
    loop = []
    loop.append(loop)
    for answer in (loop, range(10**12), 10**400):
        assert observe(answer) == {"other": "value too large to check"}
