import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from classlib import odds_ratio_table, plot_forest

pytestmark = pytest.mark.filterwarnings("error")


def one_row(ratio, lower, upper):
    return pd.DataFrame({"odds ratio": [ratio], "lower 95%": [lower], "upper 95%": [upper]})


def test_stacked_tables_are_drawn_from_the_top_down(heart):
    formulas = {"alone": "y ~ Sex", "adjusted": "y ~ MaxHR + Sex"}
    tables = {name: odds_ratio_table(smf.logit(f, heart).fit()) for name, f in formulas.items()}
    ax = plot_forest(pd.concat(tables))
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["alone: Sex", "adjusted: MaxHR", "adjusted: Sex"]
    assert ax.yaxis_inverted()
    assert ax.get_xscale() == "log"
    assert ax.collections[0].get_segments()[2] == pytest.approx(
        np.array([[2.2631, 2], [7.3573, 2]]), abs=1e-4
    )
    assert ax.texts[2].get_text() == "4.08 [2.26, 7.36]"


@pytest.mark.parametrize(
    ("row", "printed"),
    [
        ((1.0064, 1.0016, 1.0112), "1.0064 [1.0016, 1.0112]"),
        ((2, 0.998, 4), "2.000 [0.998, 4.000]"),
        ((1.00002, 1.00001, 1.00003), "1.000020 [1.000010, 1.000030]"),
    ],
)
def test_rounding_never_hides_which_side_of_one_an_end_is(row, printed):
    assert plot_forest(one_row(*row)).texts[0].get_text() == printed


def test_tables_that_cannot_be_drawn_are_refused():
    with pytest.raises(ValueError, match="Make it with odds_ratio_table"):
        plot_forest(pd.DataFrame({"coef": [1]}))
    with pytest.raises(ValueError, match="The row 0 has a value that is missing, infinite"):
        plot_forest(one_row(2, 0, np.inf))
