FURTHER_WORK = """
def accuracy_by_k(train, held):
    # k-NN in NumPy, since 60 grid searches in scikit-learn take many seconds.
    table, labels = five.to_numpy(), y.to_numpy()
    gaps = (table[held, None] - table[train]) / table[train].std(axis=0)
    votes = labels[train][np.argsort((gaps**2).sum(axis=2))].cumsum(axis=1)
    return np.array([((votes[:, k - 1] > k / 2) == labels[held]).mean() for k in ks])

def chosen_and_tested(seed):
    train, test = train_test_split(np.arange(len(y)), test_size=0.25, stratify=y, random_state=seed)
    parts = search.cv.split(train, y[train])
    validated = np.mean([accuracy_by_k(train[a], train[b]) for a, b in parts], axis=0)
    return validated.max(), accuracy_by_k(train, test)[validated.argmax()]

splits = np.array([chosen_and_tested(seed) for seed in range(60)])
gap = (splits[:, 0] - splits[:, 1]).mean()
validated = search.cv_results_["mean_test_score"]
dips = [two["Oldpeak"].iloc[rows] for rows in neighbours.values()]
by_repeat = {name: each.reshape(10, 5).mean(axis=1) for name, each in compared.items()}
"""

WORKED = {
    "303 13": "len(heart), heart.shape[1] - 1",
    "100 0.8": "patient, knn.predict_proba(patient)[:, 1]",
    "149.6 22.9 -2.2": "x.mean(), x.std(), (100 - x.mean()) / x.std()",
    "164 179 0.92 16": "(rare == 0).sum(), len(rare), 1 - rare.mean(), 31 // 2 + 1",
    "0.08": "rare.mean()",
    "71 202 6.2": "x.min(), x.max(), heart['Oldpeak'].max()",
    "10% 32% 79%": "0.1 ** (1 / np.array([1, 2, 10]))",
    "60 0.02 0.6 0.8": "len(splits), gap, splits[:, 1].min(), splits[:, 1].max()",
}

CHOSEN = "0.65 0.99 50"

CLAIMS = {
    "Of the ten patients nearest to 100, eight have disease": (
        "x.between(94.5, 105.5).sum() == 10, y[x.between(94.5, 105.5)].sum() == 8"
    ),
    # Exactly eight are that near, so the example does not hang on the order of tied rows.
    "split four against four": "x.between(120, 122).sum() == 8, y[x.between(120, 122)].sum() == 4",
    "grows smoother and flatter as k rises": (
        "np.diff([np.ptp(fit.predict_proba(rates)[:, 1]) for fit in by_k.values()]) < 0"
    ),
    "With 150 neighbours the class changes at one place": (
        "np.abs(np.diff(by_k[150].predict(rates))).sum() == 1"
    ),
    "most have a much shallower dip": "(dips[0] < 2).mean() > 0.5, dips[1].between(2, 4)",
    "Cholesterol has the largest spread": "five.std().idxmax() == 'Chol'",
    "five predictors do worse than one": (
        "(by_repeat['five, raw'] < by_repeat['MaxHR alone']).mean() >= 0.8"
    ),
    "Standardised, the five do best": (
        "(by_repeat['five, standardised'] > by_repeat['MaxHR alone']).mean() >= 0.8"
    ),
    "no two patients coincide": (
        "not five.duplicated().any(), search.cv_results_['mean_train_score'][0] == 1"
    ),
    "many values do about equally well": "np.ptp(validated[3:8]) < 0.04",
    "collapses to the baseline": "abs(validated[-1] - (1 - y_train.mean())) < 0.01",
    "most of this gap is chance": (
        "np.allclose(splits[0], [search.best_score_, tested]), "
        "2 * gap < search.best_score_ - tested < 2 * error"
    ),
}
