"""Write one assignment or lecture as a notebook that runs anywhere, or the course as a zip."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlib.errors import CourseError

DIST = Path("dist")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", metavar="NAME", nargs="*", help="such as ex03 or 03_fitting (default: the zip)"
    )


def run(args: Namespace) -> None:
    from classlib.files import write_whole
    from classlib.handout.assignments import read_assignments, release_day

    root = Path.cwd().resolve()
    names = [Path(name).name.removesuffix(".ipynb") for name in args.names]
    _build(root, names)
    assignments = read_assignments(root)
    if names:
        files = {path: data for name in names for path, data in _notebooks(root, name).items()}
    else:
        from classlib.handout.bundle import NAME, course_zip

        files = {f"{NAME}.zip": course_zip(root, assignments)}
    for each in assignments:
        if each.held_until and (each.name in names or not names):
            advice = "Do not post it yet." if names else "It is left out."
            day = release_day(each.held_until)
            print(f"classlib: {each.name} is released on {day}. {advice}", file=sys.stderr)
    for path, content in files.items():
        write_whole(DIST / path, content)
        print(f"Give students {DIST / path}.")


def _build(root: Path, names: list[str]) -> None:
    """Students must never get a copy that is older than its source."""
    from classlib.authoring.build import stale_jobs

    if any(root.glob("solutions/*/*.ipynb")):
        for job in stale_jobs(root, names):
            print(f"Building {job.what}", flush=True)
            job.run()


def _notebooks(root: Path, name: str) -> dict[str, bytes]:
    """By their paths in dist/. An assignment with several notebooks gets a folder."""
    from classlib.handout.assignments import read_assignments
    from classlib.handout.one_file import assignment_files, lecture_file

    assignments = {each.name: each for each in read_assignments(root)}
    lectures = {path.stem: path for path in sorted(root.glob("lectures/*.ipynb"))}
    if name in assignments:
        files = assignment_files(assignments[name])
        if len(files) > 1:
            return {path.removeprefix("exercises/"): data for path, data in files.items()}
        return {f"{name}.ipynb": data for data in files.values()}
    if name in lectures:
        return {f"{name}.ipynb": lecture_file(lectures[name])}
    known = ", ".join([*lectures, *assignments])
    advice = f"Choose from: {known}." if known else "Run this in a course's root."
    raise CourseError(f"No assignment or lecture is called {name}. {advice}")
