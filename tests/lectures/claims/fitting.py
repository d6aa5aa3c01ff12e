FURTHER_WORK = """
def liblinear(*columns):
    fit = LogisticRegression(solver="liblinear", C=1e5).fit(heart[list(columns)], y)
    return np.append(fit.intercept_, fit.coef_)

def excess_by_step(rate=None):
    # The log-loss above its minimum: by gradient descent, or with no rate by Newton's method.
    D, at, losses = np.column_stack([np.ones(len(x)), standardised]), np.zeros(2), []
    for _ in range(200):
        losses.append(np.logaddexp(0, (1 - 2 * y.to_numpy()) * (D @ at)).mean())
        p = expit(D @ at)
        scale = len(y) / rate * np.eye(2) if rate else (D.T * p * (1 - p)) @ D
        at -= np.linalg.solve(scale, D.T @ (p - y.to_numpy()))
    return np.array(losses) - log_loss(y, exact.predict_proba(X))

def steps_needed(rate):
    return np.argmax(excess_by_step(rate) <= excess_by_step()[2])

def accuracies(seed):
    A, B, a, b = train_test_split(X, y, test_size=0.25, stratify=y, random_state=seed)
    fit = LogisticRegression().fit(A, a)
    return fit.score(A, a), fit.score(B, b)

on_train, on_test = np.array([accuracies(seed) for seed in range(100)]).T
at_200 = b0 + b1 * 200
"""

WORKED = {
    "303": "len(heart)",
    "0.252 0.049 0.05": "0.7 * 0.6 * (1 - 0.4), 0.99 * 0.99 * (1 - 0.95), 1 - 0.95",
    "0.11 4.6 0.693": "-np.log([0.9, 0.01]), np.log(2)",
    "-0.041 -0.208": "-g0, -g1",
    "0.958 145.7 146": "np.exp(b1), -b0 / b1, -b0 / b1",
    "−2.36 0.095 1.095": "at_200, np.exp(at_200), 1 + np.exp(at_200)",
    "0.09 9%": "expit(b0 + b1 * 200), model.predict_proba(patient)[:, 1]",
    "100 0.70 0.70 0.05": "len(on_test), on_test.mean(), on_train.mean(), on_test.std()",
    "97 206 26% 55%": "heart.groupby('Sex').size(), y.groupby(heart['Sex']).mean()",
    "1.272 3.57": "np.log((114 / 92) / (25 / 72)), (114 / 92) / (25 / 72)",
    "74% 25": "1 - y[heart['Sex'] == 0].mean(), by_sex['Yes'][0]",
    "0.8 −0.04": "pi[np.argmax(pi**8 * (1 - pi) ** 2)], b1",
    "0.16 0.01": "0.4 * 0.4, 0.99 * 0.01",
}

CHOSEN = "0.5 20"

CLAIMS = {
    "Newton's method all but arrives in two steps": "excess_by_step()[2] < 1e-4",
    "gradient descent needs about 25 to get as close": "abs(steps_needed(1) - 25) <= 2",
    "A rate near 5 is about as quick": "steps_needed(5) <= 4",
    "so it never settles": "[excess_by_step(rate)[20:].min() > 1e-3 for rate in (10, 11, 12)]",
    "wins by three patients": "round(len(y) * (accuracy.max() - model.score(X, y))) == 3",
    "says No to every woman": "sex_model.predict(sex[sex['Sex'] == 0]) == 0",
    "says No to everyone, though their probabilities differ": (
        "sugar.predict(age) == 0, sugar_prob.max() > 3 * sugar_prob.min(), sugar.coef_ > 0"
    ),
    "the closer the curve comes to a vertical step": "np.diff(list(steeper.values())) < -0.1",
}
