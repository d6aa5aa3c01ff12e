import pytest
from axe_playwright_python.sync_playwright import Axe

from classlib.grading.reasons import Cause, Reason
from classlib.grading.results import ClassResults, Status
from classlib.reports.class_report.page import render_report
from tests.reports.classes import mark, results, student
from tests.reports.test_similarity import OWN, USUAL

HOSTILE = '</pre></td><img src=x onerror="document.title=1"><script>document.title=1</script>'
KNOWN = {"mistake": HOSTILE, "see": f"2: {HOSTILE}", "message": f"Use `{HOSTILE}`"}
COPY = {"answer": OWN + HOSTILE, "fingerprint": "x", "message": HOSTILE}
WAITING = {"status": Status.NEEDS_MARKING, "name": HOSTILE}
CLASS = results(
    student(1, mark("odds", "wrong", **COPY), mark("why", "written"), **WAITING),
    student(2, mark("odds", "error", **COPY), mark("why", "written"), **WAITING),
    student(3, mark("odds", "known mistake", **KNOWN), mark("why", "written", 2)),
    student(4, mark("odds", "not attempted"), mark("why", "written", 5)),
    student(5, mark("odds", answer=USUAL), mark("why", "written", 0)),
    student(
        6, status=Status.NEEDS_ATTENTION, name=HOSTILE, holds=(Reason(Cause.NO_NOTEBOOK, HOSTILE),)
    ),
    student(7, status=Status.MISSING, name=HOSTILE),
)


def show(page, html):
    page.set_content(html)
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")


def test_names_and_answers_full_of_html_stay_text(page):
    show(page, render_report(CLASS, unplaced=(HOSTILE,)))
    assert page.locator("script, img, [src], link").count() == 0
    for part in ("attention", "mistakes", "unnamed", "similar"):
        assert HOSTILE in page.locator(f"[aria-labelledby={part}]").inner_text()
    assert page.locator(".revisit code").inner_text() == HOSTILE


@pytest.mark.parametrize("width", [1280, 390])
def test_it_is_accessible_and_fits_the_screen(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    show(page, render_report(CLASS))
    assert Axe().run(page).response["violations"] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_summary_links_to_each_thing_that_waits(page):
    show(page, render_report(CLASS))
    links = page.locator(".brief li a")
    assert links.all_inner_texts() == [
        "1 with no mark",
        "2 to mark",
        "1 key to check",
        "1 similar pair",
    ]
    for link in page.locator(".brief a").all():
        assert page.locator(link.get_attribute("href")).count() == 1


def test_a_class_that_has_handed_in_nothing():
    assert "no one has handed in" in render_report(ClassResults("hw1", CLASS.questions, ()))
    assert "1 missing" in render_report(ClassResults("hw1", CLASS.questions, CLASS.students[-1:]))
