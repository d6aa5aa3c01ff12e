"""A screening test applied to a population."""

import math
from numbers import Real

from classlib.explore.marks import Axis, Spec, caption, headline, mark, panel, say, shape
from classlib.explore.slider import Slider, assemble, control, derived
from classlib.palette import CLASS_COLOURS, MUTED

_COLUMNS, _ROWS, _SQUARE = 125, 80, 3.6
_PEOPLE = _COLUMNS * _ROWS
_WIDTH, _HEIGHT = round(_COLUMNS * _SQUARE), round(_ROWS * _SQUARE)
_RAREST, _COMMONEST = 0.0001, 0.8

# In the order in which they fill the picture, which keeps the positive tests together.
_GROUPS = {
    "fn": ("with disease, missed", "#F2B98D"),
    "tp": ("with disease, found", CLASS_COLOURS[1]),
    "fp": ("without disease, false alarm", CLASS_COLOURS[0]),
    "tn": ("without disease, cleared", "#CFE3F0"),
}


def screening(
    sensitivity: float = 0.90, specificity: float = 0.97, prevalence: float = 0.001
) -> Slider:
    """Test 10,000 people, and see who is behind the positive results.

    The sliders are ``sensitivity``, ``specificity`` and ``log_prevalence``. The counts are
    rounded to whole people; the predictive values come from Bayes' theorem, with no such rounding.

    Parameters
    ----------
    sensitivity, specificity : float
        Where their sliders start, from 0.5 to 1.
    prevalence : float
        Where its slider starts, from 0.0001 to 0.8.

    Examples
    --------
    >>> figure = screening(prevalence=0.1)
    """
    _check_proportion("sensitivity", sensitivity, 0.5, 1)
    _check_proportion("specificity", specificity, 0.5, 1)
    _check_proportion("prevalence", prevalence, _RAREST, _COMMONEST)
    start = round(math.log10(prevalence), 1)
    rounded = "toNumber(format(pow(10, log_prevalence), '.2r'))"
    return assemble(
        "Ten thousand people as small squares, coloured by whether they have the disease and "
        "whether they test positive, with the four counts and the predictive values. Sliders set "
        "sensitivity, specificity and prevalence. When the disease is rare, most positives are "
        "false alarms.",
        [
            control("sensitivity", "sensitivity", sensitivity, 0.5, 1, 0.005),
            control("log_prevalence", "log₁₀ prevalence", start, -4, -0.1, 0.1),
            control("specificity", "specificity", specificity, 0.5, 1, 0.001),
            *derived(
                prevalence=f"log_prevalence == {start} ? {prevalence} : {rounded}",
                cases=f"round({_PEOPLE} * prevalence)",
                tp="round(cases * sensitivity)",
                fn="cases - tp",
                fp=f"round(({_PEOPLE} - cases) * (1 - specificity))",
                tn=f"{_PEOPLE} - cases - fp",
                ppv=_bayes("prevalence * sensitivity", "(1 - prevalence) * (1 - specificity)"),
                npv=_bayes("(1 - prevalence) * specificity", "prevalence * (1 - sensitivity)"),
            ),
        ],
        [_picture(), _results()],
        gap=35,
    )


def _bayes(right: str, wrong: str) -> str:
    """The chance that a result is right, from the chances of getting it rightly and wrongly."""
    return f"{right} / ({right} + {wrong})"


def _check_proportion(name: str, value: float, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= value <= high):
        raise ValueError(f"{name} must be a proportion from {low:g} to {high:g}, but is {value!r}.")


def _picture() -> Spec:
    layers = []
    # Each group is painted from the first square to its own last, and then painted over.
    for count in range(len(_GROUPS), 0, -1):
        groups = list(_GROUPS)[:count]
        people, colour = f"({' + '.join(groups)})", _GROUPS[groups[-1]][1]
        full = f"floor({people} / {_COLUMNS}) * {_SQUARE}"
        rest = f"{people} % {_COLUMNS} * {_SQUARE}"
        layers += [
            mark("rect", x=0, x2=_WIDTH, y=0, y2=full, pixels=True, color=colour),
            mark("rect", x=0, x2=rest, y=full, y2=f"{full} + {_SQUARE}", pixels=True, color=colour),
        ]
    mesh = "".join(f"M{i * _SQUARE:.1f} 0V{_HEIGHT}" for i in range(_COLUMNS))
    mesh += "".join(f"M0 {i * _SQUARE:.1f}H{_WIDTH}" for i in range(_ROWS))
    cases = say("Prevalence ", ("prevalence", ".3~p"), ": ", _people("cases"), f" in {_PEOPLE:,}")
    test = say("Sensitivity ", ("sensitivity", ".4~p"), ", specificity ", ("specificity", ".4~p"))
    layers += [
        shape(mesh, filled=False, color="white", strokeWidth=0.4),
        headline(cases),
        caption(test + " + '; a square is one person'", color=MUTED),
    ]
    return panel(_WIDTH, _HEIGHT, Axis(None, 0, 1), Axis(None, 0, 1), layers)


def _results() -> Spec:
    width, layers = 305, []
    results = [("PPV", "positive", "tp", "fp"), ("NPV", "negative", "tn", "fn")]
    for block, (name, result, right, wrong) in enumerate(results):
        top = 160 * block
        value = name.lower()
        digits = f"(abs({value} - 0.5) > 0.49 ? '.2%' : '.1%')"
        # Rounding must not turn "nearly all" into "all".
        percent = f"({value} < 1 && {value} > 0.9999 ? 'over 99.99%' : format({value}, {digits}))"
        tested = say("of the ", _people(f"{right} + {wrong}"), f" who test {result}")
        bar: Spec = {"x": 0, "y": top, "y2": top + 28, "pixels": True}
        layers += [
            headline(f"'{name} ' + {percent}", y=top - 40),
            caption(f"{say(_people(right), ' ')} + {tested}", y=top - 16),
            mark("rect", x2=width, color=_GROUPS[wrong][1], **bar),
            mark("rect", x2=f"{width} * {value}", color=_GROUPS[right][1], **bar),
        ]
        for line, group in enumerate((right, wrong)):
            words, colour = _GROUPS[group]
            y = top + 48 + 24 * line
            layers += [
                mark("point", x=8, y=y - 1, pixels=True, shape="square", size=240, color=colour),
                caption(say(_people(group), f" {words}"), x=24, y=y),
            ]
    layers.append(caption(say("Counts are rounded to whole people"), y=_HEIGHT - 8, color=MUTED))
    return panel(width, _HEIGHT, Axis(None, 0, 1), Axis(None, 0, 1), layers)


def _people(count: str) -> tuple[str, str]:
    return count, ",d"
