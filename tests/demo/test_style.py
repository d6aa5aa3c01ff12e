import random

import numpy as np

from classlib.demo.style import Habits, disguise, print_for_return, restyle

CODE = """\
def f(x, k):
    seen = []
    limit = 2
    for _ in range(k):
        x = 3 * (x - 1) + np.sum(x > limit) * len(seen)
        seen.append(eval("limit") * -np.abs(x[0] / 7))
    return seen.pop() - len(seen) * 2, (k > 5 and 1 / (k - 3))"""


def run(code):
    space = {"np": np}
    exec(code, space)
    return space["f"](np.array([1.0, 4.0]), 3)


def test_styles_differ_and_compute_the_same():
    rng = random.Random(0)
    versions = [restyle(CODE, Habits.draw(rng), rng) for _ in range(100)]
    assert len(set(versions)) > 90
    versions += [disguise(version, rng) for version in versions]
    assert {run(version) for version in versions} == {run(CODE)}


def test_printing_for_returning_loses_the_result():
    assert run(print_for_return(CODE)) is None
    assert print_for_return('choice = "C"') is None
