"""Make a student's Validate button say what `classlib check` says.

Left alone, it looks only at test cells, and reports success for a notebook whose other cells fail.
"""

from html import escape
from pathlib import Path
from typing import Any

from nbgrader.validator import Validator

from classlib.checks.source import BEGIN_HIDDEN
from classlib.errors import CourseError
from classlib.workspace.selfcheck import Finding, NoChecks, check_notebook

_stock_validate = Validator.validate


def reroute_validate() -> None:
    Validator.validate = validate


def validate(validator: Validator, filename: str) -> dict[str, Any]:
    if BEGIN_HIDDEN in Path(filename).read_text("utf-8", errors="replace"):
        return _stock_validate(validator, filename)  # staff's source, with its hidden tests
    try:
        findings = check_notebook(Path(filename))
    except NoChecks:
        return _stock_validate(validator, filename)
    except CourseError as error:
        findings = [Finding(Path(filename).name, str(error), False)]
    failed = [
        {"source": finding.subject, "error": escape(finding.text), "raw_error": finding.text}
        for finding in findings
        if not finding.fine
    ]
    return {"failed": failed} if failed else {}
