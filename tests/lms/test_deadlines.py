from dataclasses import replace
from datetime import datetime

import pytest

from classlib.errors import CourseError
from classlib.roster.deadlines import read_deadline

FILE = """\
timezone = "America/New_York"
percent_per_day = 10

[hw1]
due = 2027-03-12 23:59:00
zero_after_days = 3

[hw1.extensions]
007 = 2027-03-16

[hw2]
due = "2027-04-02 17:00"
percent_per_day = 25
grace_minutes = 15
"""


def read(tmp_path, text=FILE, name="hw1"):
    (tmp_path / "deadlines.toml").write_text(text, encoding="utf-8-sig")
    return read_deadline(tmp_path, name, ["ex01", "hw1", "hw2"])


@pytest.mark.parametrize(
    ("name", "student", "handed_in", "points"),
    [
        ("hw1", "7", "2027-03-12 23:59:59-05:00", 0),
        ("hw1", "7", "2027-03-13 05:00:00+00:00", 2),
        ("hw1", "7", "2027-03-13 23:59:00-05:00", 2),
        # The clocks go forward on 14 March, and the day still ends at 23:59.
        ("hw1", "7", "2027-03-14 23:59:00-04:00", 4),
        ("hw1", "7", "2027-03-15 00:30:00-04:00", 6),
        ("hw1", "7", "2027-03-16 00:00:00-04:00", 15),
        ("hw1", "007", "2027-03-16 23:59:00-04:00", 0),
        ("hw1", "007", "2027-03-17 08:00:00-04:00", 2),
        ("hw2", "007", "2027-04-02 17:15:00-04:00", 0),
        ("hw2", "007", "2027-04-02 17:16:00-04:00", 5),
        ("hw2", "007", "2027-05-02 17:00:00-04:00", 15),
    ],
)
def test_penalty_on_15_out_of_20(tmp_path, name, student, handed_in, points):
    deadline = read(tmp_path, name=name)
    own = replace(deadline, due=deadline.extensions.get(student, deadline.due))
    penalty = own.penalty(datetime.fromisoformat(handed_in), 15, 20)
    assert penalty.points == points
    assert bool(penalty.note) == bool(points)


def test_the_note_gives_both_times_in_the_courses_zone(tmp_path):
    penalty = read(tmp_path).penalty(datetime.fromisoformat("2027-03-13 15:00Z"), 15, 20)
    assert penalty.note == (
        "Handed in 13 Mar 2027 10:00, due 12 Mar 2027 23:59 (America/New_York): 1 day late, "
        "which costs 10% of the maximum."
    )


def test_no_file_or_no_entry_is_no_deadline(tmp_path):
    assert read_deadline(tmp_path, "hw1", ["hw1"]) is None
    assert read(tmp_path, name="ex01") is None


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('timezone = "America/New_York"', "", "there is no time zone"),
        ("America/New_York", "EST", "'EST' is not a region's time zone"),
        ("percent_per_day = 10", "", "hw1 has no late policy"),
        ("per_day = 10", 'per_day = "10%"', "must be a number from 0 to 100"),
        ("per_day = 10", "per_day = -5", "must be a number from 0 to 100"),
        ("grace_minutes", "grace", r"'grace' under \[hw2\] is none of"),
        ("[hw2]", "[HW2]", "'HW2' is none of"),
        ("2027-04-02 17:00", "02/04/2027", "write the year first"),
        ("due = 2027-03-12 23:59:00", "", "hw1 needs a line"),
        ("2027-03-12 23:59:00", "12 March", "line 5"),
        ("2027-03-16", "2026-03-16", "007's extension ends before hw1 is due"),
        ("007 =", "sim.a =", "in double quotes"),
    ],
)
def test_a_slip_in_the_file_names_its_cause(tmp_path, old, new, cause):
    with pytest.raises(CourseError, match=f"deadlines.toml: .*{cause}"):
        read(tmp_path, FILE.replace(old, new))
