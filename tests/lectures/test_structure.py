"""What every lecture holds, as it is saved."""

import json
import re

import nbformat
import pytest

from tests.lectures.numbers_in_text import sections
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
FOLDED_ANSWER = re.compile(r"<details><summary>Answer</summary>\n\n.+\n\n</details>$", re.DOTALL)
TIMED_NOTE = re.compile(r"\*\*Speaker note \(([\d.]+) min\)\.\*\* \S")


@pytest.fixture(params=NAMES)
def name(request):
    return request.param


@pytest.fixture
def cells(name):
    return read(name).cells


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def minutes(cells):
    notes = [cell for cell in cells if slide_type(cell) == "notes"]
    return sum(float(TIMED_NOTE.match(note.source)[1]) for note in notes)


def is_reading(section):
    return "reading" in section[0].metadata.get("tags", [])


def test_no_lecture_goes_untested():
    assert sorted(path.stem for path in FOLDER.glob("*.ipynb")) == NAMES


def test_is_a_valid_notebook_under_one_and_a_half_megabytes(name):
    nbformat.validate(read(name))
    assert (FOLDER / f"{name}.ipynb").stat().st_size < 1_500_000


def test_opens_with_a_question_and_its_outcomes(name, cells):
    assert cells[0].source.startswith(f"# {int(name[:2])}. ") and "?" in cells[0].source
    assert cells[1].source.startswith("### By the end you can")
    assert cells[1].source.count("\n- ") >= 3


def test_closes_with_takeaways_and_a_link_to_its_exercise(name, cells):
    takeaways = sections(cells)["Takeaways"][0].source
    assert takeaways.count("\n- ") >= 3
    assert f"(../exercises/ex{name[:2]}/ex{name[:2]}.ipynb)" in takeaways


def test_asks_for_four_predictions_each_with_a_folded_answer_and_a_note(cells):
    asked = [i for i, cell in enumerate(cells) if "**Predict.**" in cell.source]
    assert len(asked) >= 4
    for i in asked:
        assert FOLDED_ANSWER.search(cells[i].source)
        # Anything else would show beside the question, and could give the answer away.
        after = [slide_type(cell) for cell in cells[i + 1 : i + 3]]
        assert after[0] == "notes" or after == ["fragment", "notes"], cells[i].source


def test_presents_its_slider_in_class(name, cells):
    presented = [part for part in sections(cells).values() if not is_reading(part)]
    assert any(f"explore.{SLIDERS[name]}(" in cell.source for part in presented for cell in part)


def test_every_figure_has_alt_text(cells):
    pictures = [out for out in outputs(cells) if "image/png" in out.get("data", {})]
    assert len(pictures) >= 3
    assert all(len(out.metadata["image/png"]["alt"].split()) >= 10 for out in pictures)


def test_takes_20_to_25_minutes_without_its_exercise(cells):
    taught = [part for title, part in sections(cells).items() if not title.startswith("Exercise")]
    assert 20 <= sum(map(minutes, taught)) <= 25
    assert all(map(minutes, taught))


def test_every_note_is_kept_from_the_audience(cells):
    assert all(slide_type(cell) == "notes" for cell in cells if "Speaker note" in cell.source)


def test_links_resolve(cells):
    markdown = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\(([^)]+)\)", markdown)
    assert links and [link for link in links if not (FOLDER / link).is_file()] == []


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
