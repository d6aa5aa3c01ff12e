"""Make an assignment's keys from its own run, and write them into its key regions."""

import re
from dataclasses import replace
from pathlib import Path

import nbformat

from classlib.authoring import stamps, validate_keys
from classlib.authoring.markup import markup_faults
from classlib.authoring.run_variants import VariantRuns, run_variants
from classlib.authoring.saving import editing
from classlib.checks import source
from classlib.checks.judge import judge
from classlib.checks.key import Key, KnownMistake, PublicKeys, encode
from classlib.checks.source import Question
from classlib.errors import CourseError, refuse

_BEGIN, _END = "### BEGIN KEY (written by classlib build)", "### END KEY"
_REGION = re.compile(r"(?ms)^### BEGIN KEY.*?^### END KEY\n?")
_REFUSED = "the keys were not written."
_IMPORT = "from classlib.checks import Checks"


def save_keys(path: Path) -> None:
    with editing(path) as notebook:
        try:
            refuse("nothing was built.", markup_faults(notebook.cells))
            if any(map(source.is_check_cell, notebook.cells)):
                _write_keys(notebook.cells, path.parent)
        except CourseError as error:
            raise CourseError(f"{path}: {error}") from None
        stamps.record(notebook, "keys", stamps.keys_stamp(notebook, path.parent))


def _write_keys(cells: list[nbformat.NotebookNode], folder: Path) -> None:
    key_cell = _key_cell(cells)
    questions = list(source.read_questions(cells).values())
    names = [question.name for question in questions]
    twice = {name for name in names if names.count(name) > 1}
    refuse(_REFUSED, (f"two questions are called {name}." for name in twice))
    runs = run_variants(cells, questions, folder)
    refuse(_REFUSED, validate_keys.solution_faults(questions, runs.solved))
    keys = {question.name: _make_key(question, runs) for question in questions}
    refuse(_REFUSED, validate_keys.key_faults(questions, keys, runs))

    public = PublicKeys(questions[0].probes.setup, {n: public_key(key) for n, key in keys.items()})
    load = f'{_IMPORT}\n\ncheck = Checks("{encode(public)}")  # fmt: skip'
    key_cell.source = f"{_REGION.sub('', key_cell.source).rstrip()}\n{_BEGIN}\n{load}\n{_END}"
    for question in questions:
        cell = cells[question.test_index]
        mark = f'check.mark("{encode(keys[question.name])}", {cell.metadata.nbgrader.points})'
        cell.source = _with_hidden_key(cell.source, f"{_BEGIN}\n{mark}  # fmt: skip\n{_END}")


def _make_key(question: Question, runs: VariantRuns) -> Key:
    name = question.name
    mistakes = [
        KnownMistake(m.name, m.hint, m.see, m.part, runs.variants[name, m].observed[name])
        for m in question.mistakes
    ]
    return Key(
        expected=runs.solved.observed[name],
        mistakes=[_without_lines(mistake) for mistake in mistakes],
        tolerance=question.tolerance,
        half_credit_rtol=question.half_credit_rtol,
        hints=question.hints,
    )


def _without_lines(mistake: KnownMistake) -> KnownMistake:
    """A mistake's failing line is usually a line of the solution too."""
    kept = [{k: v for k, v in seen.items() if k != "line"} for seen in mistake.observations]
    return replace(mistake, observations=kept)


def public_key(key: Key) -> Key:
    """The key without its unseen probes, and without the mistakes that only they reveal."""
    public = replace(key, expected=key.expected[:1], mistakes=[], partial=len(key.expected) > 1)
    mistakes = [replace(m, observations=m.observations[:1]) for m in key.mistakes]
    return replace(
        public, mistakes=[m for m in mistakes if not judge(public, m.observations).credit]
    )


def _key_cell(cells: list[nbformat.NotebookNode]) -> nbformat.NotebookNode:
    """The cell that loads the checks. A new assignment gets one after its set-up code."""
    for cell in filter(source.is_key_cell, cells):
        return cell
    first = next(
        i for i, c in enumerate(cells) if source.is_answer_cell(c) or source.is_check_cell(c)
    )
    position = max((i + 1 for i in range(first) if cells[i].cell_type == "code"), default=0)
    text = f"# Run this cell to load the checks. You need not read it.\n{_BEGIN}\n{_IMPORT}\n{_END}"
    cell = nbformat.v4.new_code_cell(text, id=source.KEY_CELL_ID)
    cell.metadata.jupyter = {"source_hidden": True}
    cell.metadata.nbgrader = {
        "grade": False,
        "grade_id": source.KEY_CELL_ID,
        "locked": True,
        "schema_version": 3,
        "solution": False,
        "task": False,
    }
    cells.insert(position, cell)
    return cell


def _with_hidden_key(text: str, region: str) -> str:
    text = _REGION.sub("", text).rstrip()
    if source.END_HIDDEN not in text:
        text += f"\n{source.BEGIN_HIDDEN}\n{source.END_HIDDEN}"
    before, _, after = text.rpartition(source.END_HIDDEN)
    return f"{before}{region}\n{source.END_HIDDEN}{after}"
