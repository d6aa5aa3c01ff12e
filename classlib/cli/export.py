"""Write the files that an LMS or Gradescope takes, under grades/NAME/."""

import argparse
import sys
from pathlib import Path

from classlib.cli.grade import print_lines
from classlib.lms import ADAPTERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment, such as hw1")
    parser.add_argument("--to", required=True, choices=(*sorted(ADAPTERS), "gradescope"))
    parser.add_argument(
        "--roster",
        type=Path,
        metavar="CSV",
        help="the LMS's sheet of marks, freshly downloaded (default: the last one given)",
    )
    parser.add_argument(
        "--column",
        metavar="TITLE",
        help="the assignment's title or number in the LMS, if it is not called NAME there",
    )
    parser.add_argument(
        "--replace",
        nargs="+",
        default=[],
        metavar="ID",
        help="send these students' marks even though others were set in the LMS",
    )


def run(args: argparse.Namespace) -> None:
    from classlib.assignment.course import Course
    from classlib.errors import CourseError
    from classlib.export.export import export
    from classlib.export.gradescope.bundle import write_autograder

    if args.to == "gradescope" and (args.column or args.roster or args.replace):
        unused = "--column" if args.column else "--roster" if args.roster else "--replace"
        raise CourseError(f"--to {args.to} has no use for {unused}. Leave it out.")
    course = Course.load()
    course.require(args.name)
    if args.to == "gradescope":
        path, points = write_autograder(course, args.name)
        print(f"Upload {path.relative_to(course.root)} in Gradescope: Configure Autograder.")
        print(f"Set Autograder Points to {points:g}. The zip holds the solutions: keep it private.")
    else:
        done = export(
            course, args.name, args.to, args.roster, args.column, args.replace, _was_uploaded
        )
        print_lines(done.lines())


def _was_uploaded() -> bool:
    """Ask whoever is at the terminal. A script gets a warning in its place."""
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    print("Has an export been uploaded since the roster was downloaded? [Y/n] ", end="", flush=True)
    return not sys.stdin.readline().strip().lower().startswith("n")
