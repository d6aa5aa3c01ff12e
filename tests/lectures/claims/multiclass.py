FURTHER_WORK = """
def called_flat(seed):
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    said = cross_val_predict(three, exercise, direction, cv=folds)
    return (said[direction == "down"] == "flat").mean()

def column_totals(l1_ratio):
    fit = LogisticRegression(l1_ratio=l1_ratio, solver="saga", max_iter=5000, random_state=0)
    return fit.fit((exercise - exercise.mean()) / exercise.std(), direction).coef_.sum(axis=0)
"""

WORKED = {
    "49 45 102 103 97": "counts[[0, 2]], counts.loc['women'].sum()",
    "1.98 0.505 0.031 0.464": "97 / counts.loc['women', 0], counts.loc['women'] / 97",
    "0.50 0.17 0.33": "np.array([0.6, 0.2, 0.4]) / 1.2",
    "−0.04 −1.88 0.14": "[fit.coef_ for fit in ovr.estimators_]",
    "7.39 1.00 2.72 11.11": "np.exp([2, 0, 1]), np.exp([2, 0, 1]).sum()",
    "0.665 0.090 0.245 1.41": "softmax([12, 10, 11]), -np.log(softmax([2, 0, 1])[2])",
    "0.4": "1 - 0.3 - 0.3",
    "21": "(direction == 'down').sum()",
    "0.579 0.674 1.96": "multi.coef_[[0, 2]], np.exp(multi.coef_[2])",
    "1.10": "(103 / 102) / (45 / 49)",
    "2.7": "np.exp(10 * ordinal_fit.params['Age'])",
    "5.98": "60 * ordinal_fit.params['Age']",
    "0.53 0.25 0.28": "1 - by_class.loc[60].cumsum().iloc[:2], by_class.loc[60, 'Ca = 1']",
    "0.95 65": "by_class['Ca = 0'].max(), by_class['Ca = 1'].idxmax()",
    "0.2": "np.ceil(10 * by_class['Ca = 0'].min()) / 10",
}

CHOSEN = "0.5 1000 0.45 0.35"

CLAIMS = {
    "Only four patients are in class 1": "(ecg == 1).sum() == 4",
    "On Sex alone the three do happen to add up to 1": (
        "np.isclose(expit(ovr.decision_function(groups)).sum(axis=1), 1)"
    ),
    "With no penalty or with L2, each predictor's $K$ coefficients add up to zero": (
        "np.isclose([multi.intercept_.sum(), multi.coef_.sum()], 0), abs(column_totals(0)) < 1e-6"
    ),
    "Under an L1 penalty they need not": "abs(column_totals(1)).max() > 0.1",
    "up at the lower right, flat in the middle, and down at the top": (
        "three.predict(pd.DataFrame({'MaxHR': [190, 130, 140], 'Oldpeak': [0, 2, 6]})) "
        "== ['up', 'flat', 'down'], three.predict_proba(exercise).max(axis=1).min() < 0.5"
    ),
    "most are called flat": "[called_flat(seed) > 0.5 for seed in range(10)]",
    "Neither contrast is two standard errors": "contrast_fit.tvalues.loc['Sex'].abs() < 2",
    "The contrasts equal the two separate fits": (
        "np.isclose(contrast_fit.params.loc['Sex'], np.log([49 / 306, 103 * 49 / (102 * 45)]))"
    ),
    "This one needs four": "len(ordinal_fit.params) == 4",
    "those of two and three keep rising": "by_class[['Ca = 2', 'Ca = 3']].diff()[1:] > 0",
}
