"""Verdicts and hints as text and as HTML that reads well on a light or a dark page."""

import re

from markupsafe import Markup, escape

from classlib.checks.judge import Kind, Verdict

# The words carry the meaning; the sign and the colour only repeat it.
_LOOKS: dict[Kind, tuple[str, str, str]] = {
    "not attempted": ("Not attempted", "○", "#8a8a8a"),
    "right": ("Right", "✓", "#009e73"),
    "known mistake": ("Known mistake", "✗", "#e69f00"),
    "wrong": ("Wrong", "✗", "#d55e00"),
    "error": ("Error", "!", "#d55e00"),
}


def verdict_text(verdict: Verdict) -> str:
    return f"{_title(verdict)}. {_explanation(verdict)}".strip()


def verdict_html(verdict: Verdict, next_step: str = "") -> str:
    _, sign, colour = _LOOKS[verdict.kind]
    heading = f'<span aria-hidden="true">{sign}</span> <strong>{_title(verdict)}.</strong>'
    text = "\n".join(filter(None, [_explanation(verdict), next_step]))
    return _box(f"{heading} {with_code(text)}", colour)


def hints_text(hints: list[str], shown: int) -> list[str]:
    lines = [f"Hint {n} of {len(hints)}. {hint}" for n, hint in enumerate(hints[:shown], 1)]
    return lines + ["Run this cell again for the next hint."] * (shown < len(hints))


def hints_html(lines: list[str]) -> str:
    return _box("<br>".join(map(with_code, lines)), "#0072b2")


def _title(verdict: Verdict) -> str:
    if verdict.kind == "right" and verdict.message and not verdict.is_final:
        return "Passes the public check"
    return "Partly right" if 0 < verdict.credit < 1 else _LOOKS[verdict.kind][0]


def _explanation(verdict: Verdict) -> str:
    lecture, _, section = verdict.see.partition(": ")
    pointer = f"See lecture {lecture}, “{section}”." if section else ""
    gap = "\n" if "\n" in verdict.message else " "
    return f"{verdict.message}{gap}{pointer}".strip()


def with_code(text: str) -> Markup:
    """`text` as HTML, in which only `backticks` and line breaks have a meaning."""
    html = re.sub(r"`([^`]*)`", r"<code>\1</code>", str(escape(text.strip())))
    return Markup(html.replace("\n", "<br>"))


def _box(content: str, colour: str) -> str:
    style = (
        f"border-left:5px solid {colour};background:{colour}1f;padding:.5em .8em;line-height:1.6"
    )
    # The classes keep MathJax from reading a student's `$` as maths.
    classes = "classlib-check tex2jax_ignore mathjax_ignore"
    return f'<div role="status" class="{classes}" style="{style}">{content}</div>'
