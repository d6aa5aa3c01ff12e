import re

import pytest

from classlib.errors import CourseError
from classlib.intake.intake import take_in
from classlib.reports.summary import unplaced_files
from classlib.reports.wording import for_staff
from tests.lms.making import CANVAS, MOODLE, PLAIN, class_list, tree, work, write, zipped
from tests.lms.systems import ALPHA, BETA, ON_TIME, Blackboard, Brightspace

A, B, AGAIN = work("alpha's"), work("beta's"), work("alpha's second")
FROM_CANVAS = {
    "alphasimulated_101_500_hw1.ipynb": A,
    "bêtasimulated_LATE_102_501_hw1.ipynb": B,
}
FROM_MOODLE = {
    "Simulated Alpha_31_assignsubmission_file/hw1.ipynb": A,
    "Simulated Bêta_32_assignsubmission_file/hw1.ipynb": B,
}
BY_NAME = {"Simulated Alpha/hw1.ipynb": A, "beta_simulated/hw1.ipynb": B}
OTHER_WORK = {f"{s}/hw2/hw2.ipynb": work(s, "hw2") for s in "abcd"}
TWINS = PLAIN + "0004,Simulated Alpha\n"


def unplaced(course):
    return unplaced_files(class_list(course))


def submitted(course):
    return tree(course.root / "submitted")


@pytest.mark.parametrize(
    ("files", "roster", "ids"),
    [
        (FROM_CANVAS, None, "101 102"),
        (FROM_CANVAS, CANVAS, "101 102 103"),
        (FROM_CANVAS, PLAIN, "0001 0002 0003"),
        (FROM_MOODLE, None, "31 32"),
        (FROM_MOODLE, MOODLE, "31 32 33"),
        (FROM_MOODLE, PLAIN, "0001 0002 0003"),
        ({n.replace("file/", "file_"): t for n, t in FROM_MOODLE.items()}, None, "31 32"),
        ({f"again/{n}": t for n, t in FROM_CANVAS.items()} | {"__MACOSX/._a": ""}, None, "101 102"),
        (BY_NAME, None, "Simulated_Alpha beta_simulated"),
        (BY_NAME, CANVAS, "101 102 103"),
        ({"sima/hw1.ipynb": A, "0002/hw1.ipynb": B}, CANVAS, "101 102 103"),
        ({"sima/hw1.ipynb": A, "SIMB@example.org/hw1.ipynb": B}, MOODLE, "31 32 33"),
        ({"all/0001/hw1.ipynb": A, "all/0002 Bêta/hw1.ipynb": B}, PLAIN, "0001 0002 0003"),
        ({"a/hw1/hw1.ipynb": A, "b/hw1/hw1.ipynb": B, **OTHER_WORK}, None, "a b"),
    ],
)
def test_each_kind_of_download_with_each_kind_of_roster(bare, take, files, roster, ids):
    take(files, roster)
    first, second, *_ = ids.split()
    assert submitted(bare) == {f"{first}/hw1/hw1.ipynb": A, f"{second}/hw1/hw1.ipynb": B}
    assert sorted(class_list(bare).names) == ids.split()
    assert not unplaced(bare)


def test_a_folder_of_notebooks_is_copied_and_left_as_it_was(bare, tmp_path):
    files = {"007.ipynb": A, "hw1_7.ipynb": B}
    for name, text in files.items():
        write(tmp_path / "mail" / name, text)
    take_in(bare, "hw1", tmp_path / "mail", None)
    assert submitted(bare) == {"007/hw1/007.ipynb": A, "7/hw1/hw1_7.ipynb": B}
    assert tree(tmp_path / "mail") == files


@pytest.mark.parametrize("inner", ["hw1.ipynb", "hw1/hw1.ipynb"])
def test_one_students_folder_is_not_taken_for_a_wrapper(bare, take, inner):
    take({f"sima/{inner}": A})
    assert submitted(bare) == {"sima/hw1/hw1.ipynb": A}


def test_a_second_download_adds_and_keeps_the_earlier_files(bare, take):
    take(FROM_CANVAS, CANVAS)
    intake = take(
        {"alphasimulated_101_600_hw1-1.ipynb": AGAIN, "delagammasimulated_103_601_hw1.ipynb": B}
    )
    assert (intake.placed["new"], intake.placed["replaced"]) == (["103"], ["101"])
    now = {"101/hw1/hw1-1.ipynb": AGAIN, "102/hw1/hw1.ipynb": B, "103/hw1/hw1.ipynb": B}
    assert submitted(bare) == now
    assert tree(bare.grades("hw1") / "earlier") == {"101/1/hw1.ipynb": A}


@pytest.mark.parametrize("files", [FROM_CANVAS, FROM_MOODLE, BY_NAME])
def test_taking_the_first_download_again_does_not_undo_a_later_file(bare, take, tmp_path, files):
    take(files, PLAIN)
    take_in(bare, "hw1", write(tmp_path / "hw1.ipynb", AGAIN), None, student="0001")
    intake = take(files, PLAIN)
    assert (intake.placed["older"], intake.placed["unchanged"]) == (["0001"], ["0002"])
    assert submitted(bare)["0001/hw1/hw1.ipynb"] == AGAIN


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ({"a_101_600_hw1.ipynb": AGAIN}, {"a_101_500_hw1.ipynb": A}),
        (
            {"101/hw1.ipynb": AGAIN, "101/timestamp.txt": "2027-03-05 12:00:00 UTC"},
            {"101/hw1.ipynb": A, "101/timestamp.txt": "2027-03-05 13:00:00 +02:00"},
        ),
    ],
)
def test_downloads_in_the_wrong_order_keep_the_later_work(bare, take, later, earlier):
    take(later)
    take(earlier)
    assert submitted(bare)["101/hw1/hw1.ipynb"] == AGAIN
    assert tree(bare.grades("hw1") / "earlier")["101/1/hw1.ipynb"] == A


def test_a_file_that_staff_mended_stays_mended(bare, take):
    take(FROM_CANVAS)
    write(bare.submitted("hw1", "101") / "hw1.ipynb", AGAIN)
    take(FROM_CANVAS)
    assert submitted(bare)["101/hw1/hw1.ipynb"] == AGAIN


def test_repeating_a_late_files_command_keeps_its_hand_in_time(bare, tmp_path):
    late = write(tmp_path / "hw1.ipynb", A)
    take_in(bare, "hw1", late, None, student="sima")
    write(bare.submitted("hw1", "sima") / "timestamp.txt", "2027-03-06 09:30:00 UTC")
    take_in(bare, "hw1", late, None, student="sima")
    assert sorted(submitted(bare)) == ["sima/hw1/hw1.ipynb", "sima/hw1/timestamp.txt"]


@pytest.mark.parametrize("roster", [None, CANVAS, PLAIN])
def test_an_intake_that_stopped_before_its_record_was_saved_can_be_repeated(bare, take, roster):
    take(FROM_CANVAS, roster)
    before = submitted(bare), [class_list(bare).hand_in(s) for s in bare.students("hw1")]
    (bare.grades("hw1") / "store.db").unlink()
    take(FROM_CANVAS, roster)
    assert (submitted(bare), [class_list(bare).hand_in(s) for s in bare.students("hw1")]) == before
    assert not (bare.grades("hw1") / "earlier").exists()


def test_two_files_of_one_name_are_both_kept(bare, take):
    take({"a_101_500_hw1.ipynb": A, "a_101_501_hw1.ipynb": AGAIN})
    assert sorted(submitted(bare).values()) == sorted([A, AGAIN])


@pytest.mark.parametrize("roster", [None, "id,name\nana,Simulated Alpha\n"])
@pytest.mark.parametrize(
    "second", ["ana-v2", "ana_final", "hw1 ana V3 (1)", "ana-redone", "new ana"]
)
def test_a_second_version_under_another_name_is_never_passed_over(bare, take, roster, second):
    take({"ana.ipynb": A, f"{second}.ipynb": AGAIN}, roster)
    assert bare.students("hw1") == ["ana"]
    assert AGAIN in submitted(bare).values() or class_list(bare).holds("ana")


def test_files_of_no_student_are_kept_and_listed_on_every_run(bare, take):
    take(BY_NAME | {"hw1.ipynb": AGAIN, "stranger.ipynb": AGAIN, "3.ipynb": AGAIN}, PLAIN)
    assert set(tree(bare.grades("hw1") / "unplaced")) == {"hw1.ipynb", "stranger.ipynb", "3.ipynb"}
    told = "\n".join(unplaced(bare))
    assert "'hw1.ipynb' names no student" in told
    assert "'stranger.ipynb' fits no one on the roster" in told
    assert "the roster has 0003: leading zeros" in told


def test_namesakes_wait_until_staff_say_whose_the_file_is(bare, take):
    take(FROM_MOODLE, TWINS)
    assert list(submitted(bare)) == ["0002/hw1/hw1.ipynb"]
    assert "fits 0001 (Simulated Alpha) and 0004 (Simulated Alpha)" in unplaced(bare)[0]
    people = class_list(bare)
    assert [student for student in sorted(people.names) if people.holds(student)] == [
        "0001",
        "0004",
    ]

    (kept,) = (bare.grades("hw1") / "unplaced").rglob("*.ipynb")
    take_in(bare, "hw1", kept, None, student="0004")
    assert submitted(bare)["0004/hw1/hw1.ipynb"] == A
    take(FROM_MOODLE, TWINS)
    assert not unplaced(bare)
    assert not class_list(bare).holds("0001")


def test_a_better_roster_places_what_was_waiting(bare, take):
    files = BY_NAME | {"0005.ipynb": AGAIN}
    take(files, PLAIN)
    assert unplaced(bare)
    take(files, PLAIN + "0005,Simulated Epsilon\n")
    assert not unplaced(bare)
    assert submitted(bare)["0005/hw1/0005.ipynb"] == AGAIN


def test_two_students_who_fit_one_row_are_not_merged(bare, take):
    take(FROM_CANVAS | {"alphasimulated_104_502_hw1.ipynb": AGAIN}, PLAIN)
    assert list(submitted(bare)) == ["0002/hw1/hw1.ipynb"]
    assert sum("one of 2 students who fit 0001" in line for line in unplaced(bare)) == 2


def test_an_equal_number_in_another_system_is_not_the_same_student(bare, take):
    take(FROM_MOODLE, "id,name\n32,Simulated Alpha\n31,Simulated Omega\n9,Simulated Bêta\n")
    assert submitted(bare) == {"32/hw1/hw1.ipynb": A, "9/hw1/hw1.ipynb": B}


def test_a_moodle_groups_number_is_not_a_participants(bare, take):
    take(FROM_MOODLE | {"Group C_33_assignsubmission_file/hw1.ipynb": AGAIN}, MOODLE)
    assert not bare.submitted("hw1", "33").exists()
    assert for_staff(class_list(bare).remarks("moodle-33"), "hw1") == ["Not on the roster."]


def test_a_roster_given_later_finds_the_same_students(bare, take):
    take(BY_NAME)
    take(roster=CANVAS)
    people = class_list(bare).register.people
    ids = {student: person.id for student, person in people.items()}
    assert ids == {"Simulated_Alpha": "101", "beta_simulated": "102", "103": "103"}
    assert take({"alphasimulated_101_600_hw1.ipynb": AGAIN}).placed["replaced"] == [
        "Simulated_Alpha"
    ]


def test_a_roster_of_another_system_finds_students_by_name_and_not_by_number(bare, take):
    take({"32.ipynb": A, "7.ipynb": B}, "id,name\n32,Alpha\n7,Bêta\n")
    take(roster=MOODLE.replace("Simulated ", ""))
    people = class_list(bare).register.people
    assert (people["32"].id, people["7"].id) == ("31", "32")


def test_a_number_that_is_two_students_is_not_guessed(bare, take):
    take({"102.ipynb": A, "simc.ipynb": B}, CANVAS.replace(",0001,", ",102,"))
    assert "fits 101 (Alpha, Simulated) and 102 (Bêta, Simulated)" in unplaced(bare)[0]
    kept = bare.grades("hw1") / "unplaced" / "102.ipynb"
    assert take_in(bare, "hw1", kept, None, student="102").placed["new"] == ["102"]
    assert class_list(bare).register.people["102"].name == "Bêta, Simulated"


def test_anonymous_work_keeps_its_folder_when_canvas_shows_the_names(bare, take):
    take({"anon_aaaaa_500_hw1.ipynb": A, "LATE_anon_bbbbb_501_hw1.ipynb": B})
    assert take(FROM_CANVAS, CANVAS).placed["unchanged"] == ["anon_aaaaa", "anon_bbbbb"]
    assert class_list(bare).register.people["anon_bbbbb"].id == "102"


def test_student_option_with_a_whole_download_takes_it_as_usual(take):
    assert take(FROM_CANVAS, CANVAS, student="101").placed["new"] == ["101", "102"]


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"slides.pdf": "%PDF"}, {}, "holds no notebook"),
        ({name: work("x", "hw2") for name in FROM_CANVAS}, {}, "work on hw2, not hw1"),
        ({"a_101_900_x.ipynb": A.replace("odds", "mass")}, {}, "no line in common"),
        ({"x_7_900_hw1.ipynb": A, "y_8_901_hw1.ipynb": B}, {}, "No student of .* is on"),
        (None, {"roster": "id,name\n5,Simulated Other\n"}, "No student of .* is on"),
        ({"a_101_900_hw1.ipynb": AGAIN, "../up.txt": ""}, {"roster": PLAIN}, "points outside"),
        ({"a_101_900_hw1.ipynb": AGAIN}, {"roster": "nonsense"}, "no header line"),
        ({"hw1.ipynb": AGAIN}, {}, "add --student ID"),
        ({"hw1.ipynb": AGAIN}, {"student": "1011"}, "no student 1011"),
        ({"sima.ipynb": AGAIN}, {"student": "102"}, "named after 101"),
    ],
)
def test_a_wrong_download_or_roster_changes_nothing(bare, take, files, options, cause):
    take(FROM_CANVAS, CANVAS)
    before = tree(bare.root)
    with pytest.raises(CourseError, match=cause):
        take(files, **options)
    assert tree(bare.root) == before


@pytest.mark.parametrize("damage", [lambda b: b[:-40], lambda b: b[:230] + b"\0" * 9 + b[239:]])
def test_a_damaged_zip_changes_nothing(bare, tmp_path, damage):
    download = zipped(tmp_path / "submissions.zip", FROM_CANVAS)
    download.write_bytes(damage(download.read_bytes()))
    before = sorted(bare.root.rglob("*"))
    with pytest.raises(CourseError, match="submissions.zip is damaged.*Nothing was changed"):
        take_in(bare, "hw1", download, write(tmp_path / "class.csv", CANVAS))
    assert sorted(bare.root.rglob("*")) == before


def test_several_hand_ins_from_an_unknown_system_make_no_students(bare, take):
    files = {f"{who}_2027-03-0{day}_1200/hw1.ipynb": A for who, day in ["a4", "a5", "b5"]}
    with pytest.raises(CourseError, match="several hand-ins of one student"):
        take(files)
    assert not submitted(bare)


@pytest.mark.parametrize(
    ("name", "kept"),
    [("timestamp.txt", "uploaded-timestamp.txt"), ("..", "uploaded-._"), ("why?.txt", "why_.txt")],
)
def test_an_uploaded_name_can_do_no_harm(bare, take, name, kept):
    take({"a_101_500_hw1.ipynb": A, f"a_101_501_{name}": "x"})
    assert submitted(bare) == {"101/hw1/hw1.ipynb": A, f"101/hw1/{kept}": "x"}


def test_brightspace_keeps_files_that_were_handed_in_one_by_one(bare, take):
    lms = Brightspace()
    for hour, file, text in [(9, "old.ipynb", A), (10, "data.csv", "1"), (13, "new.ipynb", AGAIN)]:
        lms.submit(ALPHA, text, ON_TIME.replace(hour=hour), file)
    take(lms.download(), lms.roster())
    assert submitted(bare) == {"0001/hw1/data.csv": "1", "0001/hw1/new.ipynb": AGAIN}
    assert not unplaced(bare)


def test_brightspaces_namesakes_go_to_a_person_and_keep_their_folder(bare, take):
    (lms := Brightspace()).submit(ALPHA, A)
    take(lms.download(), lms.roster().replace(b"Delta", b"Alpha"))
    [kept] = (bare.grades("hw1") / "unplaced").rglob("*.ipynb")
    take_in(bare, "hw1", kept, None, student="0004")
    people = class_list(bare)
    assert (people.register.people["0004"].id, unplaced(bare)) == ("0004", [])
    assert people.hand_in("0004").return_as == {"hw1.ipynb": f"{kept.parent.name}/"}


@pytest.mark.parametrize("roster", [None, "username,name\nsim_a,Simulated Alpha\nsimb,Simulated B"])
def test_blackboard_without_its_receipts(bare, take, roster):
    lms = Blackboard()
    lms.submit(ALPHA, A)
    lms.submit(BETA, B)
    take({name: text for name, text in lms.download().items() if ".txt" not in name}, roster)
    assert submitted(bare) == {"sim_a/hw1/hw1.ipynb": A, "simb/hw1/hw1.ipynb": B}


def test_what_is_typed_into_blackboard_is_kept_and_claims_no_file(bare, take):
    lms = Blackboard()
    lms.submit(ALPHA, A)
    lms.submit(BETA, B, file="é.ipynb")
    files = lms.download()
    mangled, receipt = list(files)[2], list(files)[1]
    typed = f"Files:\n\tOriginal filename: x.ipynb\n\tFilename: {mangled}"
    files[receipt] = re.sub("There is no student submission.*", typed, files[receipt])
    take(files)
    expected = {"sim_a/hw1/hw1.ipynb": A, "sim_a/hw1/submission.txt": typed, "simb/hw1/é.ipynb": B}
    assert submitted(bare) == expected


def test_the_roster_tells_a_groups_number_from_a_users(bare, take):
    take({"team_200_101_500_hw1.ipynb": A, "betasimulated_102_103_7_hw1.ipynb": B}, CANVAS)
    assert submitted(bare) == {"101/hw1/hw1.ipynb": A, "102/hw1/7_hw1.ipynb": B}


def test_a_year_in_everyones_file_name_is_not_a_canvas_user(bare, take):
    take({"sima_2027_11_hw1.ipynb": A, "simb_2027_12_hw1.ipynb": B})
    assert len(bare.students("hw1")) == 2
