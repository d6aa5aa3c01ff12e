"""The ``classlib`` command: parse, call, print.

Each command is a module here with a docstring, ``add_arguments(parser)`` and ``run(args)``.
It imports what it needs inside ``run``, so that ``--help`` answers at once.
"""

import argparse
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from classlib.errors import CourseError

COMMANDS = ("lab", "init", "check", "build", "publish", "handout", "grade", "mark", "export")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="classlib", description="Study, teach and grade the classification unit."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args, others = parser.parse_known_args(argv)
    if "other_options" in args:
        args.other_options = others
    elif others:
        parser.error(f"unrecognised arguments: {' '.join(others)}")
    # jsonschema takes seconds to load this optional parser of IRIs, and no notebook has any.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # imports make many objects that last, and little to collect
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # names come in every script
    try:
        return args.run(args) or 0
    except (CourseError, OSError) as error:
        from classlib.host.libraries import advice_on_old_libraries

        # An old library shows as a solution that fails its own check, so it is named as well.
        for message in filter(None, dict.fromkeys([str(error), advice_on_old_libraries()])):
            print(f"classlib: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("classlib: interrupted.", file=sys.stderr)
        return 130
