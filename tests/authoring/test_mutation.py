"""The build names what a test lets through, and makes up mistakes of its own."""

import re

import nbformat
import pytest

from classlib.checks.judge import judge
from classlib.checks.probe import load_givens, run_probes
from classlib.checks.source import read_questions
from classlib.cli import main
from tests.authoring.notebooks import edit, write_source

SETUP = "import pandas as pd\nkm = pd.Series([1.0, 4, 9])\nnames = pd.Series(['a', 'b', 'c'])"
SOLUTION = """def far(km, limit):
    given = limit + 0
    ### BEGIN SOLUTION
    known = km.dropna()
    return (known >= limit).mean()
    ### END SOLUTION"""
ONE = 'check("far", lambda far: far(km, 3))'
GAPS = "lambda far: far(pd.Series([2, None, 5, 7, 8]), 7)"
BOTH = f'check("far", lambda far: far(km, 3), {GAPS})'


def hidden(*lines):
    return "\n".join(["\n### BEGIN HIDDEN TESTS", *lines, "### END HIDDEN TESTS"])


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "solutions/quiz/quiz.ipynb"


@pytest.fixture
def named(path, capsys):
    def build(test, solution=SOLUTION, *options):
        """The names that the build lists, by the first word of their heading."""
        if test:
            write_source(path, SETUP, (solution, test, 2))
        assert main(["build", *options]) == 0
        lists = re.findall(r"ipynb, \w+\. (\w+).*\n((?:  - .*\n)+)", capsys.readouterr().err)
        return {heading: set(re.findall('"(.*)"', names)) for heading, names in lists}

    return build


def test_one_input_lets_much_through_until_another_is_added(named, path):
    expected = {"a constant result", "known > limit", "without .dropna()"}
    assert named(ONE) == {"Still": expected} == named("", "", "--check")
    assert "dropna" not in (path.parents[2] / "exercises/quiz/quiz.ipynb").read_text()
    assert named(BOTH) == {}


def test_an_argument_that_never_varies(named):
    test = 'check("far", lambda far: far(km, 7), ' + GAPS + ")"
    assert named(test) == {"Still": {"limit ignored"}}


def test_a_global_that_stands_in_for_an_argument(named):
    solution = "def pick(names, rows):\n    return names[rows.index].tolist()"
    test = (
        'check("pick", lambda pick: pick(names[:2], km[:2]), lambda pick: pick(names[2:], km[2:]))'
    )
    assert "the global names for names" in named(test, solution)["Still"]


def test_a_mutant_can_be_declared_harmless_and_a_stale_declaration_is_named(named, path):
    test = 'check("far", lambda far: far(km, 3), lambda far: far(km[1:], 9))'
    assert named(test + hidden('check.harmless("without .dropna()")')) == {}
    edit(path, "km[1:], 9", "km.reindex([1, 2, 3]), 9")
    assert named("") == {"Declared": {"without .dropna()"}}


def test_a_slip_that_only_the_unseen_input_shows(named, path):
    expected = {"known > limit", "without .dropna()", "km with missing values"}
    assert named(ONE + hidden(f"check.unseen({GAPS})")) == {"Passes": expected}
    (question,) = read_questions(nbformat.read(path, 4).cells).values()
    assert question.key.varied[1] == "`km` (another length, missing values) and `limit` (larger)"


def test_a_mutant_that_never_ends_is_not_a_survivor(named):
    solution = (
        "def halvings(n):\n    k = 0\n    while n > 1:\n        n, k = n // 2, k + 1\n    return k"
    )
    test = 'check("halvings", lambda halvings: halvings(2), lambda halvings: halvings(9))'
    assert named(test, solution) == {}


def test_a_value_is_right_however_it_was_reached(named):
    assert named('check("far")', "far = (km.dropna() >= 3).mean()") == {}
    test = 'check("far", lambda far: len(far))'
    assert named(test, "far = km.sort_values(ascending=False)")["Still"] >= {
        "without .sort_values()"
    }


@pytest.mark.parametrize(
    ("edits", "says", "credit"),
    [
        ({".mean()": ".sum()"}, "A count.", 0.75),
        ({".mean()": ".sum()", ">=": "<"}, "two slips.\nA count.\nThe near ones.", 0.25),
        ({">=": ">"}, "where two values are exactly equal", 0),
    ],
)
def test_slips_that_nobody_declared_are_recognised(named, path, edits, says, credit):
    mistakes = [
        'check.mistake("count", "A count.", points=1.5, replace={".mean()": ".sum()"})',
        'check.mistake("near", "The near ones.", points=1, replace={">=": "<"})',
    ]
    third = ", lambda far: far(pd.Series(range(23)), 5))"  # counts are thin evidence
    named(BOTH.replace("7, 8]", "7, 8, 9]")[:-1] + third + hidden(*mistakes))
    (question,) = read_questions(nbformat.read(path, 4).cells).values()
    code, namespace = question.solution, dict(load_givens(SETUP))
    for old, new in edits.items():
        code = code.replace(old, new)
    exec(code, namespace)
    verdict = judge(question.key, run_probes(question.probes, namespace))
    assert says in verdict.message and verdict.credit == credit


def test_a_working_holds_the_solutions_values_and_none_of_its_code(named, path):
    example = "lambda far: far(pd.Series([1, None, 6]), 5)"
    working = "{len(known)} are known: {known.tolist()}."
    named(BOTH + hidden(f"check.example({example}, working={working!r})"))
    (question,) = read_questions(nbformat.read(path, 4).cells).values()
    assert question.key.examples[0].working == "`2` are known: `[1, 6]`."
