"""What a wrong answer is told, and what it earns."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from classlib.checks.judge import judge
from classlib.checks.key import Bands, Example, Key, KnownMistake, Terms
from classlib.checks.observe import observe
from classlib.checks.tolerance import Tolerance

P = np.array([0.13, 0.42, 0.71])
GRID = np.array([[1.5, 2, 3], [4, 5, 6]])
TABLE = pd.DataFrame({"low": [1.5, 2.5], "high": [3.5, 4.5]}, ["a", "b"])


def seen(*results):
    return [{"value": observe(result)} for result in results]


def key_for(*results, **fields):
    count = fields.setdefault("public", len(results))
    fields.setdefault("varied", [""] * len(results))
    sources = [f"lambda f: f({number})" for number in range(count)]
    return Key(seen(*results), parameters={"f": ["x"]}, sources=sources, **fields)


@pytest.mark.parametrize(
    ("answer", "right", "says"),
    [
        (100 * P, P, "100 times the right one, as a percentage"),
        (1 - P, P, "1 minus the right one"),
        (-P, P, "the opposite sign"),
        (P / (1 - P), P, "the odds, where the probability"),
        (569 * P, P, "569 times the right one"),
        (P / 8, P, "divided by 8"),
        (P + 3, P, "3 more than"),
        (P.round(), P, "rounded too far, to a whole number"),
        (GRID.T, GRID, "rows and columns are the wrong way round"),
        (TABLE.T, TABLE, "rows and columns are the wrong way round"),
        ([*range(9, 0, -1)], [*range(1, 10)], "in another order"),
        (
            {"FP": 2, "FN": 7, "TP": 1},
            {"TP": 1, "FP": 7, "FN": 2},
            "`FP` and `FN` have one another's",
        ),
        (
            {"FN": 2, "TP": 5},
            {"TP": 1, "FN": 2},
            "`TP`: it is too high. Nothing is wrong with `FN`",
        ),
        ({"FN": 2, "Tp": 1}, {"TP": 1, "FN": 2}, "it lacks `TP`; it should not have `Tp`"),
        (
            [1, 2, 3, 0, 5, 0],
            [1, 2, 3, 4, 5, 6],
            "2 of the 6 values differ, first at `[3]`. Each is too low",
        ),
        (TABLE.assign(high=[3.5, 9]), TABLE, "`high`: 1 of the 2 values differs, at `['b']`"),
        (["A", " b"] * 3, ["a", "b"] * 3, "differs only in letter case and spaces"),
        (["2024-01-05"] * 5, [pd.Timestamp("2024-01-05")] * 5, "expected a date, but got text"),
    ],
)
def test_how_a_value_is_wrong(answer, right, says):
    assert says in judge(key_for(right), seen(answer)).message


def test_a_rule_is_not_named_if_another_call_contradicts_it():
    key = key_for(0.2, 0.3)
    assert "1 minus" in judge(key, seen(0.8, 0.7)).message
    assert judge(key, seen(0.8, 0.4)).message == "Check your answer: it is too high."


def test_a_marked_value_is_never_shown_but_an_example_or_a_homeworks_public_one_is():
    key = key_for(0.625, examples=[Example("lambda f: f(1, 2)", *seen(0.25))])
    assert "0.625" not in judge(key, seen(0.9), on_examples=seen(0.25)).message
    message = judge(key, seen(0.9), on_examples=seen(0.4)).message
    assert message.endswith("`f(1, 2)`:\nYours: `0.4`\nRight: `0.25`") and "0.625" not in message
    message = judge(key_for(0.625, 0.375, public=1), seen(0.9, 0.1)).message
    assert message.endswith("Yours: `0.9`\nRight: `0.625`") and "0.375" not in message


def test_feedback_says_what_the_unseen_input_varied_and_names_no_private_label():
    public, unseen = {"n": 1, "a": 2}, {"n": 3, "SECRET": 4}
    key = key_for(public, unseen, public=1, varied=["", "`x` (missing values)"])
    message = judge(key, seen(public, {"n": 77, "SECRET": 88})).message
    assert "Check `n`" in message and "`x` (missing values)" in message
    assert not any(secret in message for secret in ("SECRET", "77", "88", "3", "4"))


def mistake(name, *results, **fields):
    return KnownMistake(name, f"<{name}>", "", "", seen(*results), **fields)


def test_a_cause_is_named_only_as_far_as_the_evidence_goes():
    def told(key, *results, **options):
        return judge(key, seen(*results), **options).message

    assert told(key_for(0.2, mistakes=[mistake("m", 0.73219)]), 0.73219) == "<m>"
    assert told(key_for(0.2, mistakes=[mistake("m", 0.8)]), 0.8).startswith("One slip that gives")
    assert "<m>" not in told(key_for(0.2, 0.3, mistakes=[mistake("m", 0.8, 0.6)]), 0.8, 0.5)
    twins = key_for(0.2, mistakes=[mistake("m", 0.73219), mistake("n", 0.73219)])
    assert told(twins, 0.73219).endswith("any of these.\n<m>\n<n>")
    known = mistake("m", 0.73219, on_examples=seen(5))
    key = key_for(0.2, mistakes=[known], examples=[Example("lambda f: f()", *seen(1))])
    assert "<m>" not in told(key, 0.73219, on_examples=seen(6))


def test_a_known_error_shows_the_students_own_too():
    error = {"error": "ValueError", "message": "shapes (1,2)"}
    key = key_for(1.0, mistakes=[replace(mistake("m"), observations=[error])])
    message = judge(key, [error | {"message": "shapes (1,3)", "line": "a @ b"}]).message
    assert message == "Your line `a @ b` raised `ValueError: shapes (1,3)`.\nThe usual cause: <m>"


@pytest.mark.parametrize(
    ("first", "second", "credit"),
    [
        ({"low": 1, "high": 0}, {"low": 3, "high": 0}, 0.75),
        ({"low": 1, "high": 2}, {"low": 0, "high": 4}, 0.25),
        ({"low": 1, "high": 2}, {"low": 1, "high": 2}, 0),
        ({"low": 1, "hi": 2}, {"low": 3, "hi": 4}, 0.75),
        ({"low": 1, "high": 2, "more": 0}, {"low": 3, "high": 4, "more": 0}, 0.75),
        ([1, 2], [3, 4], 0),
    ],
)
def test_a_part_earns_its_points_if_it_is_right_in_every_probe(first, second, credit):
    terms = Terms(4, {"low": 0.75, "high": 0.25})
    key = key_for({"low": 1, "high": 2}, {"low": 3, "high": 4}, public=1, terms=terms)
    assert judge(key, seen(first, second)).credit == credit


def test_the_parts_of_a_table_and_of_a_tuple():
    terms = Terms(4, {"low": 0.75, "high": 0.25})
    assert (
        judge(key_for(TABLE, terms=terms), seen(TABLE.assign(low=0).reset_index())).credit == 0.25
    )
    assert judge(key_for(TABLE, terms=terms), seen(TABLE[:1])).credit == 0
    misnamed = TABLE.rename(columns={"high": "top"})
    assert judge(key_for(TABLE, terms=terms), seen(misnamed)).credit == 0.75
    assert judge(key_for((1, 2), terms=terms), seen([1, 5])).credit == 0.75


def test_a_mistake_earns_its_points_only_on_the_unseen_input_too():
    key = key_for(1, 2, public=1, mistakes=[mistake("m", -1, -2, credit=0.5)])
    assert [judge(key, seen(-1, unseen)).credit for unseen in (-2, -1, 2)] == [0.5, 0, 0]


@pytest.mark.parametrize(
    ("predictions", "credit", "says"),
    [
        ("aabbb", 1, "accuracy on held-out data is 1, which earns 4 of 4 points."),
        ("aabba", 0.5, "is 0.8, which earns 2 of 4 points. For 4 it must be at least 0.9."),
        ("bbbbb", 0, "is 0.6, which earns 0 of 4 points. For 2 it must be at least 0.8."),
        ("aabb", 0, "one prediction for each row"),
        ([0.1, 0.2, 0.9, 0.8, 0.7], 0, "probabilities in place of classes"),
        ([[0.1, 0.9]] * 5, 0, "several values for each row"),
        ([*"aabb", None], 0, "predictions are missing"),
    ],
)
def test_a_model_is_scored_on_the_unseen_truth(predictions, credit, says):
    bands = Bands("accuracy_score", [[0.9, 1], [0.8, 0.5]], higher_is_better=True, is_metric=True)
    key = key_for(list("ab"), list("aabbb"), public=1, terms=Terms(4, bands=bands))
    verdict = judge(key, seen(list("ba"), list(predictions)))
    assert verdict.credit == credit and says in verdict.message


def test_a_direction_is_given_only_if_the_example_agrees():
    key = key_for(0.625, examples=[Example("lambda f: f(1, 2)", *seen(0.25), "Halve it.")])
    low, high = (judge(key, seen(0.11), on_examples=seen(it)).message for it in (0.02, 0.9))
    assert "too low" in low and "too low" not in high
    assert low.endswith("Right: `0.25`\nWorking: Halve it.")


def test_zeros_are_not_taken_for_rounding():
    assert "rounded" not in judge(key_for(0.2, 0.3, 0.4), seen(0, 0, 0)).message


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("1 if P > 0 else 0", "`np.where`"),
        ("P ^ 2", "`**`"),
        ("P > 0 & P < 1", "brackets round each comparison"),
        ("GRID / GRID.sum(axis=1)", "keepdims"),
        ("TABLE['low'].set_axis([5, 6])[0]", "`.iloc"),
        ("1 - [0.5]", "np.array"),
        ("P.mean + 1", "needs `()`"),
        ("P[0](2)", "A product needs `*`"),
    ],
)
def test_a_common_error_comes_with_its_remedy(code, says):
    with pytest.raises(Exception) as raised:  # noqa: B017
        eval(code)
    error = {"error": raised.type.__name__, "message": str(raised.value), "line": code}
    assert says in judge(key_for(1), [error]).message


def test_free_order_lines_text_up_without_its_case():
    key = key_for(list("abcde"), tolerance=Tolerance(ignore_case=True, order="free"))
    assert judge(key, seen(list("Edcba"))).kind == "right"


def test_a_thin_match_is_dropped_if_the_example_fails_as_the_mistake_would_not():
    known = replace(mistake("m", 2), on_examples=seen(3))
    key = key_for(1, mistakes=[known], examples=[Example("lambda f: f(5)", *seen(4))])
    assert judge(key, seen(2), on_examples=seen(3)).kind == "known mistake"
    assert (
        judge(key, seen(2), on_examples=[{"error": "IndexError", "line": "x[9]"}]).kind == "wrong"
    )
    # The call itself fails if the student has renamed a parameter, which says nothing of the slip.
    assert judge(key, seen(2), on_examples=[{"error": "TypeError"}]).kind == "known mistake"
