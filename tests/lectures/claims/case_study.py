FURTHER_WORK = """
from scipy.stats import binomtest
from sklearn.base import clone

def wilson(right, total):
    return binomtest(int(right), int(total)).proportion_ci(method="wilson")

def by_fold(search):
    rows = [search.cv_results_[f"split{fold}_test_neg_log_loss"] for fold in range(5)]
    return np.array(rows)[:, search.best_index_]

def on_split(seed):
    A, B, a, b = train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed)
    return metrics(b.to_numpy(), clone(model).fit(A, a).predict_proba(B)[:, 1])

def refolded(seed):
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    risk = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    return metrics(y.to_numpy(), risk)

splits = pd.DataFrame([on_split(seed) for seed in range(30)])
repeats = pd.DataFrame([refolded(seed) for seed in range(10)])
losses = {name: -search.best_score_ for name, search in searches.items()}
missed = (everyone < 0.2) & (y == 1)
"""

WORKED = {
    "303 13 91 299": "len(heart), X.shape[1], len(X_test), fit.nobs",
    "0.46 0.54": "y_train.mean(), 1 - y_train.mean()",
    "0.2": "1 / (1 + 4)",
    "30 0.2": "len(splits), splits['saving'].mean()",
    "42": "len(train) / 5",
    "41 42 0.88": "sent[truth == 1].sum(), truth.sum(), wilson(41, 42).low",
    "84 164 139": "(everyone[y == 0] < 0.2).sum(), (y == 0).sum(), y.sum()",
    "4 3% 7%": "missed.sum(), missed.sum() / y.sum(), wilson(missed.sum(), y.sum()).high",
}

CHOSEN = "95% 1980 0.89 0.91 0.99 90"

CLAIMS = {
    "have the most disease": (
        "y_train.groupby(train['ChestPain']).mean().idxmax() == 'asymptomatic'"
    ),
    "these patients had angina": "train.groupby('ChestPain')['ExAng'].mean()['asymptomatic'] > 0.5",
    "k-NN wins one of the five folds": (
        "(by_fold(searches['k-NN']) > by_fold(searches['logistic'])).sum() == 1"
    ),
    "low risks are somewhat overstated": "(validated - y_train)[validated < 0.3].mean() > 0",
    "Logistic regression leads, narrowly": "0 < losses['k-NN'] - losses['logistic'] < spread",
    "about two in five of those without": "round(sent[truth == 0].mean(), 1) == 0.4",
    "The whole interval for the saving is above zero": "result.loc['saving', 'lower 95%'] > 0",
    "was positive in all 30": "splits['saving'] > 0",
    "only six women with disease": "y_test[X_test['Sex'] == 0].sum() == 6",
    "We miss two cases of each sex": "missed.groupby(heart['Sex']).sum() == 2",
    "about three times the odds": "round(ratios.loc['Ca', 'odds ratio']) == 3",
    "spare about half of those without disease, and miss about 3%": (
        "abs(repeats['specificity'] - 0.5) < 0.06, "
        "abs(repeats['sensitivity'].mean() - 0.97) < 0.005"
    ),
}
