FURTHER_WORK = """
def covers_truth(seed):
    fit = sm.Logit(np.random.default_rng(seed).binomial(1, prob), predictors).fit(disp=False)
    return abs(fit.params[1] - truth) < 1.96 * fit.bse[1]

def inflation(seed):
    again = heart.assign(Again=heart["MaxHR"] + np.random.default_rng(seed).normal(0, 2, len(y)))
    fit = sm.Logit(y, sm.add_constant(again[["MaxHR", "Again"]])).fit(disp=False)
    return fit.bse["MaxHR"] / rate_fit.bse["MaxHR"]

def harm_of_noise(seed):
    noise = np.random.default_rng(seed).normal(size=(len(y), 60))
    padded = np.column_stack([heart[["MaxHR", "Sex"]], noise])
    run = cross_validate(model, padded, y, cv=folds, scoring="neg_log_loss")
    return -run["test_score"].mean() - losses.loc[0, "cross-validated"]

coverage = np.mean([covers_truth(seed) for seed in range(1000)])
"""

WORKED = {
    "303 26% 55%": "len(heart), risk",
    "−0.0434 0.0065": "rate_fit.params['MaxHR'], rate_fit.bse['MaxHR']",
    "1.96 −1.96": "chi2.ppf(0.95, 1) ** 0.5, -chi2.ppf(0.95, 1) ** 0.5",
    "0.0005": "0.001 / 2",
    "4% 35% 42%": "1 - np.exp(b1), 1 - np.exp(10 * b1), 10 * (1 - np.exp(b1))",
    "0.258 0.347 1.24 2.24": "risk[0], odds[0], odds[1], 1 + odds[1]",
    "0.64": "np.exp(10 * refits).mean()",
    "0.64 4.08 2.3 7.4": "adjusted['odds ratio'], adjusted.iloc[1, 1:3]",
    "3.57": "odds[1] / odds[0]",
    "−0.049 0.996": "twice[['Sex', 'Again']].corrwith(twice['MaxHR'])",
    "9 0.3 0.7 5.4": "(0.9 / 0.1) / (0.5 / 0.5), (0.1 + 0.5) / 2, (0.5 + 0.9) / 2, "
    "(0.7 / 0.3) / (0.3 / 0.7)",
    "−0.0537": "cross_fit.params['MaxHR'] + cross_fit.params['MaxHR:Sex']",
    "200": "-cross_fit.params['Sex'] / cross_fit.params['MaxHR:Sex']",
}

CHOSEN = "1000 95% 2.5% 0.05 130 0.03 1.8 3.6"

CLAIMS = {
    "much narrower": "np.divide(rise(heart, shifts[::24]), rise(heart[::4], shifts[::24])) > 2.5",
    "about 95% of their intervals covered it": "abs(coverage - 0.95) < 0.015",
    "nearly agree": "abs(np.exp(10 * percentile) - np.exp(10 * wald)) < 0.03",
    "about ten times what it was": "[8 < inflation(seed) < 12 for seed in range(20)]",
    "Neither reading is now significant": "twice_fit.pvalues[['MaxHR', 'Again']] > 0.05",
    "The sum of the two coefficients is still well estimated": (
        "twice_fit.t_test('MaxHR + Again = 0').sd < 1.05 * rate_fit.bse['MaxHR']"
    ),
    "Our men reach slightly lower heart rates": (
        "-4 < np.diff(heart.groupby('Sex')['MaxHR'].mean())[0] < 0"
    ),
    "women have higher cholesterol than men": "np.diff(heart.groupby('Sex')['Chol'].mean()) < 0",
    "The training log-loss falls steadily while the cross-validated log-loss rises": (
        "np.diff(losses['training']) < 0, np.diff(losses['cross-validated'][::2]) > 0, "
        "[harm_of_noise(seed) > 0.05 for seed in range(10)]"
    ),
}
