import datetime
import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classlib.checks import compare
from classlib.checks.observe import observe
from classlib.checks.tolerance import Tolerance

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
    return compare.agrees(got, expected, Tolerance(**tolerance))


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
        ({"b": 2, "A": 1}, {"a": 1, "b": 2}, False),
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
        (" b ", "B", False),
        ("x" * 2000 + "a", "x" * 2000 + "b", False),
        (20240106, 20240105, False),
        (pd.Series({"x": 1, "y": 2}), pd.Series({"a": 1, "b": 2}), False),
        (pd.Series({"x": 1}), pd.Series({"a": 1}), False),
        (pd.DataFrame({"A": [1, 2]}), pd.DataFrame({"a": [1, 2]}), False),
        (datetime.date(2024, 1, 5), pd.Timestamp("2024-01-05"), True),
        (np.array(["2024-01-05"], dtype="datetime64[ns]"), datetime.datetime(2024, 1, 5), True),
        (pd.Timestamp("2024-05-01"), pd.Timestamp("2024-01-05"), False),
        (pd.Timestamp("2024-01-05 00:00:01"), pd.Timestamp("2024-01-05"), False),
        (pd.Timestamp("2024-01-05 13:00+01:00"), pd.Timestamp("2024-01-05 12:00Z"), True),
        ("2024-01-05", pd.Timestamp("2024-01-05"), False),
        (datetime.timedelta(hours=48), np.timedelta64(2, "D"), True),
        (np.timedelta64(2, "h"), np.timedelta64(2, "D"), False),
        (pd.Series({"2024-03": 1}), pd.Series({pd.Period("2024-03"): 1}), True),
        (pd.Series({"2024-04": 1}), pd.Series({pd.Period("2024-03"): 1}), False),
        (pd.Categorical(["b", "a"]), ["b", "a"], True),
        (pd.cut([1, 3], [0, 2, 4]), pd.cut([1, 3], [0, 2, 4], right=False), False),
        ([1, None, pd.NaT, pd.NA], [1, np.nan, np.nan, np.nan], True),
        ([1, 0], [1, np.nan], False),
        ([1, np.nan], [1, 0], False),
        (["a", "nan"], ["a", np.nan], False),
        ([True, False], [1, 0], True),
        (float("inf"), 1e300, False),
    ],
)
def test_labels_and_shapes(answer, solution, right):
    assert agrees(answer, solution) is right


def test_huge_and_endless_answers_are_refused():
    loop = []
    loop.append(loop)
    for answer in (loop, range(10**12), 10**400):
        assert observe(answer) == {"other": "value too large to check"}


@st.composite
def tables(draw):
    """Means by one or two keys, as `groupby` gives them."""
    rows = draw(st.integers(2, 5))
    keys = {
        "text": list("abcde"),
        "year": range(2020, 2025),
        "day": pd.date_range("2024-01-30", periods=5),
        "size": pd.Categorical(list("SMLXY")),
    }
    by = draw(st.lists(st.sampled_from(list(keys)), min_size=1, max_size=2, unique=True))
    values = draw(st.lists(st.integers(0, 99), min_size=10, max_size=10, unique=True))
    table = pd.DataFrame(keys | {"u": values[:5], "v": values[5:]})[:rows]
    return table.groupby(by, observed=True)[draw(st.sampled_from([["u", "v"], ["u"], "u"]))].mean()


@given(tables())
def test_a_table_is_right_whatever_its_index(table):
    flat = table.reset_index()
    for answer in (flat, flat[::-1], flat.reset_index(), table[::-1], table.to_numpy()):
        assert agrees(answer, table)
    for answer in (table, flat.set_axis(range(7, 7 + len(flat))), flat.reset_index()):
        assert agrees(answer, flat)


@given(tables())
def test_values_under_the_wrong_labels_are_wrong_whatever_the_index(table):
    wrong = table.set_axis(table.index[::-1])
    for answer in (wrong, wrong.reset_index()):
        assert not agrees(answer, table) and not agrees(answer, table.reset_index())


RANKED = pd.Series({"b": 9, "a": 4})
ROWS = pd.DataFrame({"name": ["b", "a"], "n": [9, 4]})


@pytest.mark.parametrize(
    ("answer", "solution", "option", "right"),
    [
        ("b", "B", {"ignore_case": True}, True),
        ({"tp": 1}, {"TP": 1}, {"ignore_case": True}, True),
        (" b ", "b", {"ignore_spaces": True}, True),
        (RANKED[::-1], RANKED, {"order": "required"}, False),
        (ROWS[::-1], ROWS, {"order": "free"}, True),
        ([9, 4], RANKED, {"labels": "required"}, False),
        (RANKED.rename(str.upper), RANKED, {"labels": "free"}, True),
    ],
)
def test_each_option_turns_the_default_round(answer, solution, option, right):
    assert (agrees(answer, solution, **option), agrees(answer, solution)) == (right, not right)


@pytest.mark.parametrize(
    "typed", ["c", "C.", "(c)", " C) ", "[C]", "**C**", "Option C", "Answer: c", "C. A plane is it"]
)
def test_a_letter_as_it_is_typed(typed):
    assert agrees(typed, "C", is_letter=True) and not agrees(typed, "A", is_letter=True)


@pytest.mark.parametrize("typed", ["", "A or C", "A, C", "AC", "A. C.", "A plane separates them"])
def test_what_is_not_one_letter(typed):
    assert not any(agrees(typed, option, is_letter=True) for option in "ABCD")
