"""`classlib mark` beside Formgrader, on one written answer of hw1 for the same simulated class.

Both are driven in one Chromium at 1280 by 720. The clock is the browser's own. It runs
from the key that finishes an answer to the first frame with the next one ready to be marked.
Formgrader gets its quickest way, Ctrl+full stop, and is not charged for typesetting or scrolling.
The class leaves its slowest coding question blank, which only shortens the grading beforehand.
``BENCH_STUDENTS`` (100) is a tenth of the class.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page

from benchmarks import ROOT, Row, duration
from classlib.assignment.course import Course
from classlib.demo.classroom import set_up
from classlib.demo.students import cells_by_id
from classlib.execution.sandbox import can_confine
from classlib.files import write_whole
from classlib.grading.records import load_results

STUDENTS = 10 * int(os.environ.get("BENCH_STUDENTS", "100"))
NAME, QUESTION, ITEMS, ANSWERS, WORDS = "hw1", "sign_flip", 4, 15, 120
SLOWEST, SECONDS_TO_READ = "tune_knn_answer", 1

_NOTE_KEYS = "addEventListener('keydown', () => sessionStorage.pressed = Date.now(), true)"
# Polled at each frame. It gives the milliseconds since the last key, once the condition holds.
_SINCE_KEY = "before => ({}) && [Date.now() - sessionStorage.pressed]"
_OURS = """document.querySelector('#answer .cell')
    && document.querySelector('#position').textContent != before"""
_THEIRS = "location.pathname != before && window.formgrader?.grades?.loaded"
# Formgrader sets up its keys only if it finds a MathJax.
_NO_TYPESETTING = "MathJax = {Hub: {Config() {}, Startup: {signal: {Interest() {}}}}}"
_OVERFLOW = """() => Math.max(...['html', '#guide', '#answer', '#sheet']
    .map(part => document.querySelector(part)).map(it => it.scrollHeight - it.clientHeight))"""
_DEPTH = f"(document.querySelector('#{QUESTION}').getBoundingClientRect().top + scrollY) / 720"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        _grade_a_class(Path(folder))
        yield from measure(Path(folder))


def _grade_a_class(folder: Path) -> None:
    room = set_up(Course.load(ROOT), NAME, folder, STUDENTS)
    for student in (seat.student for seat in room.seats):
        cells_by_id(student.notebook)[SLOWEST]["source"] = "raise NotImplementedError"
        path = room.course.submitted(NAME, student.id) / f"{NAME}.ipynb"
        write_whole(path, json.dumps(student.notebook))
    command = ["classlib", "grade", NAME, *["--unconfined"] * (not can_confine())]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def measure(folder: Path) -> Iterator[Row]:
    """Mark some answers of the graded class in `folder` in each page."""
    browsing = import_module("tests.browsing")
    with browsing.chromium() as browser:
        context = browser.new_context(viewport={"width": 1280, "height": 720})
        context.set_default_timeout(90_000)
        context.add_init_script(_NOTE_KEYS)
        with _marking_page(folder) as address:
            ours, keys, overflow = _in_ours(context.new_page(), address)
        marked = _marked(folder)
        with browsing.jupyter_lab(folder) as lab:
            theirs, depth = _in_formgrader(context.new_page(), lab("formgrader/gradebook"))
    if marked < ANSWERS or _marked(folder) <= marked:
        raise AssertionError("Some marks were not saved.")
    ratio = median(theirs) / median(ours)
    yield Row(
        f"from finishing one answer to seeing the next, {STUDENTS:,} students",
        f"{duration(median(ours))} (9 in 10 under {duration(quantiles(ours, n=10)[-1])})",
        f"Formgrader {duration(median(theirs))}",
        f"{ratio:.0f}× as fast",
        "at least 10×",
        ratio >= 10,
    )
    yield Row(
        f"keys for an answer that earns each of {ITEMS} rubric items",
        str(keys),
        "Formgrader has no rubric",
        "a key for each item, and Enter",
        f"at most {ITEMS + 1}",
        keys <= ITEMS + 1,
    )
    yield Row(
        f"scrolling, for an answer of {WORDS} words with its question, model answer and rubric",
        f"{overflow} px",
        f"Formgrader: it is {depth:.0f} screens down",
        "some" if overflow else "none",
        "none",
        not overflow,
    )


@contextmanager
def _marking_page(folder: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "classlib", "mark", NAME]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(server.stdout or iter(())).split()[-1]
        finally:
            server.terminate()


def _in_ours(page: Page, address: str) -> tuple[list[float], int, int]:
    page.goto(address)
    page.locator("#name").fill("Simulated marker")
    page.keyboard.press("Enter")
    page.wait_for_selector("#answer .cell")
    times, keys = [], [*map(str, range(1, ITEMS + 1)), "Enter"]
    for _ in range(ANSWERS):
        page.wait_for_timeout(1000 * SECONDS_TO_READ)
        times.append(_time(page, keys, _OURS, page.text_content("#position")))
    page.get_by_text("All saved").wait_for()
    # The longest answer that the question allows, in the words of the model answer.
    text = " ".join((page.inner_text("#model").split() * 2)[:WORDS])
    page.locator("#answer .prose p").first.evaluate("(it, text) => it.textContent = text", text)
    overflow = page.evaluate(_OVERFLOW)
    page.close()
    return times, len(keys), overflow


def _in_formgrader(page: Page, address: str) -> tuple[list[float], float]:
    # Its MathJax is on the web. Playwright's own way to block that turns the cache off.
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.setBlockedURLs", {"urls": ["https://*"]})
    page.add_init_script(_NO_TYPESETTING)
    page.goto(address)
    page.get_by_role("link", name=NAME).click()
    page.locator("#main-table").get_by_role("link", name=NAME).click()
    page.get_by_role("link", name="Submission #1", exact=True).click()
    page.wait_for_function("() => window.formgrader?.grades?.loaded")
    times, depth = [], page.evaluate(_DEPTH)
    for _ in range(ANSWERS):
        page.wait_for_timeout(1000 * SECONDS_TO_READ)
        page.locator(f"#{QUESTION}").fill("4")
        times.append(_time(page, ["Control+."], _THEIRS, page.evaluate("location.pathname")))
    return times, depth


def _time(page: Page, keys: list[str], is_ready: str, before: str | None) -> float:
    for key in keys:
        page.keyboard.press(key)
    return page.wait_for_function(_SINCE_KEY.format(is_ready), arg=before).json_value()[0] / 1000


def _marked(folder: Path) -> int:
    results = load_results(Course.load(folder), NAME)
    return sum(mark.by_hand for student in results.students for mark in student.marks)
