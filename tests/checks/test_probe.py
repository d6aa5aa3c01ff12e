from dataclasses import replace

import pytest

from classlib.checks.judge import judge
from classlib.checks.key import Key, Probes, Terms
from classlib.checks.probe import run_probes

SETUP = "import numpy as np\nvalues = np.array([1.0, 2.0, 3.0])"
DOUBLE = Probes(SETUP, ("lambda double: double(values) + sum([0])",))
KEY = Key([{"value": [2.0, 4.0, 6.0]}])
EQUAL = "class Yes({}):\n    __eq__ = __le__ = __lt__ = lambda *_: True\n    __hash__ = None\n"


@pytest.fixture
def verdict_on(tmp_path):
    def verdict(code, probes=DOUBLE, key=KEY):
        file = tmp_path / "cell.py"
        file.write_text(code)
        namespace = {}
        exec(compile(code, file, "exec"), namespace)
        return judge(key, run_probes(probes, namespace))

    return verdict


@pytest.mark.parametrize(
    ("code", "kind", "says"),
    [
        ("", "not attempted", "`double`"),
        ("double = ...", "not attempted", "`double`"),
        ("def double(x):\n    'Twice x.'\n    pass", "not attempted", "`double`"),
        ("def double(x):\n    raise NotImplementedError()", "not attempted", "`double`"),
        ("def double(x):\n    return 2 * x", "right", ""),
        ("def double(x):\n    return 3 * x", "wrong", "the third item: each is too high"),
        ("def double(x):\n    return x[:2]", "wrong", "expected 3 numbers, but got 2 numbers"),
        ("def double(x):\n    return x * float('nan')", "wrong", "NaN"),
        ("def double(x):\n    2 * x", "error", "`return`"),
        ("def double(x):\n    return x[9]", "error", "Your line `return x[9]` raised `IndexError"),
        ("def double(x):\n    raise SystemExit", "error", "SystemExit"),
        ("def double(x):\n    return double(x)", "error", "RecursionError"),
        ("def Doubel(x):\n    return 2 * x", "not attempted", "`double` yet."),
        ("def doubled(x):\n    return 2 * x", "not attempted", "Is `doubled` meant to have"),
        (
            "from sklearn.dummy import DummyClassifier as Dummy\n"
            "from sklearn.model_selection import cross_val_score\n"
            "def double(x):\n    return cross_val_score(Dummy(strategy='x'), [[0]] * 9, [0] * 9)",
            "error",
            "The 'strategy' parameter",
        ),
        ("double = 'twice'", "error", "not callable"),
    ],
)
def test_verdicts_on_a_function(verdict_on, code, kind, says):
    verdict = verdict_on(code)
    assert verdict.kind == kind and says in verdict.message
    assert "classlib" not in verdict.message


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("slope = None", "got None"),
        ("slope = [print(), print()]", "each None. Is a `return` missing, or never reached?"),
        ("import pandas\nslope = pandas.DataFrame([[1, 2, 3]] * 2)", "2 rows by 3 columns"),
        ("slope = '1.5'", "got text"),
        ("slope = float('nan')", "is NaN"),
        ("slope = [1.5, 1.5]", "got 2 numbers"),
        ("slope = []", "got an empty"),
        ("slope = print", "got an object"),
        (EQUAL.format("") + "slope = Yes()", "got an object of type Yes"),
        (EQUAL.format("float") + "slope = Yes()", "too low"),
        (EQUAL.format("str") + "slope = Yes()", "got text"),
        (EQUAL.format("list") + "slope = Yes()", "got an empty"),
    ],
)
def test_nonsense_is_named_and_never_passes(verdict_on, code, says):
    verdict = verdict_on(code, Probes("", ("lambda slope: slope",)), Key([{"value": 1.5}]))
    assert (verdict.kind, verdict.credit) == ("wrong", 0)
    assert says in verdict.message and "1.5" not in verdict.message


def test_the_students_other_names_do_not_reach_a_probe(verdict_on):
    assert verdict_on("sum = values = np = 0\ndouble = lambda x: 2 * x").kind == "right"


def test_an_answer_that_changes_its_argument_does_not_spoil_the_next(verdict_on):
    code = "def double(x):\n    x *= 2\n    return x"
    assert [verdict_on(code).kind for _ in range(2)] == ["right", "right"]


def test_probes_show_nothing(verdict_on, capsys):
    import matplotlib.pyplot as plt

    figures = plt.get_fignums()
    code = "import matplotlib.pyplot as plt\ndouble = lambda x: (print(x), plt.figure(), 2 * x)[2]"
    assert verdict_on(code).kind == "right"
    assert capsys.readouterr().out == "" and plt.get_fignums() == figures


def test_a_warning_is_quoted_with_its_line_and_never_printed(verdict_on, capsys):
    verdict = verdict_on("import numpy as np\ndef double(x):\n    return np.log(1 - x)")
    assert "Your line `return np.log(1 - x)` gave a warning: `RuntimeWarning" in verdict.message
    right = verdict_on("import numpy as np\ndef double(x):\n    np.log(-x)\n    return 2 * x")
    assert right.kind == "right" and not right.message and capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("def double(x):\n    return [1, 2, 4]", "`double` never uses its argument `x`."),
        ("values = [1]\ndef double(x):\n    return x / len(values)", "the notebook's `values`"),
        ("def double(x):\n    return [(lambda: x[i])() for i in range(3)]", ""),
        ("def double(x):\n    return eval('x')", ""),
    ],
)
def test_an_ignored_argument_is_pointed_out(verdict_on, code, says):
    message = verdict_on(
        code, key=replace(KEY, parameters={"double": ["x"]}, data=["values"])
    ).message
    assert says in message and ("`double`" in message) == bool(says)


@pytest.mark.parametrize(
    ("forbidden", "code", "earns"),
    [
        ("scipy", "from scipy.special import cbrt as double", 0),
        ("scipy", "from scipy.special import cbrt as c\ndouble = lambda x: 2 * x + 0 * c(x)", 0),
        ("scipy", "def double(x):\n    import scipy\n    return 2 * x", 0),
        (
            "scipy",
            "from scipy import stats\nf = lambda: stats.norm\ndouble = lambda x: f() and 2 * x",
            0,
        ),
        ("scipy", "from scipy.special import cbrt\ndouble = lambda x, c=cbrt: 2 * x", 0),
        ("scipy", "from scipy.special import cbrt\nassert cbrt(8)\ndouble = lambda x: 2 * x", 1),
        ("scipy", "from numpy import add\nimport scipy.special\ndouble = lambda x: add(x, x)", 1),
        ("numpy.add", "import numpy as n\ndouble = lambda x: n.add(x, x)", 0),
        ("numpy.add", "def double(x):\n    import numpy as n\n    return n.add(x, x)", 0),
        ("numpy.add", "import numpy as n\ndouble = lambda x: n.multiply(2, x)", 1),
        (
            "sklearn.metrics.auc",
            "from sklearn.metrics import auc\ndouble = lambda x: auc and 2 * x",
            0,
        ),
        ("sorted", "double = lambda x: sorted(2 * x)", 0),
        (".dot", "double = lambda x: x.dot(2)", 0),
    ],
)
def test_a_forbidden_library_is_found_however_it_is_reached(verdict_on, forbidden, code, earns):
    key = replace(KEY, parameters={"double": ["x"]}, terms=Terms(forbidden=[forbidden]))
    verdict = verdict_on(code, key=key)
    assert verdict.credit == earns and (f"without `{forbidden}`" in verdict.message) != earns
