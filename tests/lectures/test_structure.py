"""What every lecture holds, as it is saved."""

import json
import re
from functools import cache

import nbformat
import pytest

from classlib.site.outline import read_lecture
from classlib.site.timetable import timetable
from tests.lectures.numbers_in_text import prose, sections
from tests.lectures.running import FOLDER, NAMES, outputs, read

SLIDERS = {
    "01_knn": "neighbours",
    "02_sigmoid": "logistic_curve",
    "03_fitting": "descent",
    "04_inference": "three_scales",
    "05_boundaries": "regularisation",
    "06_multiclass": "softmax",
    "07_bayes": "screening",
    "08_roc": "threshold",
}
CASE_STUDY = "09_case_study"
FOLDED_ANSWER = re.compile(r"<details><summary>Answer</summary>\n\n.+\n\n</details>", re.DOTALL)
# What the original lectures teach, and so must be on a slide that is shown in class.
TAUGHT_IN_CLASS = {
    "01_knn": ["indicator", "misclassification rate", "tied vote", "one-hot", "Manhattan"],
    "02_sigmoid": ["Nominal", "Ordinal", "midpoint", "log-odds"],
    "03_fitting": [
        "Bernoulli",
        "log-loss",
        "Least squares",
        "contingency table",
        "Bayes classifier",
    ],
    "04_inference": [
        *["Fisher information", "hypothesis test", "confidence interval", "bootstrap"],
        *["Multiple logistic regression", "design matrix", "multicollinear", "confounder"],
        *["interaction", "Overfitting"],
    ],
    "05_boundaries": ["circle", "ridge", "normal prior", 'penalty="l1"', "random splits"],
    "06_multiclass": ["reference class", "One-vs-rest", "Multinomial", "inference", "Softmax"],
    "07_bayes": ["total probability", "overdiagnosis", "PPV", "theorem for classes"],
    "08_roc": ["confusion matrix", "ROC", "AUC", "Linear discriminant analysis"],
}


@pytest.fixture(params=NAMES)
def name(request):
    return request.param


@pytest.fixture
def cells(name):
    return read(name).cells


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def for_students(cells):
    return [cell for cell in cells if slide_type(cell) != "notes"]


def shown_in_class(name):
    taught = [part for part in read_lecture(FOLDER / f"{name}.ipynb").sections if not part.reading]
    shown = [cell for part in taught for cell in for_students(part.cells)]
    return "\n".join(cell.source for cell in shown if slide_type(cell) != "skip")


@cache
def anchors(name):
    """The headings of a notebook, as JupyterLab links to them."""
    return [
        title.replace(" ", "-") for title in re.findall(r"(?m)^#+ (.+)", prose(read(name).cells))
    ]


def test_no_lecture_goes_untested():
    assert sorted(path.stem for path in FOLDER.glob("*.ipynb")) == [*NAMES, "glossary"]


def test_is_a_valid_notebook_under_one_and_a_half_megabytes(name):
    nbformat.validate(read(name))
    assert (FOLDER / f"{name}.ipynb").stat().st_size < 1_500_000


def test_opens_with_a_question_and_its_outcomes(name, cells):
    assert cells[0].source.startswith(f"# {int(name[:2])}. ") and "?" in cells[0].source
    outcomes = for_students(cells)[1].source.partition("### By the end you can")[2]
    assert outcomes.count("\n- ") >= 3


def test_closes_with_takeaways_and_a_link_to_its_exercise(name, cells):
    assert sections(cells)["Takeaways"][0].source.count("\n- ") >= 3
    if name != CASE_STUDY:
        assert f"(../exercises/ex{name[:2]}/ex{name[:2]}.ipynb)" in prose(cells)


def test_ends_with_questions_whose_answers_explain_every_option(cells):
    title, questions = list(sections(cells).items())[-1]
    assert title == "Check yourself" and len(questions) in (4, 5)
    for question in questions:
        asked, answer = question.source.split("<details>")
        options = re.findall(r"(?m)^- \*\*([A-D])\.\*\*", asked)
        assert len(options) >= 3 and slide_type(question) == "skip"
        assert sorted(re.findall(r"(?m)^(?:- )?\*\*([A-D])\.?\*\*", answer)) == options


def test_a_student_reads_a_sentence_before_and_after_every_code_cell(cells):
    read_by_students = for_students(cells)
    code = [i for i, cell in enumerate(read_by_students) if cell.cell_type == "code"]
    for i in code:
        before, after = read_by_students[i - 1], read_by_students[i + 1]
        assert before.cell_type == "markdown", read_by_students[i].source
        assert not before.source.splitlines()[-1].startswith("#"), before.source
        # The first cell only loads things, and has nothing to comment on.
        if i != code[0]:
            assert after.cell_type == "markdown" and not after.source.startswith("#"), after.source


def test_draws_a_figure_in_plain_view_with_the_ordinary_tools(cells):
    assert any(
        "image/png" in output.get("data", {})
        and "hide-input" not in cell.metadata.get("tags", [])
        and not re.search(r"classlib\.|explore\.", cell.source)
        for cell in cells
        for output in cell.get("outputs", [])
    )


def test_the_case_study_uses_classlib_only_to_load_the_data():
    code = "\n".join(cell.source for cell in read(CASE_STUDY).cells if cell.cell_type == "code")
    assert re.findall(".*classlib.*", code) == ["from classlib import load_heart"]


def test_asks_for_four_predictions_each_with_a_folded_answer(cells):
    asked = [cell for cell in cells if "**Predict.**" in cell.source]
    assert len(asked) >= 4 and all(FOLDED_ANSWER.search(cell.source) for cell in asked)


def test_a_prediction_on_a_slide_has_a_note_and_nothing_that_gives_it_away(cells):
    presented = [cell for cell in cells if slide_type(cell) != "skip"]
    for i, cell in enumerate(presented):
        if "**Predict.**" in cell.source:
            after = [slide_type(each) for each in presented[i + 1 : i + 3]]
            assert after[0] == "notes" or after == ["fragment", "notes"], cell.source


@pytest.mark.parametrize(("name", "slider"), SLIDERS.items())
def test_presents_its_slider_in_class_and_says_what_to_try(name, slider, cells):
    assert f"explore.{slider}(" in shown_in_class(name)
    first = next(i for i, cell in enumerate(cells) if f"explore.{slider}(" in cell.source)
    assert "Try these:" in cells[first - 1].source


@pytest.mark.parametrize(("name", "terms"), TAUGHT_IN_CLASS.items())
def test_the_syllabus_is_taught_in_class(name, terms):
    shown = shown_in_class(name)
    assert [term for term in terms if term not in shown] == []


def test_every_figure_has_alt_text(cells):
    pictures = [out for out in outputs(cells) if "image/png" in out.get("data", {})]
    assert len(pictures) >= 3
    assert all(len(out.metadata["image/png"]["alt"].split()) >= 10 for out in pictures)


def test_the_unit_fits_five_classes_and_its_core_fits_two():
    lectures = [read_lecture(FOLDER / f"{name}.ipynb") for name in NAMES]
    classes, short = timetable(lectures), timetable(lectures, core=True)
    assert (len(classes), len(short)) == (5, 2)
    assert all(each.minutes <= 70 for each in classes + short)


def test_every_note_is_kept_from_the_audience(cells):
    assert all(slide_type(cell) == "notes" for cell in cells if "Speaker note" in cell.source)


@pytest.mark.parametrize("name", [*NAMES, "glossary"])
def test_links_resolve_to_their_headings(name, cells):
    links = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(cells))
    assert links
    for file, heading in set(links):
        assert not file or (FOLDER / file).is_file(), file
        assert not heading or heading in anchors(file.removesuffix(".ipynb") or name), heading


def test_saved_outputs_come_from_one_clean_run(cells):
    counts = [cell.execution_count for cell in cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert not [o for o in outputs(cells) if o.output_type == "error" or o.get("name") == "stderr"]


def test_outputs_show_no_machine_path_or_stray_object(cells):
    for output in outputs(cells):
        data = {
            kind: shown for kind, shown in output.get("data", {}).items() if "image" not in kind
        }
        text = output.get("text", "") + json.dumps(data)
        assert not re.search(r"/(home|Users|tmp|root|work|usr|opt)/|site-packages|[A-Z]:\\\\", text)
        assert not re.search(r" at 0x|dtype|<Axes|np\.float", text)
