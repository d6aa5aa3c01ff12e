"""Each lecture, run afresh, against the reference figures and against its own prose."""

import socket

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.lectures import numbers_in_text as text
from tests.lectures.claims import CHOSEN, CLAIMS, FURTHER_WORK, WORKED
from tests.lectures.reference_figures import DIFFERENCES, FIGURES
from tests.lectures.running import NAMES, read, run


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """A function from a lecture's name to its run. Each runs once, in an empty folder."""
    runs = {}

    def get(name):
        if name not in runs:
            expressions = [*FIGURES.get(name, {}), *DIFFERENCES.get(name, {})]
            expressions += [*WORKED[name].values(), *CLAIMS[name].values()]
            folder = tmp_path_factory.mktemp(name)
            runs[name] = run(read(name), folder, FURTHER_WORK[name], expressions)
        return runs[name]

    return get


def rows(table):
    return [
        pytest.param(name, left, right, id=f"{name}: {left[:50]}")
        for name, entries in table.items()
        for left, right in entries.items()
    ]


@pytest.mark.parametrize("name", NAMES)
def test_runs_offline_with_no_error_or_warning(fresh, name):
    assert fresh(name).complaints() == []


@pytest.mark.parametrize(("name", "expression", "figures"), rows(FIGURES) + rows(DIFFERENCES))
def test_results_match_the_reference_figures(fresh, name, expression, figures):
    figures, _, slack = figures.partition("±")
    expected = [
        pytest.approx(float(each), abs=float(slack or text.last_digit(each) * ("." in each)))
        for each in figures.split()
    ]
    assert fresh(name).numbers(expression) == expected


@pytest.mark.parametrize("name", NAMES)
def test_every_number_in_the_prose_is_computed_nearby_or_worked_here(fresh, name):
    worked = " ".join([*WORKED[name], *WORKED[name].values(), CHOSEN[name]])
    assert text.unsupported(fresh(name).cells, text.numbers_in(worked)) == []


@pytest.mark.parametrize(("name", "figures", "expression"), rows(WORKED))
def test_numbers_worked_in_the_prose_are_right(fresh, name, figures, expression):
    lecture = fresh(name)
    for written, number in zip(figures.split(), lecture.numbers(expression), strict=True):
        assert written in text.NUMBER.findall(text.prose(lecture.cells))
        assert text.rounds_to(number, written), f"{written} is {number}"


@pytest.mark.parametrize(("name", "words", "conditions"), rows(CLAIMS))
def test_what_the_prose_says_of_a_result_is_true(fresh, name, words, conditions):
    lecture = fresh(name)
    assert words in text.prose(lecture.cells)
    assert set(lecture.numbers(conditions)) == {1}


def test_a_warning_an_error_and_a_hidden_connection_are_noticed(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        sources = [
            "import warnings; warnings.warn('stale')",
            "1 / 0",
            f"import socket\ntry: socket.socket().connect({ours.getsockname()})\nexcept OSError: 0",
        ]
        notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
        warning, error, connection = run(notebook, tmp_path).complaints()
    assert "stale" in warning and "ZeroDivisionError" in error and "network" in connection


@pytest.mark.parametrize(
    ("sentence", "stale"),
    [
        ("The slope is −0.043, or 0.04 down, for 46% of 1,200.", []),
        ("The slope is −0.044.", ["−0.044"]),
        ("The share is −0.46, or 47%, of 1,201.", ["1,201", "47%", "−0.46"]),
        ("## Elsewhere\n\nThe share is 0.46.", ["0.46"]),
    ],
)
def test_a_stale_number_is_noticed(sentence, stale):
    printed = new_output("stream", text="slope -0.0434, share 0.4587 of 1200")
    cells = [new_code_cell("report()", outputs=[printed]), new_markdown_cell(sentence)]
    assert [written for _, written in text.unsupported(cells)] == stale
