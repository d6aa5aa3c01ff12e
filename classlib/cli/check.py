"""Before handing in: run a saved notebook from the top and list its checks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("notebook", metavar="NOTEBOOK", type=Path, help="it is not changed")


def run(args: Namespace) -> int:
    from classlib.workspace.selfcheck import check_notebook

    findings = check_notebook(args.notebook)
    width = max(len(finding.subject) for finding in findings)
    for finding in findings:
        print(f"{finding.subject:{width}}  {finding.text}")
    left = sum(not finding.fine for finding in findings)
    print(f"\n{left} of {len(findings)} still need work." if left else "\nReady to hand in.")
    return int(left > 0)
