"""Write the course site: an index, and a reading page and an offline deck for each lecture."""

import argparse
import sys
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to",
        type=Path,
        default=Path("site"),
        metavar="DIR",
        help="where to write (default: site)",
    )


def run(args: argparse.Namespace) -> None:
    from classlib.site.vega import bundling

    bundling()  # before the slow imports, so that it runs beside them
    from classlib.site.publishing import publish

    published = publish(Path(), args.to)
    for warning in published.warnings:
        print(f"classlib: {warning}", file=sys.stderr)
    held = [each.name for each in published.assignments if each.held_until]
    released = len(published.assignments) - len(held)
    print(f"Lectures: {len(published.lectures)}. Assignments: {released}.")
    if held:
        print(f"Not released yet: {', '.join(held)}. Publish again when each date has come.")
    print(f"Open {args.to / 'index.html'}, or copy the folder to any static host.")
