"""The unit's reference figures, worked out apart from the notebooks.

Each maps an expression over a lecture's own variables to the figures that it must give, to one
unit in the last digit. Whole numbers are exact, and "± d" at the end sets another tolerance.
"""

FIGURES = {
    "01_knn": {
        "heart.shape, y.sum(), heart[['Ca', 'Thal']].isna().sum()": "303 14 139 4 2",
        "heart[['Age', 'MaxHR', 'Chol']].sum()": "16495 45331 74748",
        "training[10], training[50], training[150]": "0.72 0.71 0.70 ± 0.03",
        "training[303]": "0.5413",
        "mixed, len(counts), ceiling": "47 91 0.7492",
        "len(shuffled), np.mean(shuffled)": "200 0.68",
        "np.ptp(shuffled) > 0.05, max(shuffled) <= ceiling, training[1] <= ceiling": "1 1 1",
        "np.ptp(regressor.predict(ages)), regressor.predict(ages)[0] * 303": "0.000000 45331.000",
    },
    "02_sigmoid": {
        "line.intercept_, line.coef_": "1.8205 -0.009102",
        "fitted.min(), fitted.max()": "-0.018 1.174",
    },
    "03_fitting": {
        "exact.intercept_, exact.coef_": "6.32495 -0.043411",
        "beta": "6.32495 -0.043411",
        "-negative_log_likelihood(b0, b1)": "-180.4511",
        "patient, model.predict_proba(patient)[:, 1]": "200 0.0865",
        "-b0 / b1": "145.70",
        "model.score(X, y), accuracy.idxmax(), accuracy.max()": "0.6997 147 0.7096",
        "by_sex[['No', 'Yes']]": "72 25 92 114",
        "by_sex['log-odds'][0], np.diff(by_sex['log-odds'])": "-1.05779 1.27220",
        "sex_model.intercept_, sex_model.coef_": "-1.058 1.272",
    },
    "04_inference": {
        "rate_fit.bse": "0.984367 0.006510",
        "np.sqrt(np.diag(np.linalg.inv(information)))": "0.984367 0.006510",
        "np.exp(rate_fit.params['MaxHR']), np.exp(wald)": "0.9575 0.9454 0.9698",
        "ratios['MaxHR, per 10'][0]": "0.6478",
        "sex_fit.bse": "0.232140 0.271165",
        "ratios['Sex, per 1']": "3.5687 2.0975 6.0719",
        "risk[1] / risk[0]": "2.15",
        "both_fit.params": "5.601857 -0.045089 1.406210",
        "model.intercept_, model.coef_": "5.601857 -0.045089 1.406210",
        "adjusted.loc['Sex'].iloc[:3]": "4.0805 2.2631 7.3573",
        "cross_fit.params": "2.904284 -0.026607 5.417970 -0.027089",
        "cross_fit.pvalues['MaxHR:Sex'], statistic, p_value": "0.0624 3.426 0.0642",
        "twice['Sex'].corr(twice['MaxHR'])": "-0.049",
        "pooled": "3.14",
        "pd.Series(row_for('Chol', 'Chol'))[1:]": "0.003339 0.142",
        "pd.Series(row_for('Chol', 'Chol + Sex'))[1:]": "0.006388 0.009",
        "row_for('Age', 'Age')['coef']": "0.051986",
        "row_for('Age', 'Age + MaxHR')['coef']": "0.019706",
    },
    "05_boundaries": {
        "pd.DataFrame(shrunk).loc['L2']": "-0.363 -0.822 -0.970 -0.987",
        "pd.DataFrame(shrunk).loc['L1']": "0 -0.788 -0.970 -0.987",
        "predictors.shape": "303 13",
    },
    "06_multiclass": {
        "counts": "49 3 45 102 1 103",
        "[each.intercept_ for each in ovr.estimators_]": "0.0206 -3.4447 -0.1446",
        "[each.coef_ for each in ovr.estimators_]": "-0.0400 -1.8783 0.1446",
        "multi.intercept_": "0.9595 -1.8337 0.8743",
        "multi.coef_": "0.57895 -1.25281 0.67386",
        "predicted['one-vs-rest']": "0.5052 0.0309 0.4639 0.4951 0.0049 0.5000",
        "predicted['multinomial']": "0.5052 0.0309 0.4639 0.4951 0.0049 0.5000",
        "ovr.predict(groups), multi.predict(groups)": "0 2 0 2",
        "gap.max()": "0.021",
        "len(known), ordinal_fit.params['Age']": "299 0.0997",
    },
    "07_bayes": {
        "sensitivity, specificity, prevalence": "0.9000 0.9700 0.00100",
        "tp / (tp + fp), tn / (tn + fn)": "0.02915 0.999897",
    },
    "08_roc": {
        "errors.loc[0.5]": "132 32 56 83",
        "errors.index[0], errors.iloc[0]": "0.4587 122 42 47 92",
        "errors.loc[0.75]": "157 7 89 50",
        "[roc_auc_score(y, scores[each]) for each in terms]": "0.630 0.745 0.783 0.789",
        "wins": "0.789",
    },
}

# Where we differ from the original slides: their figures, and where those come from.
DIFFERENCES = {
    "01_knn": {
        "training[10], training[50], training[150]": "0.7162 0.7063 0.6997 ± 0.03",
        "min(shuffled) < 0.6931 < max(shuffled)": "1",
    },
    "02_sigmoid": {"0.5 + 2 * np.gradient(expit(z), z).max(), expit(2)": "1.00 0.88"},
    "03_fitting": {
        "liblinear('MaxHR')": "6.30193 -0.043260",
        "negative_log_likelihood(*liblinear('MaxHR')) > negative_log_likelihood(*beta)": "1",
        "liblinear('MaxHR', 'Sex')": "5.58662 -0.044964 1.400790",
        "accuracy.max() > model.score(X, y)": "1",
    },
    "05_boundaries": {
        # The raw coefficient all but vanishes only if the intercept is penalised too.
        "raw_coefficient('liblinear', 0.01)": "0.00",
        "raw_coefficient('newton-cholesky', 0.01)": "-0.043",
        "1 / (2 * implied_lambda(0.1, 0)), 1 / implied_lambda(0.1, 1)": "0.10000 0.10000",
    },
    "06_multiclass": {
        "softmax(ovr.decision_function(woman)[0])": "0.532 0.017 0.451",
        "softmax(multi.decision_function(woman)[0])": "0.5052 0.0309 0.4639",
    },
    "08_roc": {
        "confusion_matrix(y, prob >= 0.75)[0], confusion_matrix(y, prob >= 0.72)[0]": "157 7 156 8"
    },
}
