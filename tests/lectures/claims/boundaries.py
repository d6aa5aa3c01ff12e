FURTHER_WORK = """
def raw_coefficient(solver, C):
    return LogisticRegression(solver=solver, C=C).fit(heart[["MaxHR"]], y).coef_

z = StandardScaler().fit_transform(heart[["MaxHR"]])
pull = ((0.5 - y) @ z)[0]

def implied_lambda(C, l1_ratio):
    # At the minimum the fit's gradient cancels the penalty's: 2λβ for L2, λ sign(β) for L1.
    fit = LogisticRegression(C=C, l1_ratio=l1_ratio, solver="saga", tol=1e-10, max_iter=5000)
    gradient = (fit.fit(z, y).predict_proba(z)[:, 1] - y) @ z
    return -gradient / (np.sign(fit.coef_) if l1_ratio else 2 * fit.coef_)

def split_loss(C):
    model = polynomial_model(8, C)
    return -cross_val_score(model, X_train, y_train, cv=splits, scoring="neg_log_loss").mean()

def held_out_losses(seed):
    models = [polynomial_model(degree) for degree in (1, 3, 8)] + [polynomial_model(8, chosen)]
    return [log_loss(y_held, each.fit(*moons(200, seed)).predict_proba(X_held)) for each in models]

def leak(seed):
    noise = np.random.default_rng(seed).normal(size=(100, 2000))
    kept = SelectKBest(k=20).fit_transform(noise, coin)
    first = cross_val_score(LogisticRegression(), kept, coin)
    return first.mean(), cross_val_score(inside, noise, coin).mean()

others = np.array([held_out_losses(seed) for seed in range(3, 23)])
leaks = np.array([leak(seed) for seed in range(10)])
by_degree = pd.DataFrame({degree: report(fit) for degree, fit in fits.items()}).T
entry = (path == 0).cumprod().sum()
earliest = ["Ca", "ChestPain_asymptomatic", "Thal_normal"]
"""

WORKED = {
    "1.7": "-(b0 + b1 * 160) / b2",
    "0.98 0.007": "1 / (1 + np.exp(-4)), 1 / (1 + np.exp(5))",
    "2 9 44": "[fit[-1].coef_.size for fit in fits.values()]",
    "0.693 0.7 200 1000": "np.log(2), np.log(2), len(X_train), len(X_held)",
    "20 20 8": "len(others), 2 * (3**2 + 1**2), 2 * (3 + 1)",
    "303 0.208 63 0.016": "len(y), pull / len(y), pull, 1 / pull",
    "23": "heart['MaxHR'].std()",
    "13 22": "predictors.shape[1], path.shape[1]",
}

CHOSEN = "0.5 1.8 0.05 0.2 0.9"

CLAIMS = {
    "parallel to a rising black line": "b1 < 0 < b2",
    "Probability is high at the upper left and low at the lower right": (
        "0.95 < shading.response[-1, 0] < 1, 0 < shading.response[0, -1] < 0.1"
    ),
    "Degree 8, both times": (
        "by_degree['training log-loss'].idxmin() == by_degree['held-out log-loss'].idxmax() == 8"
    ),
    "Degree 3 is best on new points": (
        "by_degree['held-out log-loss'].idxmin() == by_degree['held-out accuracy'].idxmax() == 3"
    ),
    "the worst held-out log-loss every time, and degree 3 nearly always had the best": (
        "others[:, :3].argmax(axis=1) == 2, (others[:, :3].argmin(axis=1) == 1).mean() >= 0.9"
    ),
    "the corner in the picture": "coefficient(0.0155, 1) == 0, coefficient(0.0165, 1) < 0",
    "falls to about a coin's": "leaks[:, 0] > 0.8, abs(leaks[:, 1].mean() - 0.5) < 0.05",
    "lowest at C equal to 10 and far higher at large C": (
        "chosen == 10, results['mean_test_neg_log_loss'].iloc[-1] < 3 * search.best_score_"
    ),
    "peaks at C equal to 100, and then falls only slightly": (
        "results['mean_test_accuracy'].idxmax() == 100, "
        "np.ptp(results['mean_test_accuracy'].loc[100:]) < 0.05"
    ),
    "These splits prefer `C=1`": "min([1, 10, 100], key=split_loss) == 1",
    "degree 8 does about as well as degree 3": (
        "abs(report(search.best_estimator_)['held-out log-loss'] "
        "- by_degree.loc[3, 'held-out log-loss']) < 0.01, "
        "abs(np.median(others[:, 3] - others[:, 1])) < 0.05"
    ),
    "All are zero at the smallest C": "path.iloc[0] == 0",
    "Ca, asymptomatic chest pain and a normal thallium test leave zero first": (
        "entry[earliest].max() < entry.drop(earliest).min()"
    ),
    "it is among the last": "(entry < entry['Age']).sum() >= 14",
    "hand over to another": (
        "path['Thal_normal'].min() < -0.3, abs(path['Thal_normal'].iloc[-1]) < 0.05, "
        "path['Thal_reversable'].iloc[-1] > 0.5"
    ),
}
