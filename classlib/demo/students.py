"""Simulated students, built from an assignment's solutions, alternatives and known mistakes.

Each one's marks follow from how it was built, and never from running it.
"""

import copy
import random
import re
from dataclasses import dataclass, field, replace
from typing import Any

from classlib.assignment.guide import split_rubric
from classlib.checks.source import Question, nbgrader_fields, read_questions
from classlib.demo.phrases import afterthought
from classlib.demo.style import Habits, disguise, print_for_return, restyle

Notebook = dict[str, Any]


@dataclass(frozen=True)
class Simulated:
    number: int
    notebook: Notebook
    expected: dict[str, float]
    """The points that each automatic question has earned."""
    written: dict[str, float]
    """The points that each written answer deserves."""
    ticked: dict[str, list[int]] = field(default_factory=dict)
    """The places of the rubric items that each has earned."""

    @property
    def id(self) -> str:
        return f"sim{self.number:03}"

    @property
    def name(self) -> str:
        return f"Simulated Student {self.number:02}"


def simulate(source: Notebook, release: Notebook, count: int, seed: int = 0) -> list[Simulated]:
    """`count` students, all different. Both notebooks are as `nbformat.read` gives them."""
    rng = random.Random(seed)
    questions = read_questions(source["cells"])
    difficulty = {name: rng.uniform(0.3, 2.0) for name in questions}
    cells = cells_by_id(source)
    students = []
    for number in range(1, count + 1):
        student = Simulated(number, copy.deepcopy(release), {}, {})
        own = cells_by_id(student.notebook)
        habits, slips = Habits.draw(rng), rng.betavariate(1.8, 6)
        for name, question in questions.items():
            code, credit = _attempt(question, min(0.9, slips * difficulty[name]), rng)
            if code:
                answer = nbgrader_fields(source["cells"][question.answer_index])["grade_id"]
                own[answer]["source"] = restyle(code, habits, rng)
            student.expected[name] = round(nbgrader_fields(cells[name])["points"] * credit, 6)
        for name, cell in cells.items():
            if cell["cell_type"] == "markdown" and nbgrader_fields(cell).get("solution"):
                own[name]["source"], earned = _prose(cell["source"], slips, rng)
                student.written[name], student.ticked[name] = sum(earned.values()), list(earned)
        student.notebook["metadata"]["authors"] = [{"name": student.name}]
        students.append(student)
    return students


def copied(original: Simulated, copier: Simulated, seed: int = 0) -> Simulated:
    """`copier`, handing in `original`'s answers with the variables renamed."""
    rng = random.Random(seed)
    notebook = copy.deepcopy(copier.notebook)
    theirs = cells_by_id(original.notebook)
    for name, cell in cells_by_id(notebook).items():
        if nbgrader_fields(cell).get("solution"):
            text = theirs[name]["source"]
            cell["source"] = disguise(text, rng) if cell["cell_type"] == "code" else text
    return replace(original, number=copier.number, notebook=notebook)


def cells_by_id(notebook: Notebook) -> dict[str, Any]:
    fields = ((nbgrader_fields(cell), cell) for cell in notebook["cells"])
    return {found["grade_id"]: cell for found, cell in fields if "grade_id" in found}


def _attempt(question: Question, slips: float, rng: random.Random) -> tuple[str | None, float]:
    """An answer cell, or None to leave the stub; and the proportion of the points that it earns."""
    if rng.random() >= slips:
        ways = [question.solution] * 2 + [way.code for way in question.alternatives]
        return rng.choice(ways), 1
    luck = rng.random()
    if luck < 0.12 or not question.mistakes:
        return None, 0
    if luck < 0.2:
        return print_for_return(question.solution), 0
    # In a real class, a question's first trap catches far more students than its last.
    weights = [1 / rank**2 for rank in range(1, len(question.mistakes) + 1)]
    (mistake,) = rng.choices(question.mistakes, weights)
    return mistake.code, mistake.credit


def _prose(solution: str, slips: float, rng: random.Random) -> tuple[str, dict[int, float]]:
    """Some of the model answer's sentences, and by place the points of the items that they earn.

    An item goes with the sentence that has most of its words.
    """
    model, _, rubric = split_rubric(re.sub(r".*(BEGIN|END) SOLUTION.*", "", solution))
    sentences = re.split(r"(?<=[.?])\s+(?=[A-Z])", " ".join(model.split()))
    kept = [sentence for sentence in sentences if rng.random() >= slips] or sentences[:1]
    earned = {
        place: item.points
        for place, item in enumerate(rubric)
        if max(sentences, key=lambda sentence: len(_stems(sentence) & _stems(item.text))) in kept
    }
    return " ".join([*kept, afterthought(rng)]), earned


def _stems(text: str) -> set[str]:
    return set(re.findall(r"\b\w{4}", text.lower()))
