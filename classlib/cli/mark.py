"""Mark written answers by rubric, and settle what needs attention, in a browser."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from classlib.cli.grade import print_lines

if TYPE_CHECKING:
    from classlib.marking.session import MarkingSession
    from classlib.marking.shares import MergedFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment, such as hw1")
    way = parser.add_mutually_exclusive_group()
    way.add_argument(
        "--split",
        nargs="+",
        metavar="ana,ben",
        help="write each marker a page with their share, which needs only a browser",
    )
    way.add_argument(
        "--merge", nargs="+", type=Path, metavar="FILE", help="take in what those pages saved"
    )
    way.add_argument(
        "--update", action="store_true", help="only update grades.csv, the feedback and the report"
    )
    parser.add_argument("--port", type=_port, help="default: the last one, or any that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> int:
    from classlib.assignment.course import Course
    from classlib.marking import shares
    from classlib.marking.session import MarkingSession
    from classlib.reports.summary import marking_summary

    session, merged = MarkingSession(Course.load(), args.name), []
    if args.split:
        markers = [name.strip() for name in " ".join(args.split).split(",") if name.strip()]
        for path, count in shares.split(session, markers).items():
            print_lines([f"{os.path.relpath(path)}: {count} answers"])
        print("Send each marker their page. It holds students' work and the model answers.")
        print(f"Take back the files that they save: classlib mark {args.name} --merge FILE...")
        return 0
    if args.merge:
        merged = list(shares.merge(session, args.merge))
        print_lines(line for one in merged for line in _about_file(one))
    elif not args.update:
        _serve(session, args)
    print_lines(marking_summary(session.publish()))
    return int(any(one.error or one.refused for one in merged))


def _serve(session: MarkingSession, args: argparse.Namespace) -> None:
    import threading
    import webbrowser

    from classlib.marking.server import serve

    def started(address: str, once: str) -> None:
        print_lines([f"Marking {args.name}: {address}", "Press Ctrl+C when you have finished."])
        if sys.stdout.isatty() and not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()

    serve(session, args.port, started)
    print_lines(["", "Updating grades.csv, the feedback and the report."])


def _about_file(merged: MergedFile) -> Iterator[str]:
    from classlib.marking.actions import EditRubric

    if merged.error:
        yield f"{merged.path}: nothing was taken. {merged.error}"
        return
    edits = sum(isinstance(action, EditRubric) for action in merged.new)
    counts = [f"new marks: {len(merged.new) - edits}", f"merged before: {merged.known}"]
    yield f"{merged.path}: {', '.join(counts + [f'changes to the rubric: {edits}'] * bool(edits))}"
    yield from (f"  Not taken, for {line}" for line in merged.refused)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 65535")
    return int(text)
