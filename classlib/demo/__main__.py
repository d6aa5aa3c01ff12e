"""Grade, mark and export a simulated class under demo/, with the commands that staff use."""

import contextlib
import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from classlib import cli
from classlib.assignment.course import Course
from classlib.demo.classroom import (
    DOWNLOAD,
    GRADEBOOK,
    Classroom,
    mark_written,
    set_up,
    wrong_marks,
)
from classlib.errors import CourseError
from classlib.execution.sandbox import can_confine
from classlib.grading.records import load_results

ASSIGNMENT, SIZE = "hw1", 60
NOTICE = "SIMULATED.txt"


def run_demo(root: Path, name: str = ASSIGNMENT, size: int = SIZE) -> Classroom:
    original = Course.load(root)
    original.require(name)
    folder = _emptied(root / "demo")
    room = set_up(original, name, folder, size)
    print(f"A simulated class of {size} has handed in {name}: demo/{DOWNLOAD}")
    # We wrote this code ourselves, so it may run even where it cannot be confined.
    trusted = [] if can_confine() else ["--unconfined"]
    with contextlib.chdir(folder):
        _command("grade", name, "--from", DOWNLOAD, "--roster", GRADEBOOK, *trusted)
        mark_written(room, but=room.left_unmarked)
        print("\nTwo simulated markers now mark most of the written answers.")
        _command("grade", name, *trusted)
        _command("export", name, "--to", "canvas")
    if wrong := wrong_marks(room, load_results(room.course, name), room.left_unmarked):
        raise CourseError("\n".join(["Some marks are wrong:", *wrong]))
    first, second = sorted(seat.canvas_id for seat in room.copies)
    print(f"\nAll {size} results are the ones that the students were built to get.")
    print(f"The planted copies are students {first} and {second}.")
    print(f"Open the report: {room.course.grades(name) / 'report.html'}")
    program = os.path.relpath(Path(sysconfig.get_path("scripts"), "classlib"), folder)
    print(f"See the class in Formgrader: cd demo && {shlex.quote(program)} lab --staff")
    print(f"\n{len(room.left_unmarked)} students' written answers are left for you to mark:")
    print(f"  cd demo && {shlex.quote(program)} mark {name}")
    return room


def _emptied(folder: Path) -> Path:
    if (folder / NOTICE).exists():
        shutil.rmtree(folder)
    elif folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} holds files that the demo did not make. Move them away.")
    folder.mkdir(exist_ok=True)
    (folder / NOTICE).write_text("Everyone here is simulated. `make demo` replaces this folder.\n")
    return folder


def _command(*words: str) -> None:
    print(f"\ndemo$ classlib {shlex.join(words)}", flush=True)
    if cli.main(words):
        raise CourseError(f"`classlib {words[0]}` did not finish.")


if __name__ == "__main__":
    try:
        run_demo(Path.cwd())
    except CourseError as error:
        sys.exit(f"demo: {error}")
