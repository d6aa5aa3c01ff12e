FURTHER_WORK = """
from sklearn.metrics import balanced_accuracy_score, f1_score

def fold_aucs(name):
    return cross_val_score(rivals[name], seven, y, cv=folds, scoring="roc_auc")

def refolded(seed):
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    logistic, *others = [
        cross_val_predict(rival, seven.to_numpy(), y, cv=folds, method="predict_proba")[:, 1]
        for rival in rivals.values()
    ]
    costs = [np.where(logistic >= t, 1 - y, 4 * y).mean() for t in (0.2, 0, 0.5)]
    return *costs, np.ptp([roc_auc_score(y, each) for each in (logistic, *others)])

repeats = np.array([refolded(seed) for seed in range(10)])
lead = fold_aucs("logistic") - fold_aucs("k-NN")
said = pd.Series(predicted)
"""

WORKED = {
    "303 164 139 115": "len(y), (y == 0).sum(), y.sum(), predicted.sum()",
    "0.597 0.403": "said[y == 1].mean(), 1 - said[y == 1].mean()",
    "0.805 0.195": "1 - said[y == 0].mean(), said[y == 0].mean()",
    "0.722 0.702": "y[said == 1].mean(), 1 - y[said == 0].mean()",
    "0.70 0.65 166": "balanced_accuracy_score(y, said), f1_score(y, said), 2 * (said & y).sum()",
    "0.25 0.75": "fpr[thresholds == 0.6], tpr[thresholds == 0.6]",
    "16 13 0.8125": "4 * 4, 16 * roc_auc_score(few_y, few_prob), roc_auc_score(few_y, few_prob)",
    "0.2 0.25 0.8": "1 / (1 + 4), 1 / 4, 1 - 0.2",
    "0.7 1.2": "1 - 0.3, 4 * 0.3",
    "0.12": "np.trapezoid([0.5, 0.7], [0.2, 0.4])",
    "0.9": "9 / (9 + 1)",
}

CHOSEN = "0.5 0.1 15 20 30 200"

CLAIMS = {
    "we miss two in five of those with disease": "round(np.mean(prob[y == 1] < 0.5), 1) == 0.4",
    "up, up, right, up, right, up, right, right": (
        "4 * np.diff(tpr) == [1, 1, 0, 1, 0, 1, 0, 0], np.diff(tpr) + np.diff(fpr) == 0.25"
    ),
    "we must flag over half of the patients without disease": (
        "0.5 < np.mean(prob[y == 0] >= np.quantile(prob[y == 1], 0.1)) < 0.65"
    ),
    "The differences are small, and no method wins every fold": (
        "lead.min() < 0 < lead.max(), abs(lead.mean()) < 0.02, repeats[:, 3] < 0.02"
    ),
    "All three beat the two-predictor model": (
        "[roc_auc_score(y, each) > roc_auc_score(y, prob) for each in unseen.values()]"
    ),
    "the default of one half is even worse than that": "np.diff(repeats[:, :3]) > 0",
    "minimum near a threshold of 0.2, and is much higher at 0.5": (
        "abs(min(tried, key=cost_per_patient) - 0.2) < 0.1, "
        "cost_per_patient(0.5) > 1.25 * cost_per_patient(0.2)"
    ),
    "plunge at the left is a single false alarm": (
        "(y.to_numpy()[np.argsort(-held)][:30] == 0).sum() == 1"
    ),
    "odds are multiplied by about four": (
        "abs(np.median(weighted[:, 1] / weighted[:, 0] * (1 - held) / held) - 4) < 0.3"
    ),
    "The plain model follows the diagonal. The weighted one lies well below it": (
        "abs((held - y).groupby(pd.qcut(held, 6), observed=True).mean()) < 0.05, "
        "(risk - y).groupby(pd.qcut(risk, 6), observed=True).mean() > 0.05"
    ),
}
