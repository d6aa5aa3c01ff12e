from dataclasses import dataclass

import pytest

from classlib.errors import CourseError
from classlib.grading.final_grade import Student
from classlib.grading.lateness import Lateness
from classlib.intake.intake import set_hand_in_time, take_in
from classlib.reports.wording import for_staff
from tests.lms.making import CANVAS, DEADLINES, MOODLE, PLAIN, class_list, work, write
from tests.lms.systems import ALPHA, LATE, SYSTEMS
from tests.lms.systems import BETA as SECOND

BETA = "Simulated Bêta_32_assignsubmission_file/hw1.ipynb"
FROM_MOODLE = {"Simulated Alpha_31_assignsubmission_file/hw1.ipynb": work("a"), BETA: work("b")}
PAST, FUTURE = (DEADLINES.replace("2027", year) for year in ("2020", "2220"))
LATER_SHEET = MOODLE.replace("Sunday, 7 March", "Monday, 8 March")


@dataclass
class Timing:
    penalty: float
    """On 15 points out of 20."""
    held: str
    note: str


@pytest.fixture
def timing(bare):
    def timing(student, deadlines=DEADLINES):
        if deadlines:
            write(bare.root / "deadlines.toml", deadlines)
        found = Lateness(class_list(bare), 20).apply(Student(student))
        words = (" ".join(for_staff(reasons, "hw1")) for reasons in (found.holds, found.remarks))
        return Timing(sum(found.late_policy({"hw1": 15}).values()), *words)

    return timing


def test_without_a_deadline_there_is_no_penalty(take, timing):
    take(FROM_MOODLE, MOODLE)
    assert timing("32", deadlines=None) == Timing(0, "", "")


@pytest.mark.parametrize(
    ("stamp", "points"),
    [
        ("2027-03-06 04:59:30.123456 UTC", 0),
        ("2027-03-06 05:00:00 UTC", 2),
        ("2027-03-06 04:00:00", 0),
        ("2027-03-06T09:30:00+05:00", 0),
        ("2027-03-05 21:30:00 -0800", 2),
        ("2027-03-05 21:30:00 America/Los_Angeles", 2),
        ("\ufeff2027-03-07 00:30 EST\r\n", 4),
    ],
)
def test_the_time_comes_from_timestamp_txt(take, timing, stamp, points):
    take({"sima/hw1.ipynb": work(), "sima/timestamp.txt": stamp})
    assert timing("sima").penalty == points
    assert not timing("sima").held


@pytest.mark.parametrize("stamp", ["05/03/2027 10:00", "2027-03-05 10:00 CST", "2027-13-05 10:00"])
def test_a_doubtful_time_holds_the_mark_back(take, timing, stamp):
    take({"sima/hw1.ipynb": work(), "sima/timestamp.txt": stamp})
    assert stamp in timing("sima").held


def test_in_time_for_canvas_there_is_no_penalty_and_it_says_so(take, timing):
    take({"a_101_500_hw1.ipynb": work(), "a_101_501_timestamp.txt": "2030-01-01 00:00:00 UTC"})
    assert timing("101", PAST) == Timing(0, "", "Canvas does not mark this late: no penalty.")


def test_a_first_hand_in_by_mail_after_the_deadline_is_asked_for_its_time(bare, take, timing):
    take({"sima.ipynb": work(), "simb.ipynb": work()})
    assert timing("sima", FUTURE) == Timing(0, "", "")
    assert "--student sima --handed-in" in timing("sima", PAST).held
    set_hand_in_time(bare, "hw1", "2020-03-06 09:00", "sima")
    assert (timing("sima", PAST).penalty, bool(timing("simb", PAST).held)) == (2, True)
    set_hand_in_time(bare, "hw1", "2020-03-05 23:00", None)  # which in UTC is the next day
    assert (timing("sima", PAST).penalty, timing("simb", PAST)) == (2, Timing(0, "", ""))
    with pytest.raises(CourseError, match="write it as"):
        set_hand_in_time(bare, "hw1", "05/03/2020", "sima")


def test_what_canvas_marks_late_is_left_to_canvas(bare, take, timing):
    take({"a_LATE_101_500_hw1.ipynb": work()}, CANVAS)
    write(bare.submitted("hw1", "101") / "timestamp.txt", "2027-03-09 00:00:00 UTC")
    assert timing("101", deadlines=None).penalty == 0
    assert timing("101").penalty == 0
    assert "LATE" in timing("101").note


def test_moodles_worksheet_gives_the_time_even_if_it_comes_later(take, timing):
    take(FROM_MOODLE)
    assert "no hand-in time" in timing("32", PAST).held
    take(roster=MOODLE)
    assert [timing(student).penalty for student in ("31", "32")] == [0, 4]


@pytest.mark.parametrize("through_moodle", [True, False])
def test_a_file_that_is_sent_again_is_no_less_late(bare, take, timing, through_moodle):
    if through_moodle:
        take(FROM_MOODLE, MOODLE)
    else:
        take({"32/hw1.ipynb": work(), "32/timestamp.txt": "2027-03-07 09:00 EST"})
    assert timing("32").penalty == 4
    mailed = write(bare.root / "mailed.ipynb", work("again"))
    assert take_in(bare, "hw1", mailed, None, "32").placed["replaced"] == ["32"]
    assert timing("32").penalty == 4


def test_the_first_download_does_not_replace_work_that_has_kept_its_time(take):
    first = {"32/hw1.ipynb": work(), "32/timestamp.txt": "2027-03-07 09:00 EST"}
    take(first)
    assert take({"32/hw1.ipynb": work("again")}).placed["replaced"] == ["32"]
    assert take(first).placed["older"] == ["32"]


def test_new_files_do_not_get_the_old_worksheets_time(take, timing):
    take(FROM_MOODLE, MOODLE)
    take({BETA: work("second try")}, MOODLE)
    assert "newer than Moodle's worksheet" in timing("32").held
    take(roster=LATER_SHEET)
    assert (timing("32").held, timing("32").penalty) == ("", 6)


def test_old_files_do_not_get_a_new_worksheets_time(take, timing):
    take(FROM_MOODLE, MOODLE)
    take(roster=LATER_SHEET)
    assert "Download both again" in timing("32").held
    take({BETA: work("second try")})
    assert (timing("32").held, timing("32").penalty) == ("", 6)


def test_a_worksheet_with_its_dates_respelt_is_not_a_new_hand_in(take, timing):
    take(FROM_MOODLE, MOODLE)
    take(roster=MOODLE.replace("Sunday, 7 March 2027, 9:00 AM", "2027-03-07 09:00"))
    assert (timing("32").held, timing("32").penalty) == ("", 4)


def test_an_extension_in_moodle_must_be_in_the_file_too(take, timing):
    take(FROM_MOODLE, MOODLE.replace("for grading", "for grading - Extension granted until: x"))
    assert "Moodle shows an extension" in timing("32").held
    extended = DEADLINES + '[hw1.extensions]\n"simb@example.org" = 2027-03-08'
    assert timing("32", extended) == Timing(0, "", "")


def test_an_extension_for_no_one_on_the_roster_is_refused(bare, take):
    take({"0001.ipynb": work()})
    write(bare.root / "deadlines.toml", DEADLINES + "[hw1.extensions]\n001 = 2027-03-08")
    with pytest.raises(CourseError, match="extension for '001' fits no one"):
        take(roster=PLAIN)


def with_due_dates(*days):
    """The worksheet of an assignment with overrides, which has each student's due date."""
    header, *rows = MOODLE.splitlines()
    dated = (
        f'{row},"Monday, {day} March 2027, 11:59 PM"' for row, day in zip(rows, days, strict=True)
    )
    return "\n".join([f'{header},"Due date"', *dated])


@pytest.mark.parametrize(
    ("days", "penalty"),
    [
        ((5, 8, 5), 0),
        ((5, 6, 5), 2),
        ((5, 8, 8), 0),
        ((9, 5, 5), 4),
        ((8, 8, 9), 4),
        ((4, 4, 9), 4),
    ],
)
def test_an_override_in_moodle_counts_and_the_classs_date_does_not(take, timing, days, penalty):
    take(FROM_MOODLE, with_due_dates(*days))
    assert (timing("32").held, timing("32").penalty) == ("", penalty)


def test_an_extension_in_moodle_counts(take, timing):
    granted = "for grading - Extension granted until: Saturday, 6 March 2027, 11:59 PM"
    take(FROM_MOODLE, MOODLE.replace("for grading", granted))
    assert (timing("32").held, timing("32").penalty) == ("", 2)


def test_a_draft_waits_until_staff_accept_it(bare, take, timing):
    take(FROM_MOODLE, MOODLE.replace("Submitted for grading", "Draft (not submitted)", 1))
    assert ["draft" in timing(s, deadlines=None).held for s in ("31", "32")] == [True, False]
    set_hand_in_time(bare, "hw1", "2027-03-05 12:00", "31")
    assert timing("31") == Timing(0, "", "")


@pytest.mark.parametrize("kind", ["blackboard", "brightspace"])
def test_an_earlier_attempt_is_kept_with_its_time(bare, take, timing, kind):
    write(bare.root / "deadlines.toml", DEADLINES)
    lms = SYSTEMS[kind]()
    lms.submit(ALPHA, work("on time"))
    lms.submit(ALPHA, work("late"), LATE)
    lms.submit(SECOND, work())
    lms.submit(SECOND, work(), LATE)  # the same file again
    for _ in range(2):
        take(lms.download(), lms.roster())
    alpha, beta = map(lms.id_of, (ALPHA, SECOND))
    assert (timing(alpha).penalty, timing(beta).penalty) == (4, 0)
    [earlier] = bare.grades("hw1").glob("earlier/*/*")
    take_in(bare, "hw1", earlier, None, alpha)
    take(lms.download())
    assert (bare.submitted("hw1", alpha) / "hw1.ipynb").read_text() == work("on time")
    assert timing(alpha) == Timing(0, "", "")


def test_a_receipt_in_another_zone_is_not_read_in_ours(take, timing):
    (lms := SYSTEMS["blackboard"]()).submit(ALPHA, work())
    take({name: text.replace(" EST", " PST") for name, text in lms.download().items()})
    assert "cannot be read for certain" in timing("sim_a").held
