"""`classlib build`, on the assignment that docs/authoring.md has an instructor write."""

import re
import shutil

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from classlib.authoring.saving import editing
from classlib.checks.judge import judge
from classlib.checks.source import read_questions
from classlib.cli import main
from classlib.errors import CourseError
from tests.authoring.notebooks import BLOCKS, edit, typed

SOURCE, RELEASE = "solutions/quiz1/quiz1.ipynb", "exercises/quiz1/quiz1.ipynb"
LECTURE = "lectures/01_a.ipynb"


@pytest.fixture
def quiz(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / SOURCE).parent.mkdir(parents=True)
    cells = [
        typed(BLOCKS[0], "setup"),
        new_markdown_cell("Write `baseline(y)`."),
        typed(BLOCKS[1], "baseline_answer", solution=True, locked=False),
        typed(BLOCKS[2], "baseline", grade=True, points=2),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / SOURCE)
    return tmp_path


def check_answer(quiz, code, capsys):
    mine = quiz / "mine.ipynb"
    shutil.copy(quiz / RELEASE, mine)
    edit(mine, "# YOUR CODE HERE", code)
    capsys.readouterr()
    main(["check", str(mine)])
    return capsys.readouterr().out


def test_following_the_page(quiz, capsys):
    assert main(["build", "quiz1"]) == 0
    released = (quiz / RELEASE).read_text()
    assert "bincount" not in released and "labels[40:]" not in released
    # The wine data has 71 rows of its commonest class, among 178.
    assert "Passes the public check" in check_answer(quiz, "return 71 / 178", capsys)

    edit(quiz / SOURCE, "    return counts.max() / len(y)", BLOCKS[3])
    assert main(["build"]) == 1
    assert '"a loop": this right alternative is refused' in capsys.readouterr().err
    edit(quiz / SOURCE, "        return max(np.mean(y == label) for label in set(y))", BLOCKS[4])
    assert main(["build"]) == 0
    assert "That is a number of rows" in check_answer(quiz, "return 1 - 71", capsys)


def test_only_what_changed_is_stale(quiz, capsys):
    def stale():
        capsys.readouterr()
        status = main(["build", "--check"])
        listed = re.findall(r"- (.*)", capsys.readouterr().err)
        assert status == bool(listed) and main(["build"]) == 0
        return listed

    keys, release = f"the keys of {SOURCE}", "exercises/quiz1"
    assert stale() == ["nbgrader_config.py", keys, release]
    ids = [cell.id for cell in nbformat.read(quiz / SOURCE, 4).cells]
    assert stale() == []
    edit(quiz / SOURCE, "Write ", "Now write ")
    assert stale() == [release]
    edit(quiz / RELEASE, "Now write ", "Edited by mistake: ")
    assert stale() == [release]
    edit(quiz / SOURCE, "[40:]", "[50:]")
    assert stale() == [keys, release]
    edit(quiz / SOURCE, "Now write ", "From data.csv, write ")
    (quiz / "solutions/quiz1/data.csv").write_text("1")
    assert stale() == [keys, release]
    assert [cell.id for cell in nbformat.read(quiz / SOURCE, 4).cells] == ids


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('{" / len(y)": ""}', '{"len(y)": "y.size"}', "this mistake earns points"),
        ('{" / len(y)": ""}', '{"len(y)": "len(y) + 0.0015"}', "within twice the tolerance"),
        ('{" / len(y)": ""}', '{"size": ""}', "which is not in the solution"),
        ('{" / len(y)": ""}', '{"return": "return )"}', "its code stops before any check"),
        ("labels[40:]", "labels[::-1]", "give the public example's result"),
        ("np.bincount(y)", "np.bincount(z)", "NameError"),
        ("counts.max() / len(y)", "np.nan / len(y)", "must give finite numbers"),
        ("import load_wine", "import load_beer", "cell 1 stops with ImportError"),
        ("atol=0.001", "tol=0.001", "line 4, check.tolerance"),
        ("check.tolerance(atol=0.001)", "assert True", "in a cell of their own"),
        ("### BEGIN HIDDEN TESTS\n", "", "needs one `### END HIDDEN TESTS` after each"),
        ("### END HIDDEN TESTS", "", "needs one `### END HIDDEN TESTS` after each"),
        ("### BEGIN HIDDEN", "check.hints('a')\n### BEGIN HIDDEN", "students would see line 2"),
        ("Write `", "### Begin solution\nSecret.\n### End solution\n`", "would hide nothing"),
        ("Write `", "### BEGIN SOLUTION\nSecret.\n### END SOLUTION\n`", "Manually graded answer"),
        (
            "Write `",
            "### BEGIN SOLUTION\n### END SOLUTION\n- Says so. (1 point)\n\n`",
            "a rubric after",
        ),
        (
            "check.hints(",
            "check.example(lambda baseline: baseline([0]), working='{n}')\ncheck.hints(",
            "{n} in an example's working",
        ),
        ("labels[40:]", "np.random.randint(0, 3, 97)", "depends on chance"),
        ("load_wine().target", "np.random.permutation(load_wine().target)", "depends on chance"),
        ("### BEGIN HIDDEN TESTS", "### BEGIN HIDEN TESTS", "Write `### BEGIN HIDDEN TESTS`"),
        ("labels[40:]", "np.load('../../unseen.npy')", "FileNotFoundError"),
        ("labels[40:]", "np.load(ABSOLUTE)", "is outside the assignment's folder"),
        ("labels[40:]", "np.load('private/none.npy')", "Only check.unseen can read private/"),
        ("baseline(labels))", "baseline(np.load('private/a')))", "students would see a probe"),
        ("check.hints(", "check.forbid('nunpy')\ncheck.hints(", 'cannot look for "nunpy"'),
        ("check.hints(", "check.forbid('numpy.bincount')\ncheck.hints(", "the solution is refused"),
        ("check.hints(", "check.parts({'a': 1})\ncheck.hints(", "add up to the cell's 2"),
        ("check.hints(", "check.parts({'a': 1, 'b': 1})\ncheck.hints(", "must name each key"),
        ("    see=", "    points=3,\n    see=", "at most the cell's 2"),
        ("[40:]))", "[40:]), truth=lambda: labels)", "every probe needs one"),
        ("baseline(labels[40:])", "baseline", "gives a function, which cannot be compared"),
        ('hints("Which', 'hints(["a"], "Which', "with no list"),
        ("lambda baseline: baseline(labels))", "baseline(labels))", "must be a lambda"),
    ],
)
def test_a_faulty_question_is_refused_and_nothing_is_written(quiz, capsys, old, new, says):
    np.save(quiz / "unseen.npy", [0, 0, 1])
    edit(quiz / SOURCE, old, new.replace("ABSOLUTE", repr(str(quiz / "unseen.npy"))))
    before = (quiz / SOURCE).read_bytes()
    assert main(["build"]) == 1
    message = capsys.readouterr().err
    assert says in message and "quiz1.ipynb" in message
    assert (quiz / SOURCE).read_bytes() == before and not (quiz / RELEASE).exists()


def test_two_cells_with_one_id_are_refused(quiz, capsys):
    with editing(quiz / SOURCE) as notebook:
        notebook.cells.append(typed("more = 1", "setup"))
    assert main(["build"]) == 1
    assert "cell 5 (`more = 1`) has the ID setup" in capsys.readouterr().err


@pytest.mark.parametrize(
    "name",
    ["unseen.csv", "answers.py", "key/wine.csv", ".a/b", "quiz1-Copy1.ipynb", "worked.ipynb"],
)
def test_a_file_that_students_are_not_told_of_is_not_released(quiz, capsys, name):
    edit(quiz / SOURCE, "Write ", "## End of part 1\nFrom wine.csv, write ")
    assert main(["build"]) == 0
    edit(quiz / SOURCE, "check.tolerance(", f"# {name}\ncheck.tolerance(")
    (file := (quiz / SOURCE).parent / name).parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell("71 / 178")]), file)
    if "Copy" in name:
        shutil.copy(quiz / SOURCE, file)
    assert main(["build"]) == 1 and f"\n  - {name}\n" in capsys.readouterr().err
    assert [path.name for path in (quiz / RELEASE).parent.iterdir()] == ["quiz1.ipynb"]


def test_files_that_the_notebook_names_are_released_and_none_that_it_writes(quiz):
    names = ["tools.py", "images/1.png", "data/wine.csv", "my fig.png", "more/a.csv"]
    for name in names:
        (file := (quiz / SOURCE).parent / name).parent.mkdir(exist_ok=True)
        file.write_text("")
    edit(quiz / SOURCE, "Write ", "`images/`, `data/wine.csv`, `import tools`. Write ")
    edit(quiz / SOURCE, "Write ", "![](my%20fig.png) `os.listdir('more')`. Write ")
    edit(quiz / SOURCE, "    counts = ", "    open('counts.txt', 'w').close()\n    counts = ")
    assert main(["build"]) == 0
    folder = (quiz / RELEASE).parent
    released = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    assert released == {"quiz1.ipynb", *names}


def test_a_students_copy_whose_source_is_gone_is_named(quiz, capsys):
    shutil.copytree((quiz / SOURCE).parent, quiz / "solutions/quiz2")
    (own := quiz / "exercises/own/own.ipynb").parent.mkdir(parents=True)
    nbformat.write(new_notebook(), own)
    assert main(["build"]) == 0 and (quiz / "exercises/quiz2").exists()
    (quiz / "solutions/quiz2/quiz1.ipynb").unlink()
    assert main(["build"]) == 1
    assert capsys.readouterr().err.endswith("source back.\n  - exercises/quiz2\n")


def test_an_assignment_can_be_added_to_a_folder_that_init_made(quiz):
    assert main(["init", "."]) == 0
    shutil.rmtree(quiz / "lectures")
    assert main(["build"]) == 0
    assert (quiz / "exercises/ex01/ex01.ipynb").exists()


def test_grading_waits_for_a_build_after_the_tolerance_has_changed(quiz, capsys):
    assert main(["build"]) == 0
    edit(quiz / SOURCE, "atol=0.001", "atol=0.01")
    assert main(["grade", "quiz1"]) == 1
    assert "has changed since its key was made" in capsys.readouterr().err


def test_a_question_that_leans_on_an_earlier_answer_is_refused(quiz, capsys):
    answer = "### BEGIN SOLUTION\nerrors = 1 - baseline(labels)\n### END SOLUTION"
    with editing(quiz / SOURCE) as notebook:
        notebook.cells.append(typed(answer, "errors_answer", solution=True, locked=False))
        notebook.cells.append(typed('check("errors")', "errors", grade=True, points=1))
    assert main(["build"]) == 1
    assert '"count for proportion": it also costs the question errors' in capsys.readouterr().err


def test_a_lecture_gets_its_outputs_and_a_failing_one_is_kept(quiz, capsys):
    (quiz / "lectures").mkdir()
    nbformat.write(new_notebook(cells=[new_code_cell("6 * 7")]), quiz / LECTURE)
    assert main(["build", LECTURE]) == 0 and main(["build", "--check", "01_a"]) == 0
    edit(quiz / LECTURE, "6 * 7", "6 / 0")
    assert main(["build", "--check", "01_a"]) == 1 and main(["build", "01_a"]) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert nbformat.read(quiz / LECTURE, 4).cells[0].outputs[0].data["text/plain"] == "42"


def test_a_save_during_the_build_wins(quiz):
    with pytest.raises(CourseError, match="saved during the build"), editing(quiz / SOURCE):
        edit(quiz / SOURCE, "Write ", "Now write ")
    assert "Now write" in (quiz / SOURCE).read_text()


def test_an_unknown_name_lists_the_known_ones(quiz, capsys):
    assert main(["build", "quiz2"]) == 1
    assert "Choose from: quiz1" in capsys.readouterr().err


def test_half_credit_alone_leaves_the_usual_tolerance(quiz):
    edit(quiz / SOURCE, "atol=0.001", "half_credit_rtol=0.05")
    assert main(["build"]) == 0
    key = read_questions(nbformat.read(quiz / SOURCE, 4).cells)["baseline"].key
    for factor, credit in [(1 + 1e-7, 1), (1.01, 0.5), (1.1, 0)]:
        seen = [{"value": factor * 71 / 178}, {"value": factor * 71 / 138}]
        assert judge(key, seen).credit == credit


@pytest.mark.parametrize(
    ("region", "fields"),
    [
        ("SOLUTION", {"solution": True, "grade": True, "locked": False}),
        ("MARK SCHEME", {"task": True}),
    ],
)
def test_a_picture_in_a_model_answer_stays_with_the_staff(quiz, region, fields):
    old = 'c.CourseDirectory.source_directory = "solutions"\n'
    old += 'c.CourseDirectory.release_directory = "exercises"\n'
    (quiz / "nbgrader_config.py").write_text(old)
    text = f"![](attachment:a%20b.png)\n### BEGIN {region}\n![](attachment:a.png)\n### END {region}"
    cell = new_markdown_cell(text, metadata=typed("", "why", points=1, **fields).metadata)
    cell.attachments = {"a b.png": {"image/png": "R0lWRU4="}, "a.png": {"image/png": "U0VDUkVU"}}
    with editing(quiz / SOURCE) as notebook:
        notebook.cells.append(cell)
    assert main(["build"]) == 0 and main(["build", "--check"]) == 0
    released = (quiz / RELEASE).read_text()
    assert "R0lWRU4=" in released and "U0VDUkVU" not in released
    assert "U0VDUkVU" in (quiz / SOURCE).read_text()
