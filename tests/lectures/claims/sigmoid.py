FURTHER_WORK = """
from sklearn.linear_model import LogisticRegression
best = LogisticRegression(C=np.inf).fit(X, y)
"""

WORKED = {
    "1.135 0.88": "1 + np.exp(-2), expit(2)",
    "146 −0.04": "-best.intercept_ / best.coef_, best.coef_",
    "150 0.015 127": "9 / 0.06, abs(-0.06) / 4, (logit(0.8) - 9) / -0.06",
    "0.3 0.7": "0.5 + logit([0.3, 0.7]) / 4",
    "0.67 0.89 1.6": "expit(logit([0.5, 0.8]) + np.log(2)), 2 * 0.8",
    "0.55 0.04 0.15": "np.exp(-0.6), steps['probability'].diff()[[1, 3]]",
    "38": "bins['size'].mean()",
}

CHOSEN = ""

CLAIMS = {
    "our line says computing and hers says statistics": (
        "[round(np.polyval(np.polyfit(hours['hours'], major.map(code), 1), 14)) == code[says] "
        "for code, says in zip(codings.values(), ['computing', 'statistics'])]"
    ),
    "The line passes through every bar": (
        "abs(np.polyval(trend, bins['MaxHR']) - bins['log-odds']) < 2 * error"
    ),
    "The proportion falls steadily": "np.diff(bins['proportion']) < 0",
}
