"""The timetables: minutes from slides, and sections packed into classes."""

from itertools import pairwise, product
from pathlib import Path

from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from classlib.site.outline import Lecture, Section, Slide
from classlib.site.publishing import publish
from classlib.site.timetable import timetable
from tests.site.samples import SLIDER, code, lecture, note, text, words


def tables(course, selector):
    publish(course, course / "site")
    index = BeautifulSoup((course / "site/index.html").read_text(encoding="utf-8"), "html.parser")
    return index.select(selector)


def test_minutes_are_counted_from_the_slides(tmp_path):
    lecture(
        tmp_path,
        *(text("## Plain", "slide"), text("**Speaker note.** Nothing about time.", "notes")),
        *(text("**Predict.** Only in the text.", "skip"), text("more", "fragment")),
        *(text("## Active", "slide"), text("**Predict.** Which?"), text("b", "slide")),
        code("slider", SLIDER),
        *(text("## Exercise", "slide"), text("aside", "skip"), note(10), text("after", "slide")),
        text("## Tagged", "slide", tags=["reading"]),
        text("## Check yourself", "skip"),
    )
    (table,) = tables(tmp_path, "table.day")
    assert words([table.caption, *table.select("tbody tr")]) == [
        "Class 1 22 of 75 minutes",
        "1. A lecture Slides 22",
        "0 Opening 2",
        "2 Plain 2",
        "4 Active 6",
        "10 Exercise 12",
        "Tagged Reading",
        "Check yourself Reading",
    ]


def test_the_short_timetable_holds_core_sections_and_their_openings(tmp_path):
    core = text("## Core", "slide", tags=["core"])
    lecture(tmp_path, text("## Extra", "slide"), note(60), core, note(40))
    lecture(tmp_path, text("## Extra", "slide"), name="02_none")
    lecture(tmp_path, core, name="03_third")
    *full, short = tables(tmp_path, "table.day")
    assert [[link["href"] for link in table.select("a.slides")][0] for table in full] == [
        "lectures/01_first.slides.html#/0",
        "lectures/01_first.slides.html#/2",
    ]
    assert words(short.select("tbody tr")) == [
        *("1. A lecture Slides 42", "0 Opening 2", "2 Core 40"),
        *("3. A lecture Slides 4", "42 Opening 2", "44 Core 2"),
    ]
    assert short.select("a.slides")[1]["href"] == "lectures/03_third.slides.html?core#/0"


@given(st.lists(st.lists(st.integers(1, 70), min_size=1, max_size=3), min_size=1, max_size=3))
def test_no_other_cuts_give_fewer_classes_fewer_breaks_or_more_even_lengths(plan):
    lectures = [
        Lecture(
            Path(f"0{n}_x.ipynb"),
            "",
            [Section("s", [], [], [Slide(stated=[m])]) for m in ms],
            False,
        )
        for n, ms in enumerate(plan)
    ]
    parts = [(n, minutes) for n, ms in enumerate(plan) for minutes in ms]

    def cost(classes):
        breaks = sum(before[-1][0] == after[0][0] for before, after in pairwise(classes))
        lengths = [sum(minutes for _, minutes in each) for each in classes]
        return max(lengths) > 70, len(classes), breaks, sum(length**2 for length in lengths)

    def cut(where):
        ends = [0, *(end for end, chosen in enumerate(where, 1) if chosen), len(parts)]
        return [parts[start:end] for start, end in pairwise(ends)]

    ours = [
        [(entry.lecture.number, entry.section.minutes) for entry in meeting.entries]
        for meeting in timetable(lectures)
    ]
    assert sum(ours, []) == parts
    assert cost(ours) == min(cost(cut(where)) for where in product([0, 1], repeat=len(parts) - 1))
