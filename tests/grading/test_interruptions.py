"""A run that is cut short leaves no partial mark, and the next run ends in the same gradebook."""

import errno
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from classlib.grading.gradebook.rows import Gradebook
from tests.grading.courses import RIGHT, WRONG, Classroom, dump

STUDENTS = 32
SEED = int(os.environ.get("SEED", "1"))


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    """A class that is not yet graded, and the same class graded in one go."""
    fresh = Classroom.with_problem_set(tmp_path_factory.mktemp("fresh"))
    for number in range(STUDENTS):
        wrong = {name: WRONG[name] for bit, name in enumerate(RIGHT) if number >> bit & 1}
        fresh.submit(f"s{number:02}", fresh.solved(**wrong))
    done = copy_of(fresh, tmp_path_factory.mktemp("done"))
    done.grade(jobs=1)
    assert [row["score"] for row in done.rows().values()] == [
        str(7 - n % 8) for n in range(STUDENTS)
    ]
    return fresh, done


def copy_of(room, folder):
    shutil.copytree(room.root, folder, dirs_exist_ok=True)
    return Classroom(folder)


def assert_resumes(room, done):
    if (room.root / "gradebook.db").exists() and (room.root / "gradebook.db").stat().st_size:
        assert dump(room.root).items() <= dump(done.root).items()
    finished = len(list(room.root.glob("autograded/*/ps/ps.ipynb")))
    assert len(room.grade().batch.students) == STUDENTS - finished
    assert (dump(room.root), room.rows()) == (dump(done.root), done.rows())
    assert all(
        "</html>" in room.page(student) and room.autograded(student) for student in done.rows()
    )


def test_killed_at_random_moments(rooms, tmp_path):
    room, chance = copy_of(rooms[0], tmp_path / "course"), random.Random(SEED)
    (scratch := tmp_path / "scratch").mkdir()
    for blow in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        with subprocess.Popen(
            [sys.executable, "-m", "classlib", "grade", "ps", "--jobs", str(chance.randint(1, 3))],
            cwd=room.root,
            env=os.environ | {"TMPDIR": str(scratch)},
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        ) as run:
            for _ in range(chance.randint(1, 5)):  # lines of progress, each a tenth
                assert b"Grading" in run.stderr.readline()
            time.sleep(chance.uniform(0, 0.05))
            os.killpg(run.pid, blow)
        assert run.returncode != 0
    assert_resumes(room, rooms[1])
    deadline = time.monotonic() + 60
    while leftovers(scratch):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def leftovers(scratch):
    processes = psutil.process_iter(["cmdline"])
    return [*scratch.iterdir(), *(p for p in processes if str(scratch) in str(p.info["cmdline"]))]


@pytest.mark.parametrize("place", ["autograded", "feedback", "gradebook"])
def test_a_full_disk(rooms, tmp_path, monkeypatch, place):
    room, write, save, calls = copy_of(rooms[0], tmp_path), Path.write_bytes, Gradebook.save, []

    def fill_up():
        calls.append(place)
        if len(calls) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    def write_half(path, data):
        if place in str(path.relative_to(tmp_path) if path.is_relative_to(tmp_path) else ""):
            write(path, data[: len(data) // 2])
            fill_up()
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", write_half)
        if place == "gradebook":
            patch.setattr(Gradebook, "save", lambda book: (save(book), fill_up()))
        room.grade()
    assert_resumes(room, rooms[1])
