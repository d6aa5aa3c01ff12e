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
    print(f"Lectures: {len(published.lectures)}. Assignments: {len(published.assignments)}.")
    print(f"Open {args.to / 'index.html'}, or copy the folder to any static host.")
