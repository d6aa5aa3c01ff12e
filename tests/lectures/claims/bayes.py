FURTHER_WORK = """
def ppv(sensitivity=0.90, specificity=0.97, prevalence=0.001):
    return expit(logit(prevalence) + np.log(sensitivity / (1 - specificity)))

products = np.array([0.7, 0.2, 0.1]) * [0.1, 0.4, 0.5]
"""

WORKED = {
    "0.31": "y[heart['ExAng'] == 0].mean()",
    "0.55 0.77": "heart['ExAng'][y == 1].mean(), y[heart['ExAng'] == 1].mean()",
    "0.03 0.10 99.9%": "1 - 0.97, 1 - 0.90, 1 - 0.001",
    "9 1 300 9,690 309": "10_000 * np.array([tp, fn, fp, tn, tp + fp])",
    "0.97085 0.000103": "fp / (tp + fp), fn / (tn + fn)",
    "29 6% 3": "ppv() / 0.001, 2 * ppv(), 100 * ppv()",
    "100 0.083 0.032": "(1 - 0.99) * 9_990, ppv(specificity=0.99), ppv(sensitivity=0.99)",
    "30 900 0.47": "0.90 / (1 - 0.97), 30 * 30, 900 / (900 + 999)",
    "0.07 0.08 0.05 0.20": "products, products.sum()",
    "0.35 0.40 0.25": "np.array([0.7 * 0.1, 0.2 * 0.4, 0.1 * 0.5]) / products.sum()",
    "11": "1 / ppv(1, 0.99, 1 / 1000)",
}

CHOSEN = "0.5 95% 1% 99 500"

CLAIMS = {
    "passes one half at a prevalence of about 0.03": (
        "ppv(prevalence=0.03) < 0.5 < ppv(prevalence=0.035)"
    ),
    "two alarms in three are real": "abs(places['our hospital']['PPV'] - 2 / 3) < 0.02",
    "agrees with the PPV that we counted": (
        "np.isclose(places['our hospital']['PPV'], precision_score(y, flagged))"
    ),
    "only one in eight or nine is": "8 < 1 / places['the clinic']['PPV'] < 9",
}
