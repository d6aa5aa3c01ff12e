"""A small graded class, the marking page on it, and a marker at the keyboard."""

import asyncio
import base64
import io
import itertools
import queue
import threading
from contextlib import chdir, contextmanager, suppress
from datetime import UTC, datetime

from PIL import Image
from playwright.sync_api import expect

from classlib import cli
from classlib.grading.records import load_results
from classlib.marking.actions import GiveMark
from classlib.marking.server import serve
from classlib.marking.session import MarkingSession
from tests.grading.courses import PS, written

MODEL = """### BEGIN SOLUTION
**Model answer.** Like signs multiply to a plus.

**Rubric.** Be generous.

- Says that signs cancel. (2 points)
- Covers $a = 0$. (1 point)
### END SOLUTION"""
SOURCE = [*PS[:-1], written("why", 3, MODEL)]
WHY = "ps/why"
_NUMBERS = itertools.count()

expect.set_options(timeout=60_000)


def png(size=(40, 30)):
    Image.new("RGB", size, "teal").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


PICTURE = base64.b64encode(png()).decode()


def result(room, student):
    return next(one for one in load_results(room.course, "ps").students if one.id == student)


def points(room, question="why"):
    """By student, the points that the store gives for a question, where it gives any."""
    marks = ((s.id, m) for s in load_results(room.course, "ps").students for m in s.marks)
    return {id_: m.points for id_, m in marks if m.question == question and m.points is not None}


def command(room, *words):
    with chdir(room.root):
        return cli.main(["mark", "ps", *map(str, words)])


def give(session, student, *places, by="ana", question="why", **fields):
    """The action that the page sends for these rubric items, or for `points`."""
    records = session.records
    [asked] = [one for one in records.assignment.questions if one.name == question]
    if "points" not in fields:
        fields["items"] = tuple(records.rubrics[asked.cell][place - 1].id for place in places)
    fields = {"follows": 0, "basis": records.run_of(student).basis(asked)} | fields
    return GiveMark(student=student, cell=asked.cell, **fields, **stamp(by))


def stamp(by="ana"):
    return {"id": f"test-{next(_NUMBERS)}", "by": by, "at": datetime.now(UTC)}


@contextmanager
def served(room):
    """Serve the page from a thread. Yields its address, and the one that works once."""
    news = queue.Queue()

    def run():
        def started(*addresses):
            news.put((asyncio.get_running_loop(), asyncio.current_task(), addresses))

        with suppress(asyncio.CancelledError):
            serve(MarkingSession(room.course, room.name), 0, started)

    (thread := threading.Thread(target=run)).start()
    loop, task, addresses = news.get(timeout=60)
    try:
        yield addresses
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()


class Marker:
    """A person with a browser of their own, who uses only the keyboard."""

    def __init__(self, browser, address, name=None):
        self.context = browser.new_context(viewport={"width": 1280, "height": 720})
        self.context.set_default_timeout(60_000)
        self.page, self.errors = self.context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(address)
        if name:
            self.page.wait_for_selector("#naming[open]")
            self.type(name).press("Enter")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def type(self, text):
        self.page.keyboard.insert_text(text)
        return self

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)
        return self

    def is_saved(self):
        return self.sees("#saved", "All saved")

    def find(self, words):
        """Go through the question's answers to the one that has these words."""
        self.press(*["ArrowLeft"] * 8)
        for _ in range(8):
            self.page.wait_for_selector("#answer .cell")
            if words in self.page.inner_text("#answer"):
                return self
            self.press("ArrowRight")
        raise AssertionError(f"No answer has {words!r}")

    def open_student(self, student):
        return self.press("s").type(student).press("Enter").sees("#list h1", student)

    def follow(self, link):
        self.page.get_by_role("link", name=link).first.press("Enter")
        return self

    def save_file(self, path):
        with self.page.expect_download() as download:
            self.page.locator("#save-file").press("Enter")
        download.value.save_as(path)
        self.press("Escape")
        return path
