"""Code run in a lecture's kernel after its last cell, for checks that take more than a line."""

FURTHER_WORK = {
    "02_sigmoid": """
bin_error = (bins["size"] * bins["share"] * (1 - bins["share"])) ** -0.5
bin_line = np.polyfit(bins["MaxHR"], bins["log-odds"], 1, w=1 / bin_error)
bin_miss = np.polyval(bin_line, bins["MaxHR"]) - bins["log-odds"]
""",
    "03_fitting": """
def liblinear(*columns):
    fit = LogisticRegression(solver="liblinear", C=1e5).fit(heart[list(columns)], y)
    return np.append(fit.intercept_, fit.coef_)

def steps_to_two_decimals(newton):
    D = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std(ddof=0)])
    at = np.zeros(2)
    for count in range(1, 100):
        p = expit(D @ at)
        scale = D.T @ np.diag(p * (1 - p)) @ D if newton else len(y) * np.eye(2)
        at -= np.linalg.solve(scale, D.T @ (p - y))
        if round(np.logaddexp(0, (1 - 2 * y) * (D @ at)).sum(), 2) == round(loss(b0, b1), 2):
            return count

score_at_200 = b0 + b1 * 200
""",
    "05_boundaries": """
def raw_slope(solver, C):
    return LogisticRegression(solver=solver, C=C).fit(heart[["MaxHR"]], y).coef_

def implied_lambda(C, l1_ratio):
    # At the minimum the loss's gradient cancels the penalty's: 2λβ for L2, λ sign(β) for L1.
    z = StandardScaler().fit_transform(heart[["MaxHR"]])
    fit = LogisticRegression(C=C, l1_ratio=l1_ratio, solver="saga", tol=1e-10, max_iter=5000)
    gradient = (fit.fit(z, y).predict_proba(z)[:, 1] - y) @ z
    return -gradient / (np.sign(fit.coef_) if l1_ratio else 2 * fit.coef_)

def split_loss(C):
    model = polynomial_model(8, C)
    return -cross_val_score(model, X_train, y_train, cv=splits, scoring="neg_log_loss").mean()

by_degree = pd.DataFrame({degree: report(fit) for degree, fit in fits.items()}).T
entry = (path == 0).cumprod().sum()
earliest = ["Ca", "ChestPain_asymptomatic", "Thal_normal"]
""",
    "08_roc": """
def fold_aucs(name):
    return cross_val_score(rivals[name], seven, y, cv=folds, scoring="roc_auc")

lead = fold_aucs("logistic") - fold_aucs("k-NN")
""",
}
