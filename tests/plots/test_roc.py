import pytest
from scipy.stats import mannwhitneyu

from classlib import plot_roc

pytestmark = pytest.mark.filterwarnings("error")


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_binary_score_has_one_corner(heart):
    ax = plot_roc(heart["AHD"], heart["Sex"])
    assert ax.lines[0].get_xydata().tolist() == [[0, 0], [92 / 164, 114 / 139], [1, 1]]
    assert legend(ax)[0] == "AUC 0.630"


def test_each_area_is_the_chance_of_ranking_a_pair_correctly(heart):
    columns = ["Age", "MaxHR"]
    ax = plot_roc(heart["AHD"], {name: heart[name] for name in columns}, positive="No")
    wins = mannwhitneyu(heart.query("y == 0")[columns], heart.query("y == 1")[columns]).statistic
    age, rate = wins / (164 * 139)
    assert legend(ax)[:2] == [f"Age (AUC {age:.3f})", f"MaxHR (AUC {rate:.3f})"]


def test_a_table_of_scores_gives_a_curve_for_each_column(heart):
    ax = plot_roc(heart["AHD"], heart[["Age", "Sex"]].add_prefix("by "))
    assert legend(ax)[1] == "by Sex (AUC 0.630)"


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ([[0.9, 0.1], [0.2, 0.8]], r"predict_proba\(X\)\[:, 1\]"),
        ({"k-NN": [0.5]}, r"y_true has 2 rows but scores\['k-NN'\] has 1"),
        (["No", "Yes"], "must hold numbers"),
        ({}, "scores is empty"),
    ],
)
def test_unusable_scores_are_refused(scores, message):
    with pytest.raises(ValueError, match=message):
        plot_roc([0, 1], scores)
