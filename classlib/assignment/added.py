"""Text that classlib adds to a student's notebook, and that is no part of their work."""

import re

BEGIN, END = "BEGIN ADDED BY CLASSLIB", "END ADDED BY CLASSLIB"
TITLE = "#@title Run this cell first. It sets up the course's code and data."

_BEGIN_LINE, _END_LINE = (
    re.compile(rf"^(?:### {mark}|<!-- {mark} -->)[ \t]*$\n?", re.MULTILINE) for mark in (BEGIN, END)
)


def as_code(source: str) -> str:
    """A cell that Colab folds under `TITLE`."""
    return f"{TITLE}\n### {BEGIN}\n{source.strip()}\n### {END}"


def as_markdown(source: str) -> str:
    return f"<!-- {BEGIN} -->\n\n{source.strip()}\n\n<!-- {END} -->"


def without_added(source: str) -> str:
    """A cell's text, less whatever stands between the marks, as given or not.

    >>> without_added(as_code("import os") + "\\nmine = 1")
    'mine = 1'
    """
    begin = _BEGIN_LINE.search(source)
    if not (begin and (end := _END_LINE.search(source, begin.end()))):
        return source
    return source[: begin.start()].replace(f"{TITLE}\n", "") + source[end.end() :]
