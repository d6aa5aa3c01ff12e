import json

import numpy as np
import pytest

from classlib import explore

VEGA_LITE = "application/vnd.vegalite.v5+json"


def test_a_slider_is_stored_as_vega_lite_5_and_as_a_described_picture():
    data, metadata = explore.softmax()._repr_mimebundle_()
    assert data[VEGA_LITE]["$schema"].endswith("/v5.json")
    assert data["image/png"].startswith(b"\x89PNG")
    assert "three classes" in metadata["image/png"]["alt"]


def test_no_picture_is_drawn_while_marking(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert list(explore.softmax()._repr_mimebundle_()[0]) == [VEGA_LITE]


def test_the_threshold_slider_stays_small_on_many_rows():
    random = np.random.default_rng(0)
    scores = random.random(100_000)
    slider = explore.threshold(random.random(100_000) < scores, scores)
    assert len(json.dumps(slider.spec)) < 60_000


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: explore.softmax().at(score=1), "Choose from score_0"),
        (lambda: explore.softmax().at(shift=9), "from -2 to 2"),
        (lambda: explore.softmax().at(shift=0.05), "in steps of 0.1"),
        (lambda: explore.screening(sensitivity=90), "from 0.5 to 1, but is 90"),
        (lambda: explore.logistic_curve([1, 2], [0, 1], "slope"), "'coefficients' or 'midpoint'"),
        (lambda: explore.logistic_curve([1, 1], [0, 1]), "x is 1 in every row"),
        (lambda: explore.neighbours([1, 2], ["a", "b"]), "Pass positive="),
        (lambda: explore.descent(range(4000), [0, 1] * 2000), "at most 2,000"),
        (lambda: explore.three_scales(-0.04, 6.3, [70, 200]), "Check their order"),
        (lambda: explore.regularisation(np.eye(2), [0, 1]), "at least 5 rows of each class"),
        (lambda: explore.threshold([0, 1], [0.5]), "y_true has 2 rows but y_score has 1"),
    ],
)
def test_bad_input_is_refused_with_the_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()
