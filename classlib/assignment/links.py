"""Links to files. A handout turns some into plain words, which is not a student's edit."""

import re

# Code is matched too, so that it can be left alone: a[i](x) is no link.
LINK = re.compile(
    r"(?P<ticks>`+)[\s\S]*?(?P=ticks)"
    r"|(?<!!)\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"\((?P<path>[^():#\s]+)(?:#(?:[^()\s]|\([^()\s]*\))*)?\)"
)
_RELEASE_REMARK = re.compile(r" \(from \d\d? \w+ \d{4}\)")


def release_remark(day: str) -> str:
    """What follows the words of a link to an assignment that is not released yet."""
    return f" (from {day})"


def without_links(text: str) -> str:
    """The same for a cell as it was built and as any handout gives it.

    >>> without_links("See [hw2](../hw2/hw2.ipynb).") == without_links("See hw2 (from 5 May 2027).")
    True
    """
    words = LINK.sub(lambda link: link[0] if link["ticks"] else link["words"], text)
    return _RELEASE_REMARK.sub("", words)
