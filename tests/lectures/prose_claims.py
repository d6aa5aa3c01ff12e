"""What the lectures say in words, as expressions over their own variables.

WORKED holds the figures that prose quotes and the section does not print: each must be a rounding
of its expression. A number written inside an expression is one of the example's inputs.
CHOSEN holds the other inputs, and the options of a question: numbers that no result decides.
CLAIMS holds statements about a result or a picture, with the conditions that make them true.
"""

_PATIENTS = {"303": "len(heart)"}
_BY_SEX = {"26% 55%": "y.groupby(heart['Sex']).mean()"}

WORKED = {
    "01_knn": _PATIENTS
    | {
        "13": "heart.shape[1] - 1",
        "100 0.8": "patient, knn.predict_proba(patient)[:, 1]",
        "164 179 0.92 16": "(rare == 0).sum(), len(rare), 1 - rare.mean(), 31 // 2 + 1",
        "0.08": "rare.mean()",
        "71 202 6.2": "x.min(), x.max(), heart['Oldpeak'].max()",
        "10% 32% 79%": "0.1 ** (1 / np.array([1, 2, 10]))",
        "0.75": "ceiling",
    },
    "02_sigmoid": {
        "2.5": "(codings['ours']['statistics'] + codings['ours']['computing']) / 2",
        "150 0.015 0.88": "9 / 0.06, abs(-0.06) / 4, expit(2)",
        "0.3 0.7": "0.5 + logit([0.3, 0.7]) / 4",
        "0.67 0.89 1.6": "expit(logit([0.5, 0.8]) + np.log(2)), 2 * 0.8",
        "0.55 0.04 0.15": "np.exp(-0.6), steps['probability'].diff()[[1, 3]]",
        "38": "bins['size'].mean()",
    },
    "03_fitting": _PATIENTS
    | _BY_SEX
    | {
        "0.252 0.049 0.05": "0.7 * 0.6 * (1 - 0.4), 0.99 * 0.99 * (1 - 0.95), 1 - 0.95",
        "0.958 145.7": "np.exp(b1), -b0 / b1",
        "−2.36 0.095 1.095": "score_at_200, np.exp(score_at_200), 1 + np.exp(score_at_200)",
        "0.09 9%": "expit(b0 + b1 * 200), model.predict_proba(patient)[:, 1]",
        "74% 25": "1 - by_sex['share'][0], by_sex['ill'][0]",
        "25": "steps_to_two_decimals(newton=False)",
    },
    "04_inference": _PATIENTS
    | _BY_SEX
    | {
        "1.96 0.0005": "chi2.ppf(0.95, 1) ** 0.5, 0.001 / 2",
        "4% 35% 42%": "1 - np.exp(slope), 1 - np.exp(10 * slope), 10 * (1 - np.exp(slope))",
        "0.64": "np.exp(10 * slopes).mean()",
        "0.64 4.08 2.3 7.4": "adjusted['odds ratio'], adjusted.iloc[1, 1:3]",
        "3.57": "odds[1] / odds[0]",
        "9 0.3 0.7 5.4": "(0.9 / 0.1) / (0.5 / 0.5), (0.1 + 0.5) / 2, (0.5 + 0.9) / 2, "
        "(0.7 / 0.3) / (0.3 / 0.7)",
        "−0.0537": "cross_fit.params['MaxHR'] + cross_fit.params['MaxHR:Sex']",
        "200": "-cross_fit.params['Sex'] / cross_fit.params['MaxHR:Sex']",
    },
    "05_boundaries": {
        "2 9 44": "[fit[-1].coef_.size for fit in fits.values()]",
        "0.7 200": "np.log(2), len(X_train)",
        "23": "heart['MaxHR'].std()",
        "13 22": "predictors.shape[1], path.shape[1]",
    },
    "06_multiclass": {
        "49 45 102 103": "counts[[0, 2]]",
        "1.98 0.505 0.031 0.464": "97 / counts.loc['women', 0], counts.loc['women'] / 97",
        "−0.04 −1.88 0.14": "[fit.coef_ for fit in ovr.estimators_]",
        "7.39 1.00 2.72 11.11": "np.exp([2, 0, 1]), np.exp([2, 0, 1]).sum()",
        "0.665 0.090 0.245": "softmax([12, 10, 11])",
        "0.4": "1 - 0.3 - 0.3",
        "0.579 0.674 1.96": "multi.coef_[[0, 2]], np.exp(multi.coef_[2])",
        "1.10": "(103 / 102) / (45 / 49)",
        "2.7": "np.exp(10 * ordinal_fit.params['Age'])",
        "0.95 65": "ordinal_fit.predict(ages)[0].max(), ordinal_fit.predict(ages)[1].idxmax()",
        "0.2": "np.ceil(10 * ordinal_fit.predict(ages)[0].min()) / 10",
    },
    "07_bayes": {
        "0.55 0.77": "heart['ExAng'][y == 1].mean(), y[heart['ExAng'] == 1].mean()",
        "100,000 99.9%": "cancer + no_cancer, 1 - 0.001",
        "0.97085 0.000103": "fp / (tp + fp), fn / (tn + fn)",
        "29 6%": "tp / (tp + fp) / 0.001, 2 * tp / (tp + fp)",
        "999 0.083": "(1 - 0.99) * no_cancer, tp / (tp + 999)",
        "9 0.032": "(0.99 - 0.90) * cancer, 0.99 * cancer / (0.99 * cancer + fp)",
        "30 900 0.47": "0.90 / (1 - 0.97), 30 * 30, 900 / (900 + 999)",
        "46%": "y.mean()",
        "3": "100 * tp / (tp + fp)",
    },
    "08_roc": _PATIENTS
    | {
        "164 139 115": "(y == 0).sum(), y.sum(), (prob >= 0.5).sum()",
        "16 13": "few_y.sum() * (1 - few_y).sum(), 16 * roc_auc_score(few_y, few_prob)",
        "0.2 0.25 0.8": "1 / (1 + price[1, 0]), 1 / price[1, 0], 1 - 0.2",
        "0.7 1.2": "1 - 0.3, price[1, 0] * 0.3",
    },
}

CHOSEN = {
    "03_fitting": "0.5 20",
    "06_multiclass": "0.5",
    "07_bayes": "50% 100%",
}

CLAIMS = {
    "01_knn": {
        "Of the ten patients nearest to 100, eight have disease": (
            "x.between(94.5, 105.5).sum() == 10, y[x.between(94.5, 105.5)].sum() == 8"
        ),
        # Exactly eight are that near, so the example does not hang on the order of tied rows.
        "split four against four": (
            "x.between(120, 122).sum() == 8, y[x.between(120, 122)].sum() == 4"
        ),
        "grows smoother and flatter as k rises": (
            "np.diff([np.ptp(fit.predict_proba(rates)[:, 1]) for fit in by_k.values()]) < 0"
        ),
        "finds cases at the price of false alarms": "(share <= 0.5).all(), found > 0, alarms > 0",
        "Cholesterol has the largest spread": "five.std().idxmax() == 'Chol'",
        "five predictors do worse than one": (
            "cross_val_score(raw, five, y, cv=folds).mean() "
            "< cross_val_score(raw, X, y, cv=folds).mean() < scores.mean()"
        ),
        "no two patients coincide": "not five.duplicated().any(), accuracy['training'][0] == 1",
        "many values do about equally well": "np.ptp(accuracy['cross-validated'][3:8]) < 0.04",
        "collapses to the baseline": (
            "abs(accuracy['cross-validated'][-1] - (1 - y_train.mean())) < 0.01"
        ),
        "no cause for alarm": "abs(tested - search.best_score_) < 2 * error",
    },
    "02_sigmoid": {
        "our line says computing and hers says statistics": (
            "[round(np.polyval(np.polyfit(hours['hours'], major.map(code), 1), 14)) == code[says] "
            "for code, says in zip(codings.values(), ['computing', 'statistics'])]"
        ),
        "It passes through every bar": "abs(bin_miss) < 2 * bin_error",
    },
    "03_fitting": {
        "Two get the loss right to two decimals": "steps_to_two_decimals(newton=True) == 2",
        "add up to the number of patients who have the disease": (
            "np.isclose(model.predict_proba(X)[:, 1].sum(), y.sum())"
        ),
        "wins by three patients": "round(len(y) * (accuracy.max() - model.score(X, y))) == 3",
        "says No to every woman": "sex_model.predict(sex[sex['Sex'] == 0]) == 0",
        "everyone gets No, though their probabilities differ": (
            "sugar.predict(age) == 0, np.ptp(sugar_prob) > 0.1"
        ),
        "the closer the curve comes to a vertical step": (
            "np.diff([fit.coef_[0, 0] for fit in steeper.values()]) < -0.1"
        ),
    },
    "04_inference": {
        "is much narrower": (
            "np.divide(*[rise_in_loss(rows, [-0.01, 0.01]) for rows in samples.values()]) > 2.5"
        ),
        "enclose about nine tenths of it": (
            "round(np.mean((wald[0] < slopes) & (slopes < wald[1])), 1) == 0.9, "
            "np.mean(slopes < wald[0]) > np.mean(slopes > wald[1])"
        ),
        "nearly ten times what it was": "9 < twice_fit.bse['MaxHR'] / rate_fit.bse['MaxHR'] < 10",
        "The sum of the two slopes is still well estimated": (
            "twice_fit.t_test('MaxHR + Again = 0').sd < 1.05 * rate_fit.bse['MaxHR']"
        ),
        "women have higher cholesterol than men": (
            "np.diff(heart.groupby('Sex')['Chol'].mean()) < 0"
        ),
        "The training loss falls steadily while the cross-validated loss rises": (
            "np.diff(losses['training']) < 0, np.diff(losses['cross-validated'][::2]) > 0"
        ),
    },
    "05_boundaries": {
        "A straight, rising line": "b1 < 0 < b2",
        "Degree 8, both times": (
            "by_degree['training log-loss'].idxmin() == "
            "by_degree['held-out log-loss'].idxmax() == 8"
        ),
        "Degree 3 is best on new points": (
            "by_degree['held-out log-loss'].idxmin() == "
            "by_degree['held-out accuracy'].idxmax() == 3"
        ),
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
            "- by_degree.loc[3, 'held-out log-loss']) < 0.01"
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
    },
    "06_multiclass": {
        "Only four patients are in class 1": "(ecg == 1).sum() == 4",
        "The totals need repair": "totals.max() > 1.05",
        "rows that add up to zero": "np.isclose([multi.intercept_.sum(), multi.coef_.sum()], 0)",
        "up at the lower right, flat in the middle, and down at the top": (
            "three.predict(pd.DataFrame({'MaxHR': [190, 130, 140], 'Oldpeak': [0, 2, 6]})) "
            "== ['up', 'flat', 'down'], winning.min() < 0.5"
        ),
        "Neither contrast is two standard errors from zero": (
            "contrast_fit.tvalues.loc['Sex'].abs() < 2"
        ),
        "These equal the two separate fits": (
            "np.isclose(contrast_fit.params.loc['Sex'], np.log([49 / 306, 103 * 49 / (102 * 45)]))"
        ),
        "This needs four parameters": "len(ordinal_fit.params) == 4",
        "those of two and three keep rising": "ordinal_fit.predict(ages)[[2, 3]].diff()[1:] > 0",
    },
    "07_bayes": {
        "Of the 99,900, 2,997 test positive and 96,903 negative": (
            "np.isclose([tp, fn, fp, tn], [90, 10, 2997, 96903])"
        ),
        "The first two columns stay put": "swept[['sensitivity', 'specificity']].std() < 1e-12",
        "two alarms in three are real": "abs(rates(y.mean())['PPV'] - 2 / 3) < 0.02",
        "only one in eight or nine is": "8 < 1 / rates(0.05)['PPV'] < 9",
    },
    "08_roc": {
        "we miss two in five of the ill": "round(np.mean(prob[y == 1] < 0.5), 1) == 0.4",
        "up, up, right, up, right, up, right, right": (
            "4 * np.diff(tpr) == [1, 1, 0, 1, 0, 1, 0, 0], np.diff(tpr) + np.diff(fpr) == 0.25"
        ),
        "The differences are small and change sign": (
            "lead.min() < 0 < lead.max(), abs(lead.mean()) < 0.02"
        ),
        "Seven predictors score higher on unseen patients": (
            "[roc_auc_score(y, each) > roc_auc_score(y, prob) for each in unseen.values()]"
        ),
        "minimum near a threshold of 0.2, and is much higher at 0.5": (
            "abs(cost.idxmin() - 0.2) < 0.1, cost[0.5] > 1.25 * cost[0.2]"
        ),
        "The ROC curve cannot see the prevalence": (
            "np.isclose(roc_auc_score(y, held), roc_auc_score(y, held, sample_weight=clinic))"
        ),
        "The plain model follows the diagonal. The weighted one lies well below it": (
            "abs(grouped['plain'] - grouped['plain'].index) < 0.05, "
            "grouped['class-weighted'] < grouped['class-weighted'].index - 0.05"
        ),
    },
}
