"""Three linear predictors and their softmax."""

from classlib.explore.marks import (
    Axis,
    Spec,
    caption,
    headline,
    live,
    mark,
    named_ticks,
    panel,
    say,
    table,
    text,
)
from classlib.explore.slider import Slider, assemble, control, derived
from classlib.palette import CLASS_COLOURS, MUTED

_CLASSES = range(3)


def softmax() -> Slider:
    """Set three linear predictors, and watch them become probabilities.

    The sliders are ``score_0``, ``score_1``, ``score_2`` and ``shift``, which is added to all
    three and leaves the probabilities as they were.

    Examples
    --------
    >>> figure = softmax().at(score_0=2, shift=-1)
    """
    z = "zs[datum.k]"
    probability = f"exp({z}) / total"
    winner = "class ' + indexof(zs, top) + ' wins'"
    return assemble(
        "Bars for three classes: their linear predictors, the exponentials of those, and the "
        "exponentials divided by their sum, which are probabilities. Sliders set each linear "
        "predictor; a fourth adds the same amount to all three, which leaves the probabilities "
        "unchanged.",
        [
            *(
                control(f"score_{k}", f"z of class {k}", start, -3, 3, 0.1)
                for k, start in enumerate((2, 0, 1))
            ),
            control("shift", "add to all three", 0, -2, 2, 0.1),
            *derived(
                zs=f"[{', '.join(f'round(10 * (score_{k} + shift)) / 10' for k in _CLASSES)}]",
                total=" + ".join(f"exp(zs[{k}])" for k in _CLASSES),
                top="max(zs[0], zs[1], zs[2])",
                tied="indexof(zs, top) != lastindexof(zs, top)",
            ),
        ],
        [
            _bars("Linear predictors, z", say("any real numbers"), z, z, ".1f", Axis("", -6, 6)),
            _bars(
                "Exponentials",
                say("positive; they sum to ", ("total", ".2f")),
                f"exp({z})",
                f"exp({z}) / max(exp(top), 8)",
                ".2f",
                Axis(None, 0, 1.12),
            ),
            _bars(
                "Probabilities",
                f"'they sum to 1; ' + (tied ? 'a tie' : '{winner})",
                probability,
                probability,
                ".3f",
                Axis("", 0, 1.12, {"values": [0, 0.5, 1], "grid": True}),
            ),
        ],
        gap=58,
    )


def _bars(title: str, note: str, value: str, height: str, style: str, up: Axis) -> Spec:
    rows = table(k=_CLASSES, colour=CLASS_COLOURS[:3])
    colour = live("datum.colour")
    layers = [
        mark("rect", rows, x="datum.k - 0.35", x2="datum.k + 0.35", y=0, y2=height, color=colour),
        mark("rule", x=-0.5, x2=2.5, y=0, color=MUTED),
        text(say((value, style)), rows, x="datum.k", y=f"max({height}, 0)", dy=-11, fontSize=18),
        headline(say(title)),
        caption(note, color=MUTED),
    ]
    across = Axis("", -0.5, 2.5, named_ticks({k: f"class {k}" for k in _CLASSES}))
    return panel(215, 230, across, up, layers)
