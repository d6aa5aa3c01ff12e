"""From each LMS's download to its gradebook, for students alone and in groups."""

import pytest

from classlib.lms import ADAPTERS
from tests.lms.homework import SECRETS, UPSIDE_DOWN, command, hand_in
from tests.lms.making import DEADLINES, tree, write, zipped
from tests.lms.systems import ALPHA, BETA, DELTA, GAMMA, LATE, ON_TIME, SYSTEMS

ADVICE = "Those are the odds against."
every_lms = pytest.mark.parametrize("kind", ADAPTERS)


def grade(room, lms):
    zipped(room.root / "in.zip", lms.download())
    options = ["--from", "in.zip", "--roster", write(room.root / "class.xls", lms.roster())]
    if groups := lms.groups and lms.groups_csv():
        options += ["--groups", write(room.root / "teams.csv", groups)]
    command(room, "grade", "hw1", *options)


def export_and_upload(room, lms, kind):
    command(room, "export", "hw1", "--to", kind, "--roster", write(room.root / "r", lms.roster()))
    lms.upload(*(room.root / f"grades/hw1/{kind}{end}" for end in (".csv", "_feedback.zip")))


@every_lms
def test_students_alone(room, kind):
    write(room.root / "deadlines.toml", DEADLINES)
    lms = SYSTEMS[kind]()
    lms.submit(ALPHA, hand_in(room, UPSIDE_DOWN), ON_TIME.replace(hour=9), "first try.ipynb")
    lms.submit(ALPHA, hand_in(room), file="hw1_2.ipynb")
    lms.submit(BETA, hand_in(room, UPSIDE_DOWN), file="devoir n°1.ipynb")
    lms.submit(GAMMA, hand_in(room), LATE)
    grade(room, lms)
    statuses = {student: row["status"] for student, row in room.rows().items()}
    waiting = dict.fromkeys(map(lms.id_of, [ALPHA, BETA, GAMMA]), "needs_marking")
    assert statuses == waiting | {lms.id_of(DELTA): "missing"}

    for user in (ALPHA, BETA, GAMMA):
        room.mark(lms.id_of(user), "why", 3, comment=f"Well put, {user.login}.")
    export_and_upload(room, lms, kind)
    # Two days late costs a fifth, unless Canvas is to take it.
    assert lms.marks == {ALPHA: 20, BETA: 8, GAMMA: 20 if kind == "canvas" else 16}
    for user, [feedback] in lms.feedback.items():
        assert f"Well put, {user.login}." in feedback.replace("\\\\", "")
        assert (ADVICE in feedback) == (user == BETA)
        assert not [secret for secret in SECRETS.values() if secret in feedback]
    assert lms.feedback.keys() == lms.marks.keys()

    lms.marks[GAMMA] = 19  # an appeal
    room.mark(lms.id_of(BETA), "why", 2)
    lms.feedback.clear()
    grade(room, lms)
    export_and_upload(room, lms, kind)
    assert lms.marks == {ALPHA: 20, BETA: 6, GAMMA: 19}
    # Moodle replaces our file. The others would show it twice, or lose what staff have added.
    assert set(lms.feedback) == ({BETA, ALPHA} if kind == "moodle" else {BETA})


@every_lms
def test_groups(room, kind):
    lms = SYSTEMS[kind]({"Team_1": [ALPHA, GAMMA], "Team_2": [BETA, DELTA]})
    lms.submit(GAMMA, hand_in(room))
    lms.submit(BETA, hand_in(room), ON_TIME.replace(hour=9))
    lms.submit(DELTA, hand_in(room, UPSIDE_DOWN))
    grade(room, lms)
    assert len(holders := [path.name for path in (room.root / "autograded").iterdir()]) == 2
    for holder in holders:
        room.mark(holder, "why", 2)
    export_and_upload(room, lms, kind)
    assert lms.marks == {ALPHA: 18, GAMMA: 18, BETA: 6, DELTA: 6}
    told = {user: [ADVICE in text for text in texts] for user, texts in lms.feedback.items()}
    assert told == {ALPHA: [False], GAMMA: [False], BETA: [True], DELTA: [True]}
    scores = {lms.id_of(user): f"{mark / 2:g}" for user, mark in lms.marks.items()}
    assert {student: row["score"] for student, row in room.rows().items()} == scores
    pages = {name.split("/")[0]: ADVICE in p for name, p in tree(room.root / "feedback").items()}
    assert pages == {lms.id_of(user): told[user][0] for user in told}


def test_canvas_with_a_mark_for_one_member_alone(room, capsys):
    lms = SYSTEMS["canvas"]({"Team_1": [ALPHA, GAMMA], "Team_2": [BETA, DELTA]})
    for user in (ALPHA, BETA):
        lms.submit(user, hand_in(room, why="YOUR ANSWER HERE"))
    grade(room, lms)
    room.override("103,,2,did not take part")
    export_and_upload(room, lms, "canvas")
    assert "within a group (101, 103). First turn on Assign Grades" in capsys.readouterr().out
    # The group's upload cannot carry their page, which is still to be sent after the next export.
    export_and_upload(room, lms, "canvas")
    assert [*tree(room.root / "grades/hw1/send_by_hand")] == ["103.html"]
    assert [len(lms.feedback[user]) for user in (ALPHA, BETA, DELTA)] == [1, 1, 1]
