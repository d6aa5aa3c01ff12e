"""Fill in the working that an author wrote for an example, with the solution's own values."""

import re
import sys
from collections.abc import Collection
from types import FrameType, FunctionType
from typing import Any

from classlib.authoring.session import Session
from classlib.checks.declarations import Question
from classlib.checks.observe import observe
from classlib.checks.values import parse, quote, spell


def filled_workings(
    question: Question, running: Session, functions: Collection[FunctionType]
) -> list[str]:
    """For each example, its working with each ``{expression}`` replaced by its value."""
    first = len(question.probes.sources)
    return [
        text and _filled(text, _variables(question, running, functions, number))
        for number, text in enumerate(question.workings, first)
    ]


def _variables(
    question: Question, running: Session, functions: Collection[FunctionType], number: int
) -> dict[str, Any]:
    """The solution's variables as it returns from this example, over the notebook's."""
    variables, codes = dict(running.namespace), {function.__code__ for function in functions}

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code in codes:
            variables.update(frame.f_locals)

    sys.setprofile(note)
    try:
        running.observe(question, slice(number, number + 1))
    finally:
        sys.setprofile(None)
    return variables


def _filled(text: str, variables: dict[str, Any]) -> str:
    def value(field: re.Match[str]) -> str:
        try:
            return quote(spell(parse(observe(eval(field[1], variables)))))
        except Exception as error:
            raise ValueError(f"{field[0]} in an example's working fails: {error}") from None

    return re.sub(r"\{([^{}]+)\}", value, text)
