"""Rebuild what is stale: lecture outputs, keys, and the students' copies in exercises/."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlib.errors import CourseError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "only", metavar="NAME", nargs="*", help="such as ex03 or 03_fitting (default: all)"
    )
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")


def run(args: Namespace) -> None:
    from classlib.authoring.build import stale_jobs

    jobs = stale_jobs(Path.cwd().resolve(), args.only)
    if not args.check:
        for job in jobs:
            print(f"Building {job.what}", flush=True)
            job.run()
    elif stale := "".join(f"\n  - {job.what}" for job in jobs):
        raise CourseError(f"These are stale. Run `classlib build`.{stale}")
    print("Everything is up to date." if not args.only else "Up to date.")
