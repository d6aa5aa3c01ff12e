"""Grade an assignment: marks, feedback pages, grades.csv and the class report."""

from __future__ import annotations

import argparse
import atexit
import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from classlib.assignment.course import Course
    from classlib.execution.launch import Server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment, such as hw1")
    parser.add_argument(
        "--from",
        dest="download",
        type=Path,
        metavar="PATH",
        help="an LMS's zip of submissions, or a folder or zip of notebooks, to add to submitted/",
    )
    parser.add_argument(
        "--roster",
        type=Path,
        metavar="CSV",
        help="an LMS's sheet of marks, or a list of ids and names",
    )
    parser.add_argument(
        "--groups", type=Path, metavar="CSV", help="who handed in together: group,student_id"
    )
    parser.add_argument(
        "--student", metavar="ID", help="grade only this student, even if nothing has changed"
    )
    parser.add_argument(
        "--handed-in",
        metavar="TIME",
        help='as "2027-03-05 23:59": the hand-in time of --student, or of all who lack one',
    )
    parser.add_argument(
        "--jobs", type=_count, metavar="N", help="submissions at a time (default: cores + 1)"
    )
    parser.add_argument(
        "--unconfined",
        action="store_true",
        help="let students' code use your files and network (where it cannot be confined)",
    )
    parser.add_argument(
        "--no-self-test",
        dest="self_test",
        action="store_false",
        help="grade even if the solution fails its own tests",
    )


def run(args: argparse.Namespace) -> None:
    from classlib.assignment.course import Course
    from classlib.grading.preload import preload

    sys.setswitchinterval(0.0005)  # or each cell's reply waits 5 ms while a page is rendered
    atexit.register(gc.freeze)  # or Python takes nbgrader apart, object by object, as it exits
    course = Course.load()
    with closing(preload(course, args.name)) as server:
        _grade(course, args, server)


def _grade(course: Course, args: argparse.Namespace, server: Server) -> None:
    from classlib.grading.locking import locked
    from classlib.intake.intake import set_hand_in_time, take_in
    from classlib.reports.class_report import write_report
    from classlib.reports.summary import summary
    from classlib.reports.update import grade_class

    with locked(course, args.name):
        intake = take_in(course, args.name, args.download, args.roster, args.student, args.groups)
        print_lines(intake.lines)
        if args.handed_in:
            set_hand_in_time(course, args.name, args.handed_in, args.student)
        only = [args.student] if args.student else None
        if args.student and args.download:
            only = [s for how in ("new", "replaced", "unchanged") for s in intake.placed[how]]
        with _progress(args.name) as progress:
            graded = grade_class(
                course,
                args.name,
                only=only,
                jobs=args.jobs,
                confined=not args.unconfined,
                self_test=args.self_test,
                progress=progress,
                server=server,
            )
        report = write_report(graded.batch.records, graded.results)
    print_lines(summary(graded, report))


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def print_lines(lines: Iterable[str]) -> None:
    """Print without control characters, since students choose their files' names."""
    for line in lines:
        print("".join(letter if letter.isprintable() else "?" for letter in line), flush=True)


@contextmanager
def _progress(name: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and a line for each tenth anywhere else."""
    if not sys.stderr.isatty():

        def tenths(done: int, total: int) -> None:
            if done * 10 // total != (done - 1) * 10 // total:
                print(f"Grading {name}: {done}/{total}", file=sys.stderr, flush=True)

        yield tenths
        return
    from rich import console, progress

    columns = (*progress.Progress.get_default_columns()[:2], progress.MofNCompleteColumn())
    screen = console.Console(stderr=True)
    with progress.Progress(*columns, console=screen, transient=True) as bar:
        task = bar.add_task(f"Grading {name}", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
