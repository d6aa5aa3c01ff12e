"""Write the files that Canvas, Moodle or Gradescope takes, under grades/NAME/."""

import argparse
from pathlib import Path

from classlib.cli.grade import print_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment, such as hw1")
    parser.add_argument("--to", required=True, choices=("canvas", "moodle", "gradescope"))
    parser.add_argument(
        "--roster",
        type=Path,
        metavar="CSV",
        help="a fresh Canvas gradebook or Moodle worksheet (default: the last one given)",
    )
    parser.add_argument(
        "--column",
        metavar="TITLE",
        help="the assignment's title or number in Canvas, if it is not called NAME there",
    )


def run(args: argparse.Namespace) -> None:
    from classlib.assignment.course import Course
    from classlib.errors import CourseError
    from classlib.lms.export import export
    from classlib.lms.gradescope.bundle import write_autograder

    if (args.column and args.to != "canvas") or (args.roster and args.to == "gradescope"):
        unused = "--column" if args.column else "--roster"
        raise CourseError(f"--to {args.to} has no use for {unused}. Leave it out.")
    course = Course.load()
    course.require(args.name)
    if args.to == "gradescope":
        path, points = write_autograder(course, args.name)
        print(f"Upload {path.relative_to(course.root)} in Gradescope: Configure Autograder.")
        print(f"Set Autograder Points to {points:g}. The zip holds the solutions: keep it private.")
    else:
        done = export(course, args.name, args.to, args.roster, args.column)
        print_lines(done.lines(course.root))
