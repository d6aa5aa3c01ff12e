from types import SimpleNamespace

import pytest

from classlib.assignment.model import GradedQuestion
from classlib.errors import CourseError
from classlib.export.columns import find_column
from classlib.export.history import History
from classlib.export.upload import choose, scaled
from classlib.grading.events import Exported, SeenInLms
from classlib.grading.reasons import Cause, Reason
from classlib.grading.results import ClassResults, Mark, Status, StudentResult
from classlib.lms import adapter
from classlib.lms.model import Withheld
from classlib.roster.reading import read_roster
from classlib.roster.register import Register
from tests.lms.making import CANVAS, MOODLE, write

QUESTION = GradedQuestion("<odds>", "hw1", "odds", 30, False, "")


def graded(student, score, **fields):
    marks = (Mark(score, "right", question="<odds>", max_points=30),)
    return StudentResult(student, "", Status.GRADED, 30, score=score, marks=marks, **fields)


def waiting(student, status=Status.NEEDS_MARKING):
    return StudentResult(student, "", status, 30, auto_score=12)


@pytest.fixture
def upload(tmp_path):
    def upload(text, *students, column=None, events=()):
        roster = read_roster(write(tmp_path / "class.csv", text))
        results = ClassResults("hw1", (QUESTION,), students)
        register = Register([student.id for student in students], {}, roster)
        lms = adapter(roster.kind)
        target = find_column(roster, "hw1", column)
        history = History(events, lms.column_name(target))
        done = choose(results, register, roster, target, history)
        rows, steps = (
            lms.rows(roster, target, done.entries),
            lms.steps("marks", "zip", done.entries),
        )
        return SimpleNamespace(rows=rows, left_out=done.left_out, steps=steps)

    return upload


def reasons(upload):
    return {one.student.id: one.why for one in upload.left_out}


def test_a_half_is_rounded_up():
    assert [scaled(score, 32, 50) for score in (26, 30)] == [40.63, 46.88]


def test_canvas_gets_one_column_and_only_final_scores(upload):
    done = upload(CANVAS, graded("101", 10), waiting("102"), graded("103", 0), graded("555", 30))
    assert done.rows == [
        ["Student", "ID", "Section", "Homework 1 (71)"],
        ["    Points Possible", "", "", "20"],
        ["Alpha, Simulated", "101", "Monday", "6.67"],
        ["de la Gamma, Simulated", "103", "Tuesday", "0"],
    ]
    assert reasons(done) == {"102": Withheld.NOT_FINAL, "555": Withheld.NO_ROW}


def test_canvas_keeps_an_excusal(upload):
    text = CANVAS.replace("4.00,,", "4.00,ex,").replace("5.00,,,100", "5.00,N/A,,100")
    done = upload(text, graded("101", 10), graded("102", 10), graded("103", 15))
    assert [row[1:] for row in done.rows[2:]] == [["103", "Tuesday", "10"]]
    assert reasons(done)["101"] == Withheld.EXCUSED


# What has happened to one row: a number is an export, and text is what a roster showed.
@pytest.mark.parametrize(
    ("story", "is_sent"),
    [
        (["", 16, 20, "16"], True),  # the second export was never uploaded
        (["", 0, "5", ""], False),  # the first roster again, which is older than the 5
        (["3"], False),
        (["0"], False),
        (["A-"], False),
        (["EX", ""], False),
        (["", 16, "16,00", 18, "18", "16"], False),  # put back after an appeal
        (["", 16, "16", ""], True),
        (["", 20, "20", 20, ""], False),  # it is there, and this roster cannot show what came next
    ],
)
def test_a_mark_of_20_is_sent_only_if_it_can_undo_no_mark_of_a_persons(upload, story, is_sent):
    events = [
        SeenInLms({"canvas 71": {"101": step} if step else {}})
        if isinstance(step, str)
        else Exported("canvas 71", {"101": step})
        for step in story
    ]
    assert len(upload(CANVAS, graded("101", 30), events=events).rows) == 2 + is_sent


def test_canvas_with_split_names_and_decimal_commas(upload):
    text = (
        "LastName;FirstName;ID;Section;HW1 (71)\n    Points Possible;;;;7,50\n"
        "=1+1;Simulated;101;Monday;\n"
    )
    header, most, row = upload(text, graded("101", 15)).rows
    assert header == ["LastName", "FirstName", "ID", "Section", "HW1 (71)"]
    assert (most[-1], row) == ("7.5", ["'=1+1", "Simulated", "101", "Monday", "3.75"])


@pytest.mark.parametrize("column", ["quiz", "70", "Quiz (70)"])
def test_canvas_column_by_title_or_number(upload, column):
    assert upload(CANVAS, graded("101", 30), column=column).rows[2][-1] == "5"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Homework 1 (", "Odds (", r"No column .*\n  Quiz \(70\)\n  Odds \(71\)"),
        ("Homework 10 (", "HW1: again (", r"More than one .*\n  Homework 1 \(71\)\n  HW1: again"),
        ("20.00", "0.00", "Homework 1 .* Points Possible is '0.00'"),
        ("20.00", "1.000", "Homework 1 .* Points Possible is '1.000'"),
        ("4.00,,", "4.00,complete,", "any mark above 0 would become full points"),
        ("    Points Possible,,,,,5.00,20.00,10.00,(read only)\n", "", "is missing"),
    ],
)
def test_canvas_stops_when_the_column_or_its_points_are_in_doubt(upload, old, new, cause):
    with pytest.raises(CourseError, match=cause):
        upload(CANVAS.replace(old, new), graded("101", 30))


def test_moodle_gets_grades_and_comments_and_all_else_as_it_came(upload):
    text = MOODLE.replace('9:00 AM",-,', '9:00 AM",-,- see me')
    late = graded("31", 10, penalties={"hw1": 3}, remarks=(Reason(Cause.LATE, "One day late."),))
    header, first, second, third = upload(text, late, waiting("32")).rows
    assert ",".join(header) == MOODLE.splitlines()[0].replace('"', "")
    assert first[:4] == [
        "Participant 31",
        "Simulated Alpha",
        "sima@example.org",
        "Submitted for grading",
    ]
    assert first[4:9] == ["33.33", "100.00", "Yes", "Friday, 5 March 2027, 11:59 PM", "-"]
    assert "&lt;odds&gt; 10/30. One day late." in first[9]
    assert (second[4], second[9]) == ("", "- see me")
    assert third[4:] == ["", "100.00", "Yes", "-", "-", ""]


def test_moodle_keeps_a_comment_by_staff_and_renews_our_own(upload):
    ours = upload(MOODLE, graded("31", 10)).rows[1][-1]
    text = MOODLE.replace('11:59 PM",-,', f'11:59 PM",-,"Well argued. {ours}"')
    assert upload(text, graded("31", 12)).rows[1][-1] == "Well argued. " + ours.replace(
        "10/", "12/"
    )


def test_rows_that_moodle_would_skip_in_silence_are_listed(upload):
    text = MOODLE.replace('Yes,"Friday', 'No,"Friday')
    done = upload(text, graded("31", 10), graded("32", 31), graded("33", 30))
    assert [row[4] for row in done.rows[1:]] == ["", "", "100"]
    assert reasons(done) == {"31": Withheld.LOCKED, "32": Withheld.OUT_OF_RANGE}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("100.00", "", "Maximum Grade is missing"), ("modified (grade)", "seen", "lacks the column")],
)
def test_a_worksheet_that_moodle_would_refuse_is_refused(upload, old, new, cause):
    with pytest.raises(CourseError, match=cause):
        upload(MOODLE.replace(old, new), graded("31", 10))


@pytest.mark.parametrize(
    ("story", "has_it"),
    [
        ([(16, "a"), "16"], True),
        ([(16, "a"), ""], False),
        ([(16, "b"), (16, "a"), "16"], False),  # either export may be the one that was uploaded
        ([(16, "a"), "16", (18, "b")], False),  # this one may have followed it
        ([(16, "b"), "16", (18, "a"), "18"], True),
    ],
)
def test_feedback_counts_as_delivered_only_when_a_roster_proves_it(story, has_it):
    events = [
        SeenInLms({"canvas 71": {"101": step} if step else {}})
        if isinstance(step, str)
        else Exported("canvas 71", {"101": step[0]}, feedback={"101": step[1]})
        for step in story
    ]
    assert History(events, "canvas 71").has_feedback("101", "a") == has_it


def test_moodles_steps_give_the_order_and_name_each_zero(upload):
    first, then, _, zeros = upload(MOODLE, graded("31", 0), graded("32", 1)).steps
    assert first.startswith("First upload marks") and then.startswith("Then upload zip")
    assert zeros.endswith("enter: Simulated Alpha.")


def test_blackboard_keeps_staffs_feedback_and_an_exemption(upload):
    text = (
        'Username,"HW1 [Total Pts: 1,000 Score] |7",Feedback to Learner\n'
        "sima,Needs Grading,{}\nsimb,Exempt,\n"
    )
    ours = upload(text.format(""), graded("sima", 3)).rows[1][2]
    done = upload(text.format(f'"Neat.{ours}"'), graded("sima", 6), graded("simb", 6))
    assert done.rows[1:] == [["sima", "200", "Neat." + ours.replace("3/", "6/"), "HTML"]]
    assert "&lt;odds&gt; 3/30" in ours
    assert reasons(done) == {"simb": Withheld.EXCUSED}
    with pytest.raises(CourseError, match="shows Percentage"):
        upload(text.replace("Score", "Percentage"), graded("sima", 3))
