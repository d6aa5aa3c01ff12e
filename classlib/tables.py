"""Results as labelled tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from classlib.inputs import (
    as_binary,
    check_rows,
    listing,
    match_classes,
    read_labels,
    text_response,
)


def odds_ratio_table(
    result: Any, *, per: Mapping[str, float] | None = None, level: float = 0.95
) -> pd.DataFrame:
    """Turn the coefficients of a logistic regression into odds ratios with Wald intervals.

    The intercept is left out: it gives odds, not a ratio of odds.

    Parameters
    ----------
    result : statsmodels result
        A fitted ``Logit``, or a binomial ``GLM`` with the logit link.
    per : dict, optional
        The step that a term's ratio refers to, where it is not 1: ``{"MaxHR": 10}``.
    level : float, default 0.95
        The confidence level.

    Returns
    -------
    DataFrame
        One row per term, with the columns ``odds ratio``, ``lower 95%``, ``upper 95%``
        (or the `level` given) and ``p-value``.

    Examples
    --------
    >>> import statsmodels.formula.api as smf
    >>> from classlib import load_heart
    >>> heart = load_heart().eval("y = (AHD == 'Yes')").astype({"y": int})
    >>> result = smf.logit("y ~ MaxHR + Sex", heart).fit(disp=False)
    >>> odds_ratio_table(result, per={"MaxHR": 10}).round(2)
                    odds ratio  lower 95%  upper 95%  p-value
    MaxHR (per 10)        0.64       0.56       0.73      0.0
    Sex                   4.08       2.26       7.36      0.0
    """
    _check_logistic(result)
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, as in level=0.95, but is {level}.")
    keep = np.ptp(result.model.exog, axis=0) > 0
    terms = [name for name, kept in zip(result.model.exog_names, keep, strict=True) if kept]
    per = per or {}
    for term, step in per.items():
        if term not in terms:
            raise ValueError(f"per names {term!r}, but the model's terms are {terms}.")
        if step == 0 or not np.isfinite(step):
            raise ValueError(f"per[{term!r}] must be a step such as 10, but is {step}.")
    steps = np.array([per.get(term, 1) for term in terms])
    ends = np.sort(np.asarray(result.conf_int(alpha=1 - level))[keep] * steps[:, None], axis=1)
    return pd.DataFrame(
        {
            "odds ratio": np.exp(np.asarray(result.params)[keep] * steps),
            f"lower {100 * level:g}%": np.exp(ends[:, 0]),
            f"upper {100 * level:g}%": np.exp(ends[:, 1]),
            "p-value": np.asarray(result.pvalues)[keep],
        },
        index=[f"{term} (per {per[term]:g})" if term in per else term for term in terms],
    )


def _check_logistic(result: Any) -> None:
    from statsmodels.discrete.discrete_model import Logit
    from statsmodels.genmod.families import Binomial, links

    if hasattr(result, "endog"):
        raise ValueError("This model is not fitted. Pass the result of its .fit().")
    model = getattr(result, "model", result)
    family = getattr(model, "family", None)
    # Probit and other links are subclasses of the logit link, hence the exact type.
    binomial_logit = isinstance(family, Binomial) and type(family.link) is links.Logit
    if not (isinstance(model, Logit) or binomial_logit):
        raise TypeError(
            "Odds ratios with intervals need a binary logistic regression from statsmodels, "
            f"not this {type(model).__name__}. Fit one with smf.logit('y ~ x', data).fit()."
        )
    if text_response(model):
        raise ValueError(
            f"The response is not coded 0/1, so statsmodels has modelled the odds of "
            f"{model.endog_names[0]}. Code it as whole numbers, 1 for the event, and fit again."
        )
    if model.k_constant and np.ptp(model.exog, axis=0).all():
        raise ValueError(
            "This model has a term for every group and no intercept, so those terms are odds, "
            "not odds ratios. Fit it again with an intercept."
        )
    # A GLM reports success on separated classes, once its predictions stop changing.
    separated = np.allclose(result.predict(), model.endog, atol=1e-6) and model.df_resid > 0
    if separated or not getattr(result, "converged", True):
        raise ValueError(
            "This fit did not converge, so its odds ratios mean nothing. Look for a predictor "
            "that separates the classes, or fit again with a larger maxiter."
        )


@dataclass(frozen=True, repr=False, eq=False)
class ConfusionTable:
    """What `confusion_table` returns. A notebook shows both parts side by side.

    Attributes
    ----------
    counts : DataFrame
        True classes in rows and predicted classes in columns. Of two classes the negative
        comes first, so ``counts.to_numpy().ravel()`` is TN, FP, FN, TP.
    fractions : dict
        Each rate's numerator and denominator, by name.
    rates : Series
        Shares between 0 and 1, by name. A rate with nothing to divide by is NaN.
    """

    counts: pd.DataFrame
    fractions: Mapping[str, tuple[int, int]]

    @property
    def rates(self) -> pd.Series:
        shares = {name: _share(*fraction) for name, fraction in self.fractions.items()}
        return pd.Series(shares, name="rate")

    def __repr__(self) -> str:
        return f"{self.counts}\n\n{self.rates.to_string(float_format='{:.3f}'.format)}"

    def _repr_html_(self) -> str:
        binary = self.counts.shape == (2, 2)
        kinds = iter(["TN", "FP", "FN", "TP"] if binary else [""] * self.counts.size)
        head = "".join(f'<th scope="col">{escape(name)}</th>' for name in self.counts)
        counts = "".join(
            _html_row(name, [f"{next(kinds)} <b>{count:,}</b>" for count in row])
            for name, row in self.counts.iterrows()
        )
        rates = "".join(
            _html_row(
                name, [f"{part:,} / {whole:,}", f"<b>{part / whole:.3f}</b>" if whole else "–"]
            )
            for name, (part, whole) in self.fractions.items()
        )
        table = '<table class="dataframe" style="margin:0;width:auto;font-size:1.1em">'
        return (
            '<div style="display:flex;flex-wrap:wrap;gap:1em 3em;align-items:flex-start">'
            f"{table}<thead><tr><td></td>{head}</tr></thead><tbody>{counts}</tbody></table>"
            f"{table}<tbody>{rates}</tbody></table></div>"
        )


def confusion_table(
    y_true: ArrayLike, y_pred: ArrayLike, *, positive: object = None
) -> ConfusionTable:
    """Count true against predicted classes, and work out the usual rates.

    Parameters
    ----------
    y_true, y_pred : array-like of labels
        1, True and Yes count as one class, so `y_pred` can be ``probability >= 0.5``.
    positive : label, optional
        Needed for two classes other than 0/1, False/True or No/Yes.

    Returns
    -------
    ConfusionTable
        Its ``counts``, and its ``rates``: sensitivity, specificity, false positive rate,
        false negative rate, PPV, NPV and accuracy. With more than two classes, the rates are
        each class's recall and the accuracy.

    Examples
    --------
    >>> table = confusion_table(["No", "No", "Yes", "Yes"], [False, True, True, True])
    >>> table.counts
                predicted No  predicted Yes
    actual No              1              1
    actual Yes             0              2
    >>> float(table.rates["specificity"])
    0.5
    """
    from sklearn.metrics import confusion_matrix

    actual = read_labels(y_true, "y_true")
    predicted = read_labels(y_pred, "y_pred", allow_one_class=True)
    check_rows({"y_true": y_true, "y_pred": y_pred})
    if len(actual.classes) > 2:
        actual = actual.among(predicted.classes) or actual
    places = match_classes(predicted.classes, actual.classes)
    if places is None:
        raise ValueError(
            f"y_pred holds {listing(predicted.classes)}, but y_true holds "
            f"{listing(actual.classes)}. Give the predictions the same labels as the truth."
        )
    order = list(range(len(actual.classes)))
    if len(order) == 2 or positive is not None:
        last = as_binary(actual, "y_true", positive).positive
        order = [1 - last, last]
    counts = confusion_matrix(actual.codes, np.array(places)[predicted.codes], labels=order)
    classes = [actual.classes[code] for code in order]
    frame = pd.DataFrame(
        counts,
        index=[f"actual {label}" for label in classes],
        columns=[f"predicted {label}" for label in classes],
    )
    return ConfusionTable(frame, _fractions(counts.tolist(), classes))


def _fractions(counts: list[list[int]], classes: list[Any]) -> dict[str, tuple[int, int]]:
    right = [row[i] for i, row in enumerate(counts)]
    accuracy = {"accuracy": (sum(right), sum(map(sum, counts)))}
    if len(classes) > 2:
        rows = zip(classes, right, counts, strict=True)
        return {f"recall of {label}": (hits, sum(row)) for label, hits, row in rows} | accuracy
    (tn, fp), (fn, tp) = counts
    return {
        "sensitivity": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "false positive rate": (fp, tn + fp),
        "false negative rate": (fn, tp + fn),
        "PPV": (tp, tp + fp),
        "NPV": (tn, tn + fn),
    } | accuracy


def _share(part: int, whole: int) -> float:
    return part / whole if whole else np.nan


def _html_row(name: object, cells: list[str]) -> str:
    data = "".join(f"<td>{cell}</td>" for cell in cells)
    return f'<tr><th scope="row">{escape(str(name))}</th>{data}</tr>'
