"""Students' own words. A sentence takes one phrase from each row, so few come out alike."""

import random

_REMARKS = (
    ("Checked", "Compared", "Tried", "Reworked", "Went through", "Tidied", "Debugged", "Rewrote"),
    ("this", "it", "my code", "the steps", "the last line", "the shapes", "the order", "all this"),
    ("with", "against", "using", "after rereading", "beside", "following"),
    ("the lecture", "the example", "my notes", "the docs", "the slides", "the exercise"),
    ("twice", "on paper", "today", "on Sunday", "in section", "by hand", "again", "last night"),
)
_DOUBTS = (
    ("I am", "I am still", "I was", "I remain", "For now I am", "At first I was"),
    ("unsure", "curious", "wondering", "not certain", "puzzled", "undecided"),
    ("whether", "if", "how far", "why"),
    ("this", "the pattern", "the same", "our conclusion", "that reading", "the effect"),
    ("holds", "survives", "carries over", "would appear", "stays true", "shows up"),
    ("elsewhere", "in new data", "with more rows", "in another year", "in a larger sample"),
)


def remark(rng: random.Random) -> str:
    return " ".join(map(rng.choice, _REMARKS))


def afterthought(rng: random.Random) -> str:
    return " ".join(map(rng.choice, _DOUBTS)) + "."
