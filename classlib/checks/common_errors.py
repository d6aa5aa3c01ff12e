"""What the errors that beginners meet most often in NumPy, pandas and scikit-learn mean."""

import re

_ADVICE = {
    "truth value of an? (array|Series|DataFrame)": (
        "`if`, `and` and `or` need a single True or False. For a whole array, use `np.where`, `&` "
        "or `|`, with brackets round each comparison."
    ),
    r"bitwise_xor|'r?xor_?'|for \^:": "In Python a power is written `**`, and `^` is not one.",
    r"bitwise_(and|or)|'r?(and|or)_'|for [&|]:": (
        "`&` and `|` are worked out before `<` and `==`, so put brackets round each comparison."
    ),
    "could not be broadcast": (
        "Print the `.shape` of each array in that line. A sum or maximum of each row fits its "
        "table only with `keepdims=True`."
    ),
    "Expected (2D array|a 2-dimensional)": (
        'The predictors must be a table even if there is one: `data[["x"]]` or `x.reshape(-1, 1)`.'
    ),
    r"^KeyError: (np.int\d+\()?-?\d+\)?$|None of \[(Range)?Index": (
        "If that is a Series or DataFrame, `[...]` looks up labels. Positions need `.iloc[...]`."
    ),
    "unsupported operand.*'list'|can't multiply sequence|bad operand.*'list'": (
        "Arithmetic works on each item of an array, but not of a list. Use `np.array(...)`."
    ),
    "'(builtin_function_or_)?method'": "A method needs `()` after its name to be called.",
    r"'(numpy\.\w+|int|float|Series|DataFrame|tuple)' object is not callable": (
        "`a(b)` calls `a`. A product needs `*`, an index needs `[...]`, and `.shape` no brackets."
    ),
}


def advice_on(error: str) -> str:
    """The usual remedy for an error given as "Type: message", or nothing."""
    return next((advice for sign, advice in _ADVICE.items() if re.search(sign, error)), "")
