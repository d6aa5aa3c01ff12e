import pytest

from classlib.errors import CourseError
from classlib.grading.records import Records
from classlib.intake.intake import take_in
from classlib.reports.summary import warnings
from tests.lms.homework import UPSIDE_DOWN, command, hand_in
from tests.lms.making import CANVAS, DEADLINES, PLAIN, class_list, work, write
from tests.lms.test_roster import SAVINGS

TOGETHER = "group,student_id\nA,0001\nA,0003\nB,0002\n"


@pytest.fixture
def teams(bare, take):
    def teams(text, roster=PLAIN):
        take(roster=roster)
        write(bare.grades("hw1") / "groups.csv", text)
        return {frozenset(team.members) for team in class_list(bare).teams.values()}

    return teams


@pytest.mark.parametrize("saving", SAVINGS)
def test_groups_as_spreadsheets_save_them(teams, saving):
    assert teams(SAVINGS[saving](TOGETHER)) == {frozenset({"0001", "0003"}), frozenset({"0002"})}


@pytest.mark.parametrize(
    "text",
    [
        "Project groups\n\nTeam,Student number\nred,1\nRed ,3\n,2\n",
        "Name,Group\nsimulated alpha,7\nSimulated de la Gamma,7\n",
        "Member 1,Member 2,Member 3\n0001,,0003\n0002,,\n",
        "group,members\nred,0001; 0003\n",
        "student_id,partner\n0001,0003\n",
        "student_id,partner\n0001,0003\n0003,0001\n",
    ],
)
def test_groups_in_other_shapes(teams, text):
    assert teams(text) == {frozenset({"0001", "0003"})}


@pytest.mark.parametrize(
    ("text", "roster", "cause"),
    [
        ("A,0001\nA,0003\n", PLAIN, "has no header"),
        (TOGETHER + "B,0003\n", PLAIN, "line 5: 0003 is in two groups"),
        (TOGETHER + "B,1.2E+11\n", PLAIN, "line 5: a spreadsheet has turned"),
        ("group,name\nA,Simulated Alpha\n", PLAIN + "4,Simulated Alpha\n", "fits 0001 and 4"),
    ],
)
def test_groups_that_cannot_be_trusted_name_the_cause(teams, text, roster, cause):
    with pytest.raises(CourseError, match=f"groups.csv.*{cause}"):
        teams(text, roster)


def test_groups_that_come_after_the_work_find_it(bare, take, tmp_path):
    intake = take({"team_1_103_500_hw1.ipynb": work(), "team_2_102_501_hw1.ipynb": work()}, CANVAS)
    assert "looks like group work" in intake.lines[-1]
    groups = write(tmp_path / "g.csv", "group,id\nTeam_1,101\nTeam_1,103\nTeam_2,102\n")
    take_in(bare, "hw1", None, None, groups_file=groups)
    # Canvas may name another member next time, and so may an e-mail.
    assert take({"team_1_101_600_hw1.ipynb": work("again")}).placed["replaced"] == ["103"]
    mailed = write(tmp_path / "hw1.ipynb", work("by mail"))
    assert take_in(bare, "hw1", mailed, None, "101").placed["replaced"] == ["103"]


def test_members_who_each_hand_in(room, capsys):
    blank, grades = {"why": "YOUR ANSWER HERE"}, room.root / "grades/hw1"
    write(room.root / "deadlines.toml", DEADLINES + "[hw1.extensions]\nf = 2027-03-09")
    for student, day, odds in [
        ("a", 7, {}),
        ("b", 5, {}),
        ("d", 7, {}),
        ("e", 7, {"odds": UPSIDE_DOWN}),
    ]:
        stamp = f"2027-03-0{day} 12:00:00 UTC".encode()
        room.submit(student, {"hw1.ipynb": hand_in(room, **blank | odds), "timestamp.txt": stamp})
    groups = "group,id,counts\n1,a,\n1,b,\n1,c,\n2,d,\n2,e,{}\n2,f,\n"

    def scores(counts):
        write(grades / "groups.csv", groups.format(counts))
        command(room, "grade", "hw1", "--no-self-test")
        return [row["score"] for row in room.rows().values()]

    # The copy that was on time counts for all of group 1. Group 2 has two versions.
    assert scores("") == ["7", "7", "7", "", "", ""]
    assert "more than one piece of work: d, e" in capsys.readouterr().out
    room.override("c,,2,did not take part")
    assert scores("yes") == ["7", "7", "2", "1", "1", "1"]  # and f's extension covers them
    assert sorted(path.parts[-2] for path in room.root.glob("autograded/*/hw1")) == ["a", "e"]
    room.override("c,,2,did not take part", "a,,9,for the whole group")
    assert scores("yes")[:3] == ["9", "9", "2"]


def test_a_member_who_is_not_on_the_roster_is_named(room):
    take_in(room.course, "hw1", None, write(room.root / "class.csv", PLAIN))
    write(room.root / "grades/hw1/groups.csv", TOGETHER + "A,0030\nC,0099\n")
    [warning] = warnings(Records(room.course, "hw1"))
    assert warning.endswith("no mark: 0030 (line 5).")


def test_groups_in_the_courses_root_are_offered_and_not_assumed(bare, take):
    write(bare.root / "groups.csv", TOGETHER)
    assert take({"0001.ipynb": work()}, PLAIN).lines[-1].endswith("add: --groups groups.csv")
    assert not class_list(bare).teams
