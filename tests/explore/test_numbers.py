"""What each slider prints and draws, as Vega works it out, against the libraries."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from matplotlib.path import Path
from scipy import special
from sklearn import metrics
from sklearn.datasets import make_circles
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler, scale
from vl_convert import vegalite_to_svg

from classlib import explore, load_heart

pytestmark = pytest.mark.filterwarnings("error")

HEART = load_heart().assign(y=lambda data: (data["AHD"] == "Yes").astype(int))
RATE, AHD, Y = HEART["MaxHR"], HEART["AHD"], HEART["y"]
NUMBER = r"-?[\d.]+(?:e-?\d+)?"


class Drawn:
    """A slider's figure at one setting."""

    def __init__(self, slider, **settings):
        self.spec = slider.at(**settings).spec
        self.svg = ElementTree.fromstring(vegalite_to_svg(self.spec, "5.8"))
        self.text = "|".join(self.svg.itertext()).replace("−", "-")

    def marks(self, kind, panel):
        """The SVG elements of each layer of this kind."""
        wanted = re.compile(f"mark-{kind} role-mark concat_{panel}_")
        return [list(g) for g in self.svg.iter() if wanted.search(g.get("class", ""))]

    def in_units(self, svg_numbers, panel):
        view = self.spec["hconcat"][panel]
        axes = next(layer["encoding"] for layer in view["layer"] if len(layer["encoding"]) > 1)
        across, down = np.array(re.findall(NUMBER, svg_numbers), float).reshape(-1, 2).T
        return (
            np.interp(across, [0, view["width"]], axes["x"]["scale"]["domain"]),
            np.interp(down, [0, view["height"]], axes["y"]["scale"]["domain"][::-1]),
        )

    def curve(self, panel, index=0):
        return self.in_units(self.marks("line", panel)[index][0].get("d"), panel)

    def last_point(self, panel):
        return np.ravel(self.in_units(self.marks("symbol", panel)[-1][0].get("transform"), panel))


def positions(slider, name):
    bind = next(param["bind"] for param in slider.spec["params"] if param["name"] == name)
    return np.arange(bind["min"], bind["max"] + bind["step"] / 2, bind["step"])


@pytest.fixture(scope="module")
def neighbours():
    return explore.neighbours(RATE, AHD)


@pytest.mark.parametrize(("k", "query"), [(1, 71), (10, 150), (151, 202), (303, 120)])
def test_neighbours(neighbours, k, query):
    X = RATE.to_numpy(float)[:, None]
    model = KNeighborsClassifier(k).fit(X, AHD)
    share = model.predict_proba([[float(query)]])[0, 1]
    drawn = Drawn(neighbours, k=k, query=query)
    assert f"is {share:.2f}|{share * k:.0f} of the {k} nearest (grey band) have AHD" in drawn.text
    assert f"accuracy {model.score(X, AHD):.3f}" in drawn.text
    assert drawn.last_point(0) == pytest.approx([query, share])
    x, p = drawn.curve(0)
    grid = np.arange(71.0, 203)
    assert np.interp(grid, x, p) == pytest.approx(
        model.predict_proba(grid[:, None])[:, 1], abs=1e-4
    )


@pytest.mark.parametrize("decimals", [0, 2, 9])
@pytest.mark.parametrize("k", [2, 7, 61])
def test_neighbours_with_many_ties_few_or_none(decimals, k):
    random = np.random.default_rng(decimals)
    X, y = random.normal(0, 3, (120, 1)).round(decimals), random.choice(["a", "b"], 120)
    model = KNeighborsClassifier(k).fit(X, y)
    drawn = Drawn(explore.neighbours(X, y, positive="a"), k=k, query=1)
    assert f"accuracy {model.score(X, y):.3f}" in drawn.text
    assert f"the proportion is {model.predict_proba([[1.0]])[0, 0]:.2f}" in drawn.text


@pytest.mark.parametrize(
    ("parameters", "settings", "b0", "b1"),
    [
        ("coefficients", {}, 0, 0),
        ("coefficients", {"b0": 15, "b1": 0.1}, 15, 0.1),
        ("midpoint", {"midpoint": 140, "steepness": -0.05}, 7, -0.05),
    ],
)
def test_logistic_curve(parameters, settings, b0, b1):
    drawn = Drawn(explore.logistic_curve(RATE, AHD, parameters), **settings)
    total = -sm.Logit(Y, sm.add_constant(RATE)).loglike([b0, b1])
    assert f"log-loss {total / 303:.3f}|sum over rows {total:,.1f}" in drawn.text
    assert f"best {180.4511 / 303:.3f}" in drawn.text
    x, p = drawn.curve(0)
    assert p == pytest.approx(special.expit(b0 + b1 * x), abs=1e-4)


@pytest.mark.parametrize("parameters", ["coefficients", "midpoint"])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        (RATE, Y),
        (HEART["Oldpeak"], Y),
        (HEART["Sex"], Y),
        (HEART["Age"] + 1950, Y),
        (HEART["Chol"] * 1e-6, Y),
        (HEART["Chol"] * -1e6, Y),
        (HEART["Age"], HEART["Fbs"]),
    ],
)
def test_the_sliders_can_reach_the_best_curve_in_any_units(x, y, parameters):
    slider = explore.logistic_curve(x, y, parameters)
    first, slopes = (positions(slider, param["name"]) for param in slider.spec["params"][:2])
    standard = sm.Logit(y, sm.add_constant(scale(x))).fit()
    slope = slopes[np.abs(slopes - standard.params.iloc[1] / x.std(ddof=0)).argmin()]
    intercepts = first if parameters == "coefficients" else -slope * first
    signed = (2 * y.to_numpy() - 1) * (intercepts[:, None] + slope * x.to_numpy())
    assert -special.log_expit(signed).mean(axis=1).max() < -standard.llf / 303 + 0.001


def test_separated_classes_have_no_best_curve():
    assert "best" not in Drawn(explore.logistic_curve([1, 2, 3, 4], [0, 0, 1, 1])).text
    with pytest.raises(ValueError, match="separates the two classes"):
        explore.descent([1, 2, 3, 4], [0, 0, 1, 1])


@pytest.mark.parametrize(("step", "rate"), [(1, 1), (7, 11), (30, 2.5)])
def test_descent(step, rate):
    model = sm.Logit(Y.to_numpy(), sm.add_constant(RATE.to_numpy()))
    standard = sm.Logit(Y.to_numpy(), sm.add_constant(scale(RATE)))
    betas = np.zeros(2)
    for _ in range(step):
        betas += rate * standard.score(betas) / 303
    gradient = np.polyfit(RATE, standard.exog @ betas, 1)[::-1]
    newton = np.zeros(2)
    for _ in range(step):
        newton -= np.linalg.solve(model.hessian(newton), model.score(newton))
    drawn = Drawn(explore.descent(RATE, AHD), step=step, rate=rate)
    for index, (name, (b0, b1)) in enumerate([("descent", gradient), ("method", newton)]):
        assert f"{name}|log-loss {-model.loglike([b0, b1]) / 303:.4f}" in drawn.text
        assert f"intercept {b0:#.4g}, coefficient {b1:#.4g}" in drawn.text
        x, p = drawn.curve(1, index)
        assert p == pytest.approx(special.expit(b0 + b1 * x), abs=1e-4)
    assert [axis[-1] for axis in drawn.curve(0)] == pytest.approx(betas, abs=1e-3)


@pytest.mark.parametrize(("start", "step"), [(100, 10), (170, 1)])
def test_three_scales(start, step):
    result = smf.logit("y ~ MaxHR", HEART).fit()
    p = result.predict(pd.DataFrame({"MaxHR": [start, start + step]})).to_numpy()
    odds, log_odds = p / (1 - p), special.logit(p)
    drawn = Drawn(explore.three_scales(*result.params, RATE), start=start, step=step)
    for name, (before, after), change in [
        ("Log-odds", log_odds, f"adds {np.diff(log_odds)[0]:+.3f}"),
        ("Odds", odds, f"times {odds[1] / odds[0]:.3f}"),
        ("Probability", p, f"adds {p[1] - p[0]:+.3f}"),
    ]:
        assert f"{name} {before:.3f} → {after:.3f}|{change}" in drawn.text
    ends = [drawn.last_point(panel)[1] for panel in range(3)]
    assert ends == pytest.approx([log_odds[1], odds[1], p[1]])


RINGS = make_circles(150, noise=0.2, factor=0.4, random_state=0)


@pytest.fixture(scope="module")
def regularisation():
    return explore.regularisation(*RINGS)


@pytest.mark.parametrize(("power", "degree"), [(0, 1), (-1, 2), (3, 6)])
def test_regularisation(regularisation, power, degree):
    X, y = RINGS
    model = make_pipeline(
        PolynomialFeatures(degree, include_bias=False),
        StandardScaler(),
        LogisticRegression(C=10.0**power, solver="newton-cg", tol=1e-10),
    ).fit(X, y)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    cv = cross_validate(model, X, y, cv=folds, scoring=["neg_log_loss", "accuracy"])
    loss, accuracy = -cv["test_neg_log_loss"].mean(), cv["test_accuracy"].mean()
    drawn = Drawn(regularisation, log_C=power, degree=degree)
    assert f"cross-validated: log-loss {loss:.3f}, accuracy {accuracy:.1%}" in drawn.text
    loss = metrics.log_loss(y, model.predict_proba(X))
    assert f"training: log-loss {loss:.3f}, accuracy {model.score(X, y):.1%}" in drawn.text
    assert f"({model[-1].n_features_in_} terms)" in drawn.text

    points = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (1000, 2))
    rings = drawn.marks("symbol", 0)[0][0].get("d").split("M")[1:]
    inside = sum(Path(np.c_[drawn.in_units(ring, 0)]).contains_points(points) for ring in rings)
    assert np.mean(inside % 2 == model.predict(points)) > 0.99


@pytest.mark.parametrize(
    ("scores", "shift", "verdict"),
    [
        ((1, 0.5, -1), 0, "class 0 wins"),
        ((-3, 0.2, 3), 2, "class 2 wins"),
        ((1, 1, 0), -1, "a tie"),
    ],
)
def test_softmax(scores, shift, verdict):
    settings = {f"score_{k}": score for k, score in enumerate(scores)}
    text = Drawn(explore.softmax(), shift=shift, **settings).text
    assert "|".join(f"{p:.3f}" for p in special.softmax(scores)) in text
    assert "|".join(f"{e:.2f}" for e in np.exp(np.add(scores, shift))) in text
    assert verdict in text


def test_softmax_starts_at_2_0_1():
    assert "|2.0|0.0|1.0|Linear predictors" in Drawn(explore.softmax()).text


def test_screening_gives_the_textbook_figures():
    text = Drawn(explore.screening()).text
    assert "PPV 2.9%|9 of the 309 who test positive" in text
    assert "NPV 99.99%|9,690 of the 9,691 who test negative" in text


def test_screening_agrees_with_a_population_counted_out():
    counts = [1600, 400, 400, 7600]
    ill, flagged = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    npv, ppv = metrics.precision_score(ill, flagged, average=None)
    drawn = Drawn(explore.screening(), sensitivity=0.8, specificity=0.95, log_prevalence=-0.7)
    assert f"PPV {ppv:.1%}" in drawn.text
    assert f"NPV {npv:.1%}" in drawn.text
    sides = [re.findall(f"[hv]({NUMBER})", rect.get("d")) for (rect,) in drawn.marks("rect", 0)]
    areas = np.array([float(side[0]) * float(side[1]) for side in sides]).reshape(4, 2).sum(axis=1)
    assert 10_000 * areas / areas[0] == pytest.approx([10_000, 2400, 2000, 400])


def test_screening_keeps_the_prevalence_given_and_never_rounds_up_to_certainty():
    text = Drawn(explore.screening(0.99, 0.97, 0.00123)).text
    assert "Prevalence 0.123%: 12 in 10,000" in text
    assert "NPV over 99.99%" in text


@pytest.mark.parametrize("rates", [(0.9, 0.97, 0.001), (0.505, 0.555, 0.0001), (0.75, 0.5, 0.8)])
def test_screening_counts_10000_whole_people(rates):
    counts = re.findall(
        r"\|([\d,.]+) with(?:out)? disease, ", Drawn(explore.screening(*rates)).text
    )
    tp, fp, tn, fn = (int(count.replace(",", "")) for count in counts)
    sensitivity, specificity, prevalence = rates
    assert tp + fp + tn + fn == 10_000
    assert tp == pytest.approx(10_000 * prevalence * sensitivity, abs=1)
    assert tn == pytest.approx(10_000 * (1 - prevalence) * specificity, abs=1)


FITTED = smf.logit("y ~ MaxHR * Sex", HEART).fit(disp=False).predict()


@pytest.mark.parametrize(
    ("scores", "cut"),
    [(FITTED, 0.5), (FITTED, 0.75), (FITTED, 0), (FITTED.round(2), 0.57), (-RATE, -147)],
)
def test_threshold(scores, cut):
    drawn = Drawn(explore.threshold(AHD, scores), threshold=cut)
    tn, fp, fn, tp = metrics.confusion_matrix(Y, scores >= cut).ravel()
    for name, count in {"TN": tn, "FP": fp, "FN": fn, "TP": tp}.items():
        assert f"{name}|{count}|" in drawn.text
    specificity, sensitivity = metrics.recall_score(Y, scores >= cut, average=None)
    assert f"sensitivity {sensitivity:.3f}|specificity {specificity:.3f}" in drawn.text
    assert f"PPV {metrics.precision_score(Y, scores >= cut):.3f}" in drawn.text
    assert f"accuracy {metrics.accuracy_score(Y, scores >= cut):.3f}" in drawn.text
    area = metrics.roc_auc_score(Y, scores)
    assert f"AUC {area:.3f}" in drawn.text
    assert np.trapezoid(*drawn.curve(2)[::-1]) == pytest.approx(area, abs=1e-3)
    assert drawn.last_point(2) == pytest.approx([1 - specificity, sensitivity])


def test_with_nobody_predicted_positive_the_ppv_is_undefined():
    assert "PPV undefined" in Drawn(explore.threshold(AHD, FITTED), threshold=1).text


def test_labels_with_quotes_and_markup_stay_text():
    label = 'it\'s "<b>" \\ {0}, é'
    for make in (explore.neighbours, explore.logistic_curve):
        slider = make([1, 2, 3, 4], [label, "b", label, "b"], positive=label)
        assert f"P(y = {label})" in Drawn(slider).text
