"""Rebuild what is stale: lecture outputs, keys, and the students' copies in exercises/."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlib.errors import refuse


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "only", metavar="NAME", nargs="*", help="such as ex03 or 03_fitting (default: all)"
    )
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")


def run(args: Namespace) -> None:
    from classlib.authoring.build import stale_jobs
    from classlib.authoring.lint import lint, survivors

    root = Path.cwd().resolve()
    jobs = stale_jobs(root, args.only)
    if not args.check:
        for job in jobs:
            print(f"Building {job.what}", flush=True)
            job.run()
    else:
        refuse("These are stale. Run `classlib build`.", (job.what for job in jobs))
    weak = list(survivors(root))
    for remark in [*lint(root), *weak]:
        print(f"classlib: {remark}", file=sys.stderr)
    state = "Everything is up to date" if not args.only else "Up to date"
    print(f"{state}, but the tests named above need another look." if weak else f"{state}.")
