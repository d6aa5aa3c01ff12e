"""Cells mean what they mean under ipykernel, and one run leaves nothing for the next."""

import base64
import threading

import pytest

from classlib.execution import launch
from classlib.execution.limits import Limits
from classlib.execution.runner import RunAlone, Runner
from classlib.execution.steps import Step, Stop

LIMITS = Limits(seconds=60)


@pytest.fixture(scope="module")
def run():
    with Runner(LIMITS, imports=["import numpy", "import matplotlib.pyplot"]) as runner:
        folder = runner.folder()
        (folder / "helper.py").write_text("NUMBER = 42")
        yield lambda *cells: runner.run([Step(cell) for cell in cells], folder)


def printed(ran):
    return "".join(output.get("text", "") for output in ran.outputs)


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        (["__name__"], "'__main__'"),
        (["1 + 1;"], None),
        (["6 * 7", "_"], "42"),
        (["import helper\nhelper.NUMBER"], "42"),
        (["open('helper.py').read()"], "'NUMBER = 42'"),
        (["%%writefile made.py\nx = 3", "%run made.py", "x"], "3"),
        (["%%time\nx = 5", "x"], "5"),
        (["%%capture out\nprint('a')", "out.stdout"], "'a\\n'"),
        (["word = 'hi'\nlines = !echo {word}\nlines[0]"], "'hi'"),
        (["if 7 % 2 != 0:\n    here = %pwd\nhere[-4:]"], "'work'"),
        (["import asyncio\nawait asyncio.sleep(0, 'awaited')"], "'awaited'"),
        (["import asyncio\nasyncio.get_running_loop().is_running()"], "True"),
        (["import inspect\ndef f(): pass", "inspect.getsource(f)"], "'def f(): pass\\n'"),
        (["import pickle\nclass A: pass", "type(pickle.loads(pickle.dumps(A()))) is A"], "True"),
        (["import os\nos.environ['NBGRADER_EXECUTION']"], "'autograde'"),
        (["import ipywidgets\nipywidgets.IntSlider(3).value"], "3"),
        (["import multiprocessing as m\nm.get_context('fork').Pool(2).map(abs, [-1])"], "[1]"),
        (["from joblib import *\nParallel(n_jobs=2)(delayed(abs)(n) for n in [-1, -2])"], "[1, 2]"),
    ],
)
def test_a_cell_has_the_value_that_a_kernel_gives_it(run, cells, value):
    ran = run(*cells)
    assert [cell.failure for cell in ran] == [None] * len(cells)
    assert ran[-1].value == value


@pytest.mark.parametrize(
    "cell", ["!echo out", "import os\nos.system('echo out');", "%%bash\necho out", "print('out')"]
)
def test_what_is_printed_is_kept(run, cell):
    assert printed(run(cell)[0]) == "out\n"


@pytest.mark.parametrize("ending", ["", "\nplt.show()"])
def test_a_figure_is_shown_once(run, ending):
    ran = run(f"%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1]){ending};", "1")
    [figure] = ran[0].outputs
    assert base64.b64decode(figure["data"]["image/png"]).startswith(b"\x89PNG")
    assert len(ran[1].outputs) == 1


@pytest.mark.parametrize(
    "drawing",
    [
        "plt.plot([1e7, 2e7], label='far'); plt.legend(loc=(1.5, 0.5)); plt.title('a\\nb\\nc')",
        "plt.colorbar(plt.imshow([[1, 2, 3]])); plt.xticks([0], ['long' * 9], rotation=90)",
        "plt.table([[1, 2]] * 9); plt.annotate('x', (0, 0), (-1, 1), arrowprops={})",
        "plt.subplots(2, 2, layout='constrained')",
    ],
)
def test_a_figure_is_cropped_as_ipython_crops_it(run, drawing):
    start = "from IPython.core.pylabtools import print_figure\nimport matplotlib.pyplot as plt"
    usual = "print(print_figure(plt.gcf(), base64=True), end=''); plt.close()"
    _, ours, theirs = run(start, f"{drawing};", f"{drawing}; {usual}")
    assert ours.outputs[0]["data"]["image/png"] == printed(theirs)


def test_a_figure_is_drawn_only_once(run):
    count = "draws = []\nplt.plot([1])[0].figure.canvas.mpl_connect('draw_event', draws.append)"
    ran = run("%matplotlib inline\nimport matplotlib.pyplot as plt", count, "len(draws)")
    assert ran[2].value == "1"


def test_display_and_clear_output(run):
    cell = "from IPython.display import *\nprint('gone')\nclear_output()\ndisplay(HTML('<b>x</b>'))"
    [shown] = run(cell)[0].outputs
    assert shown["data"]["text/html"] == "<b>x</b>"


def test_chance_is_the_same_in_every_run(run):
    draw = (
        "import random, numpy\nrandom.random(), numpy.random.rand(), list(set('abcdefgh')), "
        "numpy.random.default_rng().random()"
    )
    assert run(draw)[0].value == run(draw)[0].value != run(draw, draw)[1].value


def test_a_patched_library_and_a_written_file_are_gone_in_the_next_run(run):
    assert not run("import numpy\nnumpy.pi = mine = 3\nopen('helper.py', 'w').write('')")[0].failure
    look = "import numpy, helper\nnumpy.pi > 3, 'mine' in dir(), helper.NUMBER"
    assert run(look)[0].value == "(True, False, 42)"


def test_a_cell_that_forks_does_not_answer_twice(run):
    assert [cell.value for cell in run("import os\nos.fork();", "2", "3")] == [None, "2", "3"]


def test_a_cell_that_garbles_its_reply_is_lost_alone(run):
    garble = "import os\nfor n in range(3, 30):\n    try: os.write(n, b'[[{\\n')\n    except: pass"
    ran = run("x = 1", garble, "x")
    assert (ran[1].stop, ran[2].value) == (Stop.CRASH, "1")


def test_a_time_out_counts_only_when_the_run_is_alone():
    slow = [Step("import time\nx = 1\ntime.sleep(60)"), Step("x")]
    with Runner(Limits(seconds=0.3)) as runner:
        with pytest.raises(RunAlone):
            runner.run(slow, runner.folder(), alone=False)
        ran = runner.run(slow, runner.folder())
    assert (ran[0].stop, ran[1].value) == (Stop.TIME, "1")


def test_waiting_for_a_processor_does_not_use_up_the_time():
    """Five busy copies share one processor, so half a second of work takes two and a half."""
    work = (
        "import os, time\nos.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
        "end = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
    )
    stops = []
    with Runner(Limits(seconds=1.5)) as runner:

        def run_one():
            stops.append(runner.run([Step(work)], runner.folder())[0].stop)

        threads = [threading.Thread(target=run_one) for _ in range(5)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert stops == [None] * 5


def test_without_fork_each_run_is_a_new_python(monkeypatch):
    monkeypatch.setattr(launch, "Forker", launch.Spawner)
    monkeypatch.setenv("TF_TOKEN", "secret")
    cells = ["x = 2", "import os\nos._exit(1)", "print(x)", "import os\n'TF_TOKEN' in os.environ"]
    with Runner(LIMITS, confined=False) as runner:
        ran = runner.run([Step(cell) for cell in cells], runner.folder())
        assert "--unconfined" in runner.missing_guarantees()[0]
    assert (ran[1].stop, printed(ran[2]), ran[3].value) == (Stop.CRASH, "2\n", "False")
