"""Copy the start page, lectures and exercises into a folder, keeping every edit there."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")


def run(args: Namespace) -> None:
    from classlib.workspace.copying import copy_course

    copied = copy_course(args.folder)
    for name, update in copied.merged.items():
        kept = "Your work is carried over from" if update.carried else "Copy your edits from"
        print(f"{name} is updated. {kept} the old one, now {update.backups[0]}.")
        if update.changed:
            print("  Changed: " + "; ".join(update.changed))
    for name, other in copied.beside.items():
        print(f"You have edited {name}, so it is kept. The newer version is {other}.")
    updated = len(copied.updated) + len(copied.merged)
    print(f"The course is in {args.folder}: {len(copied.new)} new, {updated} updated.")
