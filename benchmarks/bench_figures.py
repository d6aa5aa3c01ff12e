"""The plot helpers beside scikit-learn's displays, and the sliders beside ipywidgets."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.formula.api as smf
from scipy.special import expit
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import ConfusionMatrixDisplay, RocCurveDisplay
from sklearn.neighbors import KNeighborsClassifier

import classlib
from benchmarks import ROOT, Row, duration

Job = Callable[[], object]

SLIDERS = ("logistic_curve", "neighbours", "threshold")
KEY_PRESSES = 31

RUN_CELL = """async index => {
  jupyterapp.shell.currentWidget.content.activeCellIndex = index;
  await jupyterapp.commands.execute("notebook:run-cell");
}"""

# Resolves with the milliseconds from a key press to the end of the frame that shows its effect.
TIME_NEXT_REDRAW = """output => {
  const picture = () => output.querySelector("svg.marks")?.textContent
    ?? output.querySelector("img")?.src;
  const before = picture();
  let pressed;
  addEventListener("keydown", event => pressed = event.timeStamp, true);
  window.redraw = new Promise((resolve, reject) => {
    setTimeout(reject, 15000, "The figure did not change.");
    const observer = new MutationObserver(async () => {
      if (!picture() || picture() == before) return;
      observer.disconnect();
      await output.querySelector("img")?.decode();
      requestAnimationFrame(() => scheduler.postTask(
        () => resolve(performance.now() - pressed), {priority: "user-blocking"}));
    });
    observer.observe(output, {subtree: true, childList: true, characterData: true});
  });
}"""


def rows() -> Iterator[Row]:
    yield from helper_rows()
    yield from slider_rows()


def helper_rows() -> Iterator[Row]:
    mpl.use("agg")
    with mpl.rc_context():
        classlib.use_style()
        for size in (300, 100_000):
            for name, ours, peer_name, peer in _helper_jobs(size):
                what = f"{name}, {size:,} rows"
                if peer is None:
                    yield Row(what, duration(*_best_times(ours)), "none", "", "none", True)
                    continue
                mine, theirs = _best_times(ours, peer)
                beside, speed = f"{duration(theirs)} ({peer_name})", theirs / mine
                yield Row(what, duration(mine), beside, f"{speed:.2f}× as fast", "1×", speed >= 1)


def _best_times(*jobs: Job) -> list[float]:
    """The least CPU time of each job, up to its finished pixels. The jobs take turns."""
    times = np.zeros((7, len(jobs)))
    for turn, index in np.ndindex(times.shape):
        start = time.process_time()
        jobs[index]()
        if plt.get_fignums():
            plt.gcf().canvas.draw()
        times[turn, index] = time.process_time() - start
        plt.close("all")
    return times.min(axis=0).tolist()


def _helper_jobs(size: int) -> list[tuple[str, Job, str, Job | None]]:
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(size, 2)), columns=["a", "b"])
    scores = expit(2 * X["a"] - X["b"])
    ones = (random.random(size) < scores).astype(int)
    y, predicted = (pd.Series(np.where(rows, "Yes", "No")) for rows in (ones, scores > 0.5))
    linear, knn = LogisticRegression().fit(X, y), KNeighborsClassifier(15).fit(X, y)
    result = smf.logit("y ~ a + b", X.assign(y=ones)).fit(disp=False)

    def boundary_display(model: Any) -> None:
        ax = DecisionBoundaryDisplay.from_estimator(model, X, response_method="predict").ax_
        points = ax.scatter(X["a"], X["b"], c=ones)
        ax.legend(*points.legend_elements(), loc="center left", bbox_to_anchor=(1, 0.5))

    return [
        (
            "plot_boundary, logistic",
            lambda: classlib.plot_boundary(linear, X, y),
            "DecisionBoundaryDisplay and scatter",
            lambda: boundary_display(linear),
        ),
        (
            "plot_boundary, k-NN",
            lambda: classlib.plot_boundary(knn, X, y),
            "DecisionBoundaryDisplay and scatter",
            lambda: boundary_display(knn),
        ),
        (
            "plot_roc",
            lambda: classlib.plot_roc(y, scores),
            "RocCurveDisplay",
            lambda: RocCurveDisplay.from_predictions(
                y, scores, pos_label="Yes", plot_chance_level=True
            ),
        ),
        (
            "confusion_table",
            lambda: classlib.confusion_table(y, predicted)._repr_html_(),
            "ConfusionMatrixDisplay",
            lambda: ConfusionMatrixDisplay.from_predictions(y, predicted),
        ),
        (
            "plot_binary, with its fit",
            lambda: classlib.plot_binary(X["a"], ones, LogisticRegression().fit(X[["a"]], ones)),
            "seaborn's regplot",
            lambda: sns.regplot(x=X["a"], y=ones, logistic=True, ci=None, y_jitter=0.06),
        ),
        (
            "odds_ratio_table and plot_forest",
            lambda: classlib.plot_forest(classlib.odds_ratio_table(result)),
            "",
            None,
        ),
    ]


def slider_rows() -> Iterator[Row]:
    browsing = import_module("tests.browsing")
    set_up = f"import sys; sys.path.append({str(ROOT)!r}); from benchmarks.slider_peers import *"
    calls = [f"{side}({name!r})" for name in SLIDERS for side in ("ours", "peer")]
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(source) for source in (set_up, *calls)],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    command = ("jupyter", "lab", "--expose-app-in-browser")
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, Path(folder, "sliders.ipynb"))
        with browsing.jupyter_lab(folder, command) as url, browsing.chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(120_000)
            page.goto(url("lab/tree/sliders.ipynb"))
            page.get_by_text("| Idle").wait_for()
            page.evaluate(RUN_CELL, 0)
            times = [_redraw_time(page, index, call) for index, call in enumerate(calls, start=1)]
            for name, ours, peer in zip(SLIDERS, times[::2], times[1::2], strict=True):
                yield Row(
                    f"redraw explore.{name}",
                    duration(ours),
                    f"{duration(peer)} (interact and matplotlib)",
                    f"{peer / ours:.1f}× as fast",
                    "10×",
                    peer / ours >= 10,
                )


def _redraw_time(page: Any, index: int, source: str) -> float:
    """Run a cell, and time its first slider: the median over key presses, in seconds."""
    page.evaluate(RUN_CELL, index)
    output = page.locator(".jp-CodeCell", has_text=source).locator(".jp-Cell-outputArea")
    output.locator("svg.marks, img").first.scroll_into_view_if_needed()
    output.get_by_role("slider").first.focus()
    # JupyterLab keeps the plain arrow keys for itself, except on its own widgets.
    key = "Shift+ArrowRight" if source.startswith("ours") else "ArrowRight"
    times = []
    for press in range(KEY_PRESSES):
        # Uneven pauses, so that presses fall at every phase of the screen's refresh.
        page.wait_for_timeout(100 + 3 * press)
        output.evaluate(TIME_NEXT_REDRAW)
        page.keyboard.press(key)
        times.append(page.evaluate("window.redraw") / 1000)
    return statistics.median(times)
