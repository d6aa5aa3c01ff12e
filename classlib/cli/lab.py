"""Open JupyterLab on your own copy of the course."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlib.cli import init


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        type=Path,
        help="default: work, or the copy that you are in",
    )
    parser.add_argument(
        "--staff",
        action="store_true",
        help="open DIR (default: here) as it is, with Formgrader, and copy nothing",
    )
    parser.epilog = "Other options go to JupyterLab. Write them as --port=8890, with the = sign."
    parser.set_defaults(other_options=[])


def run(args: Namespace) -> None:
    from classlib.workspace.copying import enclosing_copy
    from classlib.workspace.launching import launch_lab

    usual = Path() if args.staff else enclosing_copy(Path.cwd()) or Path("work")
    args.folder = args.folder or usual
    if not args.staff:
        init.run(args)
    launch_lab(args.folder, args.other_options, staff=args.staff)
