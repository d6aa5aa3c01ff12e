from classlib.grading.results import Status
from classlib.reports.class_report import findings
from tests.reports.classes import mark, results, student

SIGN = {"mistake": "sign lost", "see": "2: The logistic function"}
BASE = {"mistake": "base ten", "see": "2: Odds"}
CLASS = results(
    student(1, mark("a"), mark("b")),
    student(2, mark("a", "known mistake", **SIGN), mark("b", "known mistake", **SIGN)),
    student(3, mark("a", "known mistake", **BASE), mark("b", "wrong", fingerprint="x")),
    student(4, mark("a", "known mistake", **BASE), mark("b", "wrong", fingerprint="x")),
    student(5, mark("a", "wrong", 2, fingerprint="x"), mark("b", "wrong", 5, fingerprint="x")),
    student(6, mark("a", "not attempted"), mark("b"), status=Status.NEEDS_ATTENTION),
    student(7, status=Status.MISSING),
)


def test_scores_leave_out_those_with_no_mark():
    scores = findings.scores(CLASS)
    assert (scores.final, scores.out_of, scores.median) == (True, 10, 0)
    assert scores.bins == [3, 0, 0, 0, 0, 0, 0, 1, 0, 1]
    assert [low.id for low, _ in scores.struggling] == ["sim002", "sim003", "sim004"]


def test_unmarked_answers_are_not_counted_as_zero():
    waiting = results(
        student(1, mark("a"), mark("why", "written"), status=Status.NEEDS_MARKING),
        student(2, mark("a"), mark("why", "written", 4)),
    )
    scores = findings.scores(waiting)
    assert (scores.final, scores.out_of, scores.median, scores.struggling) == (False, 5, 5, [])
    written = findings.outcomes(waiting)[1]
    assert (written.counts, written.mean_share) == ({"unmarked": 1, "partly right": 1}, 0.8)


def test_a_question_has_no_mean_while_most_answers_are_unmarked():
    waiting = (student(n, mark("why", "written"), status=Status.NEEDS_MARKING) for n in (1, 2))
    blank = student(3, mark("why", "written", 0))
    assert findings.outcomes(results(*waiting, blank))[0].mean_share is None


def test_a_known_mistake_that_earns_points_is_not_unnamed():
    partly = student(1, mark("a", "partly right", 2, mistake="median", answer="x"))
    assert findings.unnamed_answers(results(partly)) == []


def test_outcomes_follow_the_points_that_staff_gave():
    a, b = findings.outcomes(CLASS)
    assert a.counts == {"right": 1, "known mistake": 3, "partly right": 1}
    assert b.counts == {"right": 2, "known mistake": 1, "wrong": 2}
    assert round(a.mean_share, 9) == 7 / 25


def test_sections_count_students_and_not_slips():
    found = [(s.see, s.students, s.mistakes[0].questions) for s in findings.sections(CLASS)]
    assert found == [("2: Odds", 2, ("a",)), ("2: The logistic function", 1, ("a", "b"))]


def test_unnamed_answers_group_within_a_question():
    group, *alone = findings.unnamed_answers(CLASS)
    assert (group.question, [s.id for s in group.students]) == ("b", ["sim003", "sim004"])
    assert group.rivals_key and alone and not any(one.rivals_key for one in alone)


def test_another_courses_answers_group_by_their_text():
    answers = ["x = n*2", "x = n * 2", "x = n + 2"]
    wrong = (student(n, mark("a", "wrong", answer=text)) for n, text in enumerate(answers))
    groups = findings.unnamed_answers(results(*wrong))
    assert [[s.id for s in group.students] for group in groups] == [
        ["sim000", "sim001"],
        ["sim002"],
    ]
