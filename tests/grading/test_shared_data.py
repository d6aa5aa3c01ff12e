"""A course whose assignments read one folder of data, through `c.GradingLimits.readable`."""

import json
import os
import shutil
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from classlib.assignment.load import load_assignment
from classlib.assignment.shared_data import require_shareable, shared_data
from classlib.errors import CourseError
from classlib.export.gradescope import hosted
from classlib.export.gradescope.bundle import write_autograder
from tests.grading.courses import PS, Classroom, answer, autotest, locked, solution
from tests.lms.homework import command
from tests.lms.making import write

READABLE = "c.GradingLimits.readable"


def reading(root, path, config=""):
    """The problem set, with its data at `path`."""
    room = Classroom(root, config)
    setup = PS[1]["source"].replace("data.txt", str(path))
    room.author([PS[0], locked("setup", setup), *PS[2:]])
    write(root / "data/numbers.txt", "3 4 12")
    room.submit("ana", room.solved())
    return room


def test_the_self_test_names_the_setting_and_new_data_is_graded_again(tmp_path):
    room = reading(tmp_path, "../../../data/numbers.txt")
    with pytest.raises(CourseError, match=READABLE) as refusal:
        room.grade()
    assert "--unconfined" not in str(refusal.value)
    room.configure(f"{READABLE}.append('data')")
    room.submit("ben", room.solved(total_answer="total = DATA[0] ** 2 + 160"))
    room.grade()
    assert [row["total"] for row in room.rows().values()] == ["2", "2"]
    before = load_assignment(room.course, "ps")
    write(tmp_path / "data/numbers.txt", "12 4 3 0")
    assert load_assignment(room.course, "ps").digest == before.digest  # no mark is withheld
    room.grade()
    assert [row["total"] for row in room.rows().values()] == ["2", "0"]


def test_only_a_failure_of_the_network_suggests_going_unconfined(tmp_path):
    (secret := tmp_path / "network.txt").write_text("3 4 12")
    room = reading(tmp_path / "course", secret)
    with pytest.raises(CourseError, match=f"(?s)PermissionError.*{READABLE}") as refusal:
        room.grade()
    assert "--unconfined" not in str(refusal.value)
    room.author([PS[0], locked("setup", "raise ConnectionRefusedError"), *PS[2:]])
    with pytest.raises(CourseError, match="no network.*--unconfined"):
        room.grade()


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (".", "the solutions"),
        ("/", "the solutions"),
        ("source", "the solutions"),
        ("source/ps/private", "private data"),
        ("data/../source/ps", "the solutions"),
        ("link", "the solutions"),
        ("vault", "private data"),
        ("submitted/ana", "other students' work"),
        ("grades", "the marks"),
        ("gradebook.db", "the marks"),
        ("dta", "does not exist"),
        (3, "a list of folders"),
        ("source/data", None),
        ("data/numbers.txt", None),
    ],
)
def test_a_folder_that_holds_a_secret_is_refused(tmp_path, value, cause):
    room = Classroom(tmp_path, f"{READABLE} = [{value!r}]")
    room.author(PS)
    room.submit("ana", b"{}")
    for name in ("grades/ps/x", "gradebook.db", "vault/test.csv", "source/data/x"):
        write(tmp_path / name, "")
    write(tmp_path / "data/numbers.txt", "")
    (tmp_path / "link").symlink_to("source")
    (tmp_path / "source/ps/private").symlink_to(tmp_path / "vault")
    try:
        require_shareable(room.course, "ps", shared_data(room.course, "ps"))
    except CourseError as refusal:
        assert cause and cause in str(refusal)
    else:
        assert cause is None


def test_relative_paths_lead_where_they_do_under_nbgrader(tmp_path):
    folders = ["data", "data/more", "../common", str(tmp_path / "far/away")]
    room = Classroom(tmp_path / "term/course", f"{READABLE} = {folders}")
    (stock := room.root / "autograded/ana/ps").mkdir(parents=True)
    for folder in folders:
        (room.root / folder).mkdir(parents=True)
    here = shared_data(room.course, "ps").link_under(tmp_path / "runner") / "any/work"
    here.mkdir(parents=True)
    for route in ("../../../data/more", "../../../../common", "../../../../../far/away"):
        assert (here / route).samefile(stock / route)


def test_keys_are_built_from_shared_data_and_follow_it(root, tmp_path):
    shutil.copy(root / "nbgrader_config.py", tmp_path)
    room = Classroom(tmp_path, f"{READABLE} = ['data']", name="hw")
    write(tmp_path / "data/factor.txt", "3")
    write(tmp_path / "solutions/hw/private/secret.txt", "77")
    room.author(
        [
            locked("setup", "FACTOR = int(open('../../../data/factor.txt').read())"),
            answer("scale_answer", solution("scale(x)", "return FACTOR * x")),
            autotest(
                "scale",
                1,
                'check("scale", lambda scale: scale(2))',
                "check.unseen(lambda scale: scale(int(open('private/secret.txt').read())))",
            ),
        ]
    )
    command(room, "build", "hw")
    write(tmp_path / "data/factor.txt", "5")
    command(room, "build", "--check", status=1)
    command(room, "build", "hw")
    for student, factor in {"new": 5, "old": 3}.items():
        room.submit(student, room.blank().write(scale_answer=f"def scale(x): return {factor} * x"))
    room.grade()
    assert [row["score"] for row in room.rows().values()] == ["1", "0"]


@pytest.mark.parametrize("has_landlock", [True, False])
def test_gradescope_gets_the_data_and_keeps_the_rest_from_students(
    tmp_path, monkeypatch, has_landlock
):
    if not has_landlock and os.geteuid() != 0:
        pytest.skip("only root can become another user")
    monkeypatch.setattr(hosted, "can_confine", lambda: has_landlock)
    room = reading(tmp_path / "course", "../../../data/numbers.txt", f"{READABLE} = 'data'")
    with TemporaryDirectory() as folder:  # pytest's own are closed to other users
        (there := Path(folder)).chmod(0o755)
        zipfile.ZipFile(write_autograder(room.course, "ps")[0]).extractall(there / "source")
        shutil.rmtree(room.root / "data")
        secrets = [write(there / "submission_metadata.json", "{}"), *there.rglob("ps.ipynb")]
        guarded = (
            f"import socket\ntotal = 169\nfor path in {[*map(str, secrets), None]}:\n"
            "    try: open(path) if path else socket.socket(socket.AF_NETLINK, socket.SOCK_RAW)\n"
            "    except PermissionError: continue\n"
            "    total = 0"
        )
        write(there / "submission/ps.ipynb", bytes(room.solved(total_answer=guarded)))
        hosted.main("grade", there)
        assert json.loads((there / "results/results.json").read_text())["score"] == 7
