import base64
import json
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classlib.checks.judge import judge
from classlib.checks.key import Bands, Key, KnownMistake, Terms, decode_key, encode
from classlib.checks.show import verdict_html
from classlib.checks.tolerance import Tolerance

SIGN = KnownMistake("sign", "Mind the sign.", "2: Curves", "", [{"value": -7.25}, {"value": -3.5}])
KEY = Key([{"value": 7.25}, {"value": 3.5}], [SIGN])

words = st.sampled_from(
    ["value", "dict", "series", "among", "other", "error", "missing", "line", "levels", "date"]
    + ["warnings", "code", "f", "uses", "unused", "points", "image", "legend", "bars"]
)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(100) | st.text(max_size=3) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=12,
)


EXPECTED = [
    7.25,
    [7.25, 8.5],
    {"dict": [["value", 7.25]]},
    {"series": [["f", {"series": [["line", 7.25]]}]], "levels": [["code", ["f"]]]},
    {"among": [["points", [[7.25, 1.0]]], ["line", [[7.25, 1.0], [8.0, 2.0]]], ["legend", 2.0]]},
]


@settings(max_examples=300)
@given(
    st.lists(st.dictionaries(words, any_json), min_size=1, max_size=1) | any_json,
    st.sampled_from(EXPECTED),
    st.sampled_from(
        [Terms(2, {"value": 1}, forbidden=["f"]), Terms(2, bands=Bands("f", [[1, 1]], False))]
    ),
)
def test_no_json_breaks_the_judge_or_earns_points(observations, expected, terms):
    key = Key([{"value": expected}], [SIGN], terms=terms, parameters={"f": ["x"]})
    verdict = judge(key, observations)
    assert verdict.credit == 0
    assert verdict.message and "7.25" not in verdict.message


def test_the_public_example_alone_earns_nothing():
    assert judge(KEY, [{"value": 7.25}, {"value": 3.5}]).credit == 1
    assert judge(KEY, [{"value": 7.25}, {"value": 7.25}]).credit == 0
    assert judge(KEY, [{"value": 7.25}]).credit == 0


@pytest.mark.parametrize(
    "seen",
    [
        {"error": "SECRET", "message": "SECRET", "line": "SECRET"},
        {"error": "ValueError", "message": "SECRET", "line": "raise ValueError(x)"},
        {"value": {"other": "SECRET"}},
        {"value": {"dict": [["SECRET", 1.0]]}},
        {"value": 1.0, "warnings": [["SECRET"] * 3], "code": {"SECRET": {"reads": ["SECRET"]}}},
        {"missing": "SECRET"},
    ],
)
def test_nothing_seen_by_an_unseen_probe_is_repeated(seen):
    verdict = judge(KEY, [{"value": 7.25}, seen], own_source="raise ValueError(x)")
    assert verdict.credit == 0 and "SECRET" not in verdict.message
    assert ("raise ValueError(x)" in verdict.message) == (seen.get("error") == "ValueError")


@pytest.mark.parametrize(("loss", "credit"), [(100.9, 1), (101.1, 0.5), (104.9, 0.5), (105.1, 0)])
def test_half_credit(loss, credit):
    key = Key([{"value": 100.0}], tolerance=Tolerance(0.01), half_credit_rtol=0.05)
    assert judge(key, [{"value": loss}]).credit == credit


def test_one_wrong_answer_from_two_solvers_has_one_fingerprint():
    first, second, other = (
        judge(KEY, [{"value": value}, {"value": 0.0}]).fingerprint
        for value in (1.23, 1.230001, 1.3)
    )
    assert first == second != other


def test_a_students_html_stays_text():
    seen = {"error": "E", "message": "<img src=x>", "line": "<script>"}
    page = verdict_html(judge(Key([{"value": 1.0}]), [seen]))
    assert "<img" not in page and "<script" not in page and "&lt;script&gt;" in page


def test_a_key_of_version_1_still_compares_as_it_did():
    fields = {"expected": [{"value": {"dict": [["TP", "Male"]]}}], "mistakes": [], "hints": []}
    fields |= {"tolerance": {"rtol": 0, "atol": 0.1}, "half_credit_rtol": 0, "partial": False}
    key = decode_key(base64.b64encode(zlib.compress(json.dumps(fields).encode())))
    assert judge(key, [{"value": {"dict": [["tp", " male"]]}}]).credit == 1
    assert judge(key, [{"value": {"dict": [["tp", "female"]]}}]).credit == 0


def test_a_key_survives_encoding_and_is_not_readable():
    assert decode_key(encode(KEY)) == KEY
    assert "7.25" not in encode(KEY) and "sign" not in encode(KEY)


@pytest.mark.parametrize(("answer", "rounded"), [(0.52, True), (0.519, True), (0.53, False)])
def test_rounding_too_far_is_named(answer, rounded):
    verdict = judge(Key([{"value": 0.51852}]), [{"value": answer}])
    assert verdict.credit == 0 and ("rounded too far" in verdict.message) == rounded
