"""Marks come from a run in stock nbgrader's order, and what is shown from one with no secret."""

import base64
import io
import json

import pytest
from PIL import Image

from tests.grading.courses import Classroom, answer, autotest, code, locked, solution

FIRST = """\
def note(x):
    seen.append(x)
    print(x, file=open("notes.txt", "a"), flush=True)
    threading.Thread(target=lambda: inbox.put(jobs.get()), daemon=True).start()
    return random.random()"""
PLOT = """\
figure, ax = plt.subplots(layout="constrained")
dots = ax.scatter([0, 1, 2], [1e7, 2e7, 3e7], c=[0, 1, 2])
plt.show()"""
# Each later test is worth a power of two, and passes only on what an earlier step left behind.
LEFT_BEHIND = {
    "variable": "assert kept == 4321",
    "state": "assert seen == [1, 4321]",
    "file": "assert open('notes.txt').read().split() == ['1', '4321']",
    "chance": "it = random.Random(5)\nassert random.random() == [it.random() for _ in 'abc'][2]",
    "thread": "jobs.put(1), jobs.put(2)\nassert len(seen) and inbox.get() + inbox.get() == 3",
    "colours": "assert len(dots.get_facecolors()) == 3",
    "layout": "assert ax.yaxis.offsetText.get_text() == '1e7' and ax.get_position().x1 > 0.95",
    "captured": "assert '<table' in table.outputs[0].data['text/html']",
}
SETUP = """\
%matplotlib inline
import queue, random, threading
import matplotlib.pyplot as plt, pandas as pd
seen, jobs, inbox = [], queue.Queue(), queue.Queue()
random.seed(5)
plt.plot([1]);"""
SHOW = "import glob\nprint([open(name).read().split() for name in glob.glob('notes.txt')])"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("public"))
    room.author(
        [
            locked("setup", SETUP),
            answer("note", f"### BEGIN SOLUTION\n{FIRST}\n### END SOLUTION"),
            autotest("first", 1, "note(1);", "kept = 4321\nnote(kept)\nplt.plot([kept]);"),
            answer("plot", f"### BEGIN SOLUTION\n{PLOT}\n### END SOLUTION"),
            locked("table", "%%capture table\ndisplay(pd.DataFrame({'a': [1]}))"),
            *(
                autotest(name, 2**power, "pass", test)
                for power, (name, test) in enumerate(LEFT_BEHIND.items(), 1)
            ),
        ]
    )
    last = [answer("one", solution("one()", "return 1")), autotest("last", 1, "assert one() == 1")]
    room.author(last, "ps2")
    first = room.blank().write(note=FIRST, plot=PLOT).add(code("pd.DataFrame({'seen': seen})"))
    second = room.blank("ps2").write(one="def one():\n    return 1").add(code(SHOW), above=0)
    room.submit("a", {"ps.ipynb": first, "ps2.ipynb": second})
    crash = FIRST.replace(
        "seen.append(x)", "seen.append(x if x < 9 else __import__('os')._exit(0))"
    )
    room.submit("crashes", {"ps.ipynb": first.write(note=crash), "ps2.ipynb": second})
    room.grade(self_test=False)
    return room


@pytest.mark.parametrize(("power", "name"), list(enumerate(LEFT_BEHIND, 1)))
def test_a_later_test_finds_what_a_kernel_would_have_left(room, power, name):
    assert room.rows()["a"][name] == str(2**power)


def test_a_hidden_test_that_crashes_costs_later_cells_neither_marks_nor_figures(room):
    row = room.rows()["crashes"]
    assert (row["first"], row["colours"], row["last"]) == ("", "64", "1")
    assert "<not rendered>" not in json.dumps(room.autograded("crashes"))
    assert "image/png" in room.autograded("crashes").cells[3].outputs[0].data


def test_each_figure_and_table_is_rendered_where_it_is_shown(room):
    cells = room.autograded("a").cells
    shown = {
        n: output.data
        for n, cell in enumerate(cells)
        for output in cell.outputs
        if "data" in output
    }
    assert [n for n, data in shown.items() if "image/png" in data] == [0, 2, 3]
    for number in (0, 2, 3):
        picture = Image.open(io.BytesIO(base64.b64decode(shown[number]["image/png"])))
        assert len(picture.getcolors(10**6)) > 20
    assert "<td>1</td>" in shown[len(cells) - 1]["text/html"]
    assert "4321" not in shown[len(cells) - 1]["text/html"]
    assert room.page("a").count("A figure from the notebook") == 2


def test_a_file_does_not_carry_a_hidden_input_to_the_next_notebook(room):
    cells = json.loads((room.root / "autograded/a/ps/ps2.ipynb").read_bytes())["cells"]
    assert cells[0]["outputs"][0]["text"] == "[['1']]\n"
