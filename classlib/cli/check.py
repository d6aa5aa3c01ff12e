"""Before handing in: run a saved notebook from the top and list its checks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlib.errors import CourseError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("notebook", metavar="NOTEBOOK", type=Path, help="it is not changed")


def run(args: Namespace) -> int:
    from classlib.host.libraries import advice_on_old_libraries
    from classlib.workspace.selfcheck import check_notebook

    if advice := advice_on_old_libraries():
        raise CourseError(advice)
    findings = check_notebook(args.notebook)
    width = max(len(finding.subject) for finding in findings)
    for finding in findings:
        text = finding.text.replace("\n", "\n" + " " * (width + 2))
        print(f"{finding.subject:{width}}  {text}")
    questions = [finding for finding in findings if finding.is_question]
    left = sum(not question.fine for question in questions)
    todo = [f"{left} of {len(questions)} still need work."] * bool(left)
    todo += ["First fix the cells that fail, listed at the top."] * (questions != findings)
    print("\n" + (" ".join(todo) or "Ready to hand in."))
    return int(bool(todo))
