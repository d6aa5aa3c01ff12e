import pytest

from classlib.errors import CourseError
from classlib.lms.intake.classlist import NO_TIME, NOT_LATE_IN_CANVAS, ClassList
from classlib.lms.intake.intake import take_in
from tests.lms.making import CANVAS, DEADLINES, MOODLE, PLAIN, work, write

BETA = "Simulated Bêta_32_assignsubmission_file/hw1.ipynb"
FROM_MOODLE = {"Simulated Alpha_31_assignsubmission_file/hw1.ipynb": work("a"), BETA: work("b")}
LATER_SHEET = MOODLE.replace("Sunday, 7 March", "Monday, 8 March")


@pytest.fixture
def people(bare):
    def people(extra=""):
        write(bare.root / "deadlines.toml", DEADLINES + extra)
        return ClassList(bare, "hw1")

    return people


def test_without_a_deadline_the_penalty_is_nbgraders(bare, take):
    take(FROM_MOODLE, MOODLE)
    assert ClassList(bare, "hw1").penalty("32", 15, 20) is None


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
def test_the_time_comes_from_timestamp_txt(take, people, stamp, points):
    take({"sima/hw1.ipynb": work(), "sima/timestamp.txt": stamp})
    assert people().penalty("sima", 15, 20).points == points
    assert not people().attention("sima")


@pytest.mark.parametrize("stamp", ["05/03/2027 10:00", "2027-03-05 10:00 CST", "2027-13-05 10:00"])
def test_a_doubtful_time_holds_the_mark_back(take, people, stamp):
    take({"sima/hw1.ipynb": work(), "sima/timestamp.txt": stamp})
    assert stamp in people().attention("sima")


def test_with_no_time_there_is_no_penalty_and_it_says_so(take, people):
    take({"a_101_500_hw1.ipynb": work(), "a_101_501_timestamp.txt": "2030-01-01 00:00:00 UTC"})
    penalty = people().penalty("101", 15, 20)
    assert (penalty.points, penalty.note) == (0, NOT_LATE_IN_CANVAS)


def test_what_canvas_marks_late_is_left_to_canvas(bare, take, people):
    take({"a_LATE_101_500_hw1.ipynb": work()}, CANVAS)
    write(bare.submitted("hw1", "101") / "timestamp.txt", "2027-03-09 00:00:00 UTC")
    assert ClassList(bare, "hw1").penalty("101", 15, 20).points == 0
    assert people().penalty("101", 15, 20).points == 0
    assert "LATE" in people().notes("101")[0]


def test_moodles_worksheet_gives_the_time_even_if_it_comes_later(take, people):
    take(FROM_MOODLE)
    assert people().penalty("32", 15, 20).note == NO_TIME
    take(roster=MOODLE)
    assert [people().penalty(student, 15, 20).points for student in ("31", "32")] == [0, 4]


@pytest.mark.parametrize("through_moodle", [True, False])
def test_a_file_that_is_sent_again_is_no_less_late(bare, take, people, through_moodle):
    if through_moodle:
        take(FROM_MOODLE, MOODLE)
    else:
        take({"32/hw1.ipynb": work(), "32/timestamp.txt": "2027-03-07 09:00 EST"})
    assert people().penalty("32", 15, 20).points == 4
    mailed = write(bare.root / "mailed.ipynb", work("again"))
    assert take_in(bare, "hw1", mailed, None, "32").replaced == ["32"]
    assert people().penalty("32", 15, 20).points == 4


def test_the_first_download_does_not_replace_work_that_has_kept_its_time(take):
    first = {"32/hw1.ipynb": work(), "32/timestamp.txt": "2027-03-07 09:00 EST"}
    take(first)
    assert take({"32/hw1.ipynb": work("again")}).replaced == ["32"]
    assert take(first).older == ["32"]


def test_an_extension_that_canvas_will_not_see_is_named(take, people):
    take({"a_LATE_101_500_hw1.ipynb": work()}, CANVAS)
    assert "Give the extension there" in people("[hw1.extensions]\n101 = 2027-03-08").warnings[0]


def test_new_files_do_not_get_the_old_worksheets_time(take, people):
    take(FROM_MOODLE, MOODLE)
    take({BETA: work("second try")}, MOODLE)
    assert "newer than Moodle's worksheet" in people().attention("32")
    take(roster=LATER_SHEET)
    assert (people().attention("32"), people().penalty("32", 15, 20).points) == ("", 6)


def test_old_files_do_not_get_a_new_worksheets_time(take, people):
    take(FROM_MOODLE, MOODLE)
    take(roster=LATER_SHEET)
    assert "Download both again" in people().attention("32")
    take({BETA: work("second try")})
    assert (people().attention("32"), people().penalty("32", 15, 20).points) == ("", 6)


def test_a_worksheet_with_its_dates_respelt_is_not_a_new_hand_in(take, people):
    take(FROM_MOODLE, MOODLE)
    take(roster=MOODLE.replace("Sunday, 7 March 2027, 9:00 AM", "2027-03-07 09:00"))
    assert (people().attention("32"), people().penalty("32", 15, 20).points) == ("", 4)


def test_an_extension_in_moodle_must_be_in_the_file_too(take, people):
    take(FROM_MOODLE, MOODLE.replace("for grading", "for grading - Extension granted until: x"))
    assert "Moodle shows an extension" in people().attention("32")
    extended = people('[hw1.extensions]\n"simb@example.org" = 2027-03-08')
    assert (extended.attention("32"), extended.penalty("32", 15, 20).points) == ("", 0)


def test_a_mistyped_extension_is_not_passed_over(take, people):
    take({"0001.ipynb": work()})
    extension = "[hw1.extensions]\n001 = 2027-03-08"
    assert "gives 001 an extension" in people(extension).warnings[0]
    with pytest.raises(CourseError, match="extension for '001' fits no one"):
        take(roster=PLAIN)
