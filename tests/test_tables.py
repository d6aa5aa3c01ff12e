import warnings
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from classlib import confusion_table, load_heart, odds_ratio_table

pytestmark = pytest.mark.filterwarnings("error")

HEART = load_heart().assign(y=lambda data: (data["AHD"] == "Yes").astype(int))


def logit(formula):
    return smf.logit(formula, HEART).fit(disp=False)


@pytest.mark.parametrize(
    "fit",
    [
        lambda: logit("y ~ Sex"),
        lambda: smf.glm("y ~ Sex", HEART, family=sm.families.Binomial()).fit(),
        lambda: sm.Logit(HEART["y"].to_numpy(), sm.add_constant(HEART["Sex"].to_numpy())).fit(),
    ],
)
def test_a_binary_predictor_gives_the_cross_product_ratio_and_woolfs_interval(fit):
    ratio = (114 / 92) / (25 / 72)
    factor = np.exp(1.644854 * np.sqrt(1 / 114 + 1 / 92 + 1 / 25 + 1 / 72))
    table = odds_ratio_table(fit(), level=0.9)
    assert list(table) == ["odds ratio", "lower 90%", "upper 90%", "p-value"]
    assert len(table) == 1
    assert table.iloc[0, :3].tolist() == pytest.approx(
        [ratio, ratio / factor, ratio * factor], 1e-5
    )


def test_per_rescales_the_ratio_and_keeps_the_interval_in_order():
    result = logit("y ~ MaxHR")
    up = odds_ratio_table(result, per={"MaxHR": 10}).loc["MaxHR (per 10)"]
    down = odds_ratio_table(result, per={"MaxHR": -10}).loc["MaxHR (per -10)"]
    assert up.iloc[:3].tolist() == pytest.approx([0.6478, 0.9454**10, 0.9698**10], abs=5e-4)
    assert down["lower 95%"] == pytest.approx(1 / up["upper 95%"])
    assert down["p-value"] == result.pvalues["MaxHR"]


def test_a_glm_on_text_labels_is_refused_as_it_would_give_the_odds_of_no():
    result = smf.glm("AHD ~ Sex", HEART, family=sm.families.Binomial()).fit()
    with pytest.raises(ValueError, match=r"odds of AHD\[No\]"):
        odds_ratio_table(result)


@pytest.mark.parametrize(
    "fit",
    [
        lambda: smf.ols("y ~ Sex", HEART).fit(),
        lambda: smf.probit("y ~ Sex", HEART).fit(),
        lambda: smf.mnlogit("RestECG ~ Sex", HEART).fit(),
        lambda: smf.glm(
            "y ~ Sex", HEART, family=sm.families.Binomial(sm.families.links.Probit())
        ).fit(),
        lambda: LogisticRegression().fit(HEART[["Sex"]], HEART["y"]),
    ],
)
def test_other_models_have_no_odds_ratios(fit):
    with pytest.raises(TypeError, match="binary logistic regression from statsmodels"):
        odds_ratio_table(fit())


@pytest.mark.parametrize("kind", [sm.Logit, partial(sm.GLM, family=sm.families.Binomial())])
def test_separated_classes_have_no_odds_ratios(kind):
    with warnings.catch_warnings(action="ignore"):
        result = kind([0, 0, 1, 1], sm.add_constant([1, 2, 3, 4])).fit()
    with pytest.raises(ValueError, match="did not converge"):
        odds_ratio_table(result)


def test_unfitted_models_and_bad_options_are_refused():
    with pytest.raises(ValueError, match="not fitted"):
        odds_ratio_table(smf.logit("y ~ Sex", HEART))
    with pytest.raises(ValueError, match="odds, not odds ratios"):
        odds_ratio_table(logit("y ~ 0 + C(Sex)"))
    with pytest.raises(ValueError, match=r"'sex', but the model's terms are \['Sex'\]"):
        odds_ratio_table(logit("y ~ Sex"), per={"sex": 2})
    with pytest.raises(ValueError, match="level must lie between 0 and 1"):
        odds_ratio_table(logit("y ~ Sex"), level=95)


def test_the_confusion_table_agrees_with_scikit_learn():
    truth, guess = HEART["y"], (logit("y ~ MaxHR * Sex").predict() >= 0.5).astype(int)
    table = confusion_table(HEART["AHD"], guess == 1)
    assert table.counts.to_numpy().tolist() == [[132, 32], [56, 83]]
    assert table.counts.loc["actual Yes", "predicted No"] == 56
    precision, recall, _, _ = metrics.precision_recall_fscore_support(truth, guess)
    assert table.rates.to_dict() == pytest.approx(
        {
            "sensitivity": recall[1],
            "specificity": recall[0],
            "false positive rate": 1 - recall[0],
            "false negative rate": 1 - recall[1],
            "PPV": precision[1],
            "NPV": precision[0],
            "accuracy": metrics.accuracy_score(truth, guess),
        }
    )


def test_the_positive_class_comes_last():
    table = confusion_table([0, 0, 0, 1], [0, 0, 1, 1], positive=0)
    assert list(table.counts) == ["predicted 1", "predicted 0"]
    assert table.rates["sensitivity"] == 2 / 3


def test_a_rule_that_never_says_yes_has_no_ppv():
    table = confusion_table(["No", "Yes"], ["No", "No"])
    assert np.isnan(table.rates["PPV"])
    assert "<td>0 / 0</td><td>–</td>" in table._repr_html_()


def test_three_classes_get_a_recall_each():
    table = confusion_table(list("aabc"), list("abbb"))
    assert table.counts.to_numpy().tolist() == [[1, 1, 0], [0, 1, 0], [0, 1, 0]]
    assert table.rates.tolist() == [0.5, 1, 0, 0.5]


def test_a_class_that_is_only_predicted_gets_its_column():
    table = confusion_table(list("aabc"), list("adbc"))
    assert table.counts["predicted d"].tolist() == [1, 0, 0, 0]
    assert table.rates["accuracy"] == 0.75


def test_predictions_in_another_coding_are_refused():
    with pytest.raises(ValueError, match="same labels as the truth"):
        confusion_table(["benign", "malignant"], [1, 0], positive="malignant")
    with pytest.raises(ValueError, match="same labels as the truth"):
        confusion_table([1, 2, 3], [0, 1, 2])
    with pytest.raises(ValueError, match="compare them with a threshold"):
        confusion_table([0, 1], [0.2, 0.7])


def test_labels_stay_text_in_the_page():
    html = confusion_table(["<b>", "a"], ["a", "a"], positive="a")._repr_html_()
    assert "actual &lt;b&gt;" in html
    assert "actual <b>" not in html
