import matplotlib.pyplot as plt
import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from classlib import plot_binary

pytestmark = pytest.mark.filterwarnings("error")


def unpenalised():
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)


def heart_curve(x):
    return expit(6.32495 - 0.043411 * x)


MODELS = {
    "text labels": lambda d: unpenalised().fit(d[["MaxHR"]], d["AHD"]),
    "0/1 and an array": lambda d: unpenalised().fit(d[["MaxHR"]].to_numpy(), d["y"]),
    "booleans": lambda d: unpenalised().fit(d[["MaxHR"]], d["y"] == 1),
    "pipeline": lambda d: make_pipeline(StandardScaler(), unpenalised()).fit(d[["MaxHR"]], d["y"]),
    "formula": lambda d: smf.logit("y ~ MaxHR", d).fit(),
    "formula with a transform": lambda d: smf.logit("y ~ I(MaxHR / 10)", d).fit(),
    "constant first": lambda d: sm.Logit(d["y"], sm.add_constant(d["MaxHR"])).fit(),
    "constant last": lambda d: sm.Logit(d["y"], sm.add_constant(d["MaxHR"], False)).fit(),
    "model of the other class": lambda d: sm.Logit(1 - d["y"], sm.add_constant(d["MaxHR"])).fit(),
    "GLM on text": lambda d: smf.glm("AHD ~ MaxHR", d, family=sm.families.Binomial()).fit(),
    "function": lambda d: heart_curve,
}


@pytest.mark.parametrize("name", MODELS)
def test_every_kind_of_model_draws_the_probability_of_yes(heart, name):
    ax = plot_binary(heart["MaxHR"], heart["AHD"], MODELS[name](heart))
    x, p = ax.lines[-1].get_data()
    assert (x[0], x[-1]) == (71, 202)
    assert p == pytest.approx(heart_curve(x), abs=1e-4)


@pytest.mark.parametrize("name", ["text labels", "formula", "GLM on text"])
@pytest.mark.parametrize("positive", ["Yes", "No"])
def test_the_curve_follows_the_positive_class_on_held_out_rows(heart, name, positive):
    few = heart.head(50)
    ax = plot_binary(few["MaxHR"], few["AHD"], MODELS[name](heart), positive=positive)
    x, p = ax.lines[-1].get_data()
    assert p == pytest.approx(heart_curve(x) if positive == "Yes" else 1 - heart_curve(x), abs=1e-4)
    assert ax.get_ylabel() == f"P(AHD = {positive})"


def test_points_keep_their_x_and_sit_by_their_class(heart):
    no, yes = plot_binary(heart["MaxHR"], heart["AHD"]).lines
    assert yes.get_xdata().tolist() == heart.query("y == 1")["MaxHR"].tolist()
    assert np.abs(yes.get_ydata() - 1).max() < 0.1
    assert 0.01 < np.abs(no.get_ydata()).max() < 0.1
    assert no.get_color() != yes.get_color()
    assert no.get_marker() != yes.get_marker()


def test_jitter_repeats_and_leaves_the_global_generator_alone(heart):
    np.random.seed(0)
    first, second = (plot_binary(heart["Sex"], heart["y"]).lines[0].get_xydata() for _ in range(2))
    assert np.array_equal(first, second)
    assert np.random.random() == np.random.RandomState(0).random()


def test_a_straight_line_is_seen_to_leave_the_unit_interval(heart):
    line = LinearRegression().fit(heart[["MaxHR"]], heart["y"])
    ax = plot_binary(heart["MaxHR"], heart["AHD"], {"line": line, "curve": heart_curve})
    assert ax.lines[2].get_ydata()[[0, -1]] == pytest.approx([1.174, -0.018], abs=1e-3)
    assert ax.get_ylim()[1] > 1.174
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["line", "curve"]


def test_a_binary_predictor_gets_two_fitted_points(heart):
    ax = plot_binary(heart["Sex"], heart["AHD"], smf.logit("y ~ C(Sex)", heart).fit())
    assert ax.lines[-1].get_ydata() == pytest.approx([25 / 97, 114 / 206])


def test_a_large_sample_is_thinned_openly_and_keeps_its_rare_class():
    ax = plot_binary(np.arange(100_000), np.arange(100_000) < 3)
    assert [len(line.get_xdata()) for line in ax.lines] == [2000, 3]
    assert ax.texts[0].get_text() == "2,003 of 100,000 rows drawn"


def test_it_draws_on_the_axes_given():
    _, (left, right) = plt.subplots(1, 2)
    assert plot_binary([1, 2], [0, 1], ax=left, title="A point", xlabel="cm") is left
    assert (left.get_xlabel(), left.get_title(), len(right.lines)) == ("cm", "A point", 0)


def test_dollar_signs_in_labels_are_not_read_as_maths():
    ax = plot_binary([1, 2], ["$0_$5", "$5_$9"], positive="$5_$9")
    ax.figure.canvas.draw()
    assert ax.get_yticklabels()[0].get_text() == r"\$0_\$5: 0"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda d: LogisticRegression(), "LogisticRegression is not fitted"),
        (lambda d: LogisticRegression, "is a class"),
        (lambda d: smf.logit("y ~ MaxHR", d), "Logit model is not fitted"),
        (lambda d: smf.logit("y ~ MaxHR + Sex", d).fit(), "the model has 2"),
        (lambda d: smf.logit("y ~ Age", d).fit(), "fitted on 'Age', but the plot is of 'MaxHR'"),
        (lambda d: unpenalised().fit(d[["Age"]], d["y"]), "fitted on 'Age'"),
        (lambda d: unpenalised().fit(d[["MaxHR", "Sex"]], d["y"]), "fitted on 2"),
        (lambda d: unpenalised().fit(d[["MaxHR"]], d["y"] + 1), "model's classes are 1, 2"),
        (lambda d: LinearSVC().fit(d[["MaxHR"]], d["y"]), "gives no probabilities"),
        (lambda d: lambda x: np.eye(2), "one probability for each x"),
        (lambda d: [0.5], "not list"),
    ],
)
def test_an_unusable_model_is_refused_before_a_figure_opens(heart, make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        plot_binary(heart["MaxHR"], heart["AHD"], make(heart))
    assert not plt.get_fignums()


def test_the_one_of_a_response_is_not_guessed_from_named_classes(heart):
    few = heart.head(50)
    names = few["y"].map({0: "well", 1: "ill"})
    with pytest.raises(ValueError, match="not clear which of 'ill', 'well'"):
        plot_binary(few["MaxHR"], names, MODELS["formula"](heart), positive="ill")
