"""Open JupyterLab on your own copy of the course."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlib.cli import init


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, help="default: work")
    parser.add_argument(
        "--staff",
        action="store_true",
        help="open DIR (default: here) as it is, with Formgrader, and copy nothing",
    )
    parser.epilog = "Other options go to JupyterLab. Write them as --port=8890, with the = sign."
    parser.set_defaults(other_options=[])


def run(args: Namespace) -> None:
    from classlib.workspace.launching import launch_lab

    args.folder = args.folder or Path("." if args.staff else "work")
    if not args.staff:
        init.run(args)
    launch_lab(args.folder, args.other_options, staff=args.staff)
