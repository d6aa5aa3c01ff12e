"""Make an assignment's keys from its own run, and write them into its key regions."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import nbformat

from classlib.assignment.course import Course
from classlib.assignment.shared_data import require_shareable, shared_data
from classlib.authoring import lint, mutation, stamps, validate_keys
from classlib.authoring.markup import markup_faults
from classlib.authoring.run_variants import (
    Profile,
    VariantRun,
    assignment_of,
    combined_mistakes,
    run_solution,
    run_variants,
)
from classlib.authoring.saving import editing
from classlib.checks import source
from classlib.checks.declarations import Question, Variant
from classlib.checks.judge import judge
from classlib.checks.key import Example, Key, KnownMistake, Observation, PublicKeys, encode
from classlib.errors import CourseError, refuse

_BEGIN, _END = "### BEGIN KEY (written by classlib build)", "### END KEY"
_REGION = re.compile(r"(?ms)^### BEGIN KEY.*?^### END KEY\n?")
_REFUSED = "the keys were not written."
_IMPORT = "from classlib.checks import Checks"
_AT_THE_BOUNDARY = Variant(
    "a comparison at its boundary",
    "",
    "A comparison goes the wrong way where two values are exactly equal. Should it be `<` or "
    "`<=`, `>` or `>=`?",
)
_LONGEST_DERIVED = 50_000  # characters; a key holds many


def save_keys(path: Path) -> None:
    with editing(path) as notebook:
        try:
            refuse("nothing was built.", markup_faults(notebook.cells))
            if any(map(source.is_check_cell, notebook.cells)):
                _write_keys(notebook.cells, path.parent.resolve())
        except CourseError as error:
            raise CourseError(f"{path}: {error}") from None
        stamps.record(notebook, "keys", stamps.keys_stamp(notebook, path.parent))


def _write_keys(cells: list[nbformat.NotebookNode], folder: Path) -> None:
    key_cell = _key_cell(cells)
    questions = list(source.read_questions(cells).values())
    names = [question.name for question in questions]
    twice = {name for name in names if names.count(name) > 1}
    refuse(_REFUSED, (f"two questions are called {name}." for name in twice))
    refuse(_REFUSED, (fault for it in questions for fault in validate_keys.declaration_faults(it)))
    keys, remarks = _make_keys(cells, questions, folder)

    public = PublicKeys(questions[0].probes.setup, {n: public_key(key) for n, key in keys.items()})
    load = f'{_IMPORT}\n\ncheck = Checks("{encode(public)}")  # fmt: skip'
    key_cell.source = f"{_REGION.sub('', key_cell.source).rstrip()}\n{_BEGIN}\n{load}\n{_END}"
    for question in questions:
        cell = cells[question.test_index]
        mark = f'check.mark("{encode(keys[question.name])}", {cell.metadata.nbgrader.points})'
        region = [_BEGIN, *remarks[question.name], f"{mark}  # fmt: skip", _END]
        cell.source = _with_hidden_key(cell.source, "\n".join(region))


def _make_keys(
    cells: list[nbformat.NotebookNode], questions: list[Question], folder: Path
) -> tuple[dict[str, Key], dict[str, list[str]]]:
    """By question, its key and the comments that name what its test lets through."""
    course = Course.load(folder.parent.parent)
    require_shareable(course, folder.name, shared := shared_data(course, folder.name))
    assignment = assignment_of(cells, questions, folder, shared)
    solution = run_solution(assignment, cells)
    seconds = course.config.Execute.get(
        "timeout", course.config.ExecutePreprocessor.get("timeout", 30)
    )
    refuse(_REFUSED, validate_keys.solution_faults(questions, solution, seconds))

    combined = {question.name: list(combined_mistakes(question)) for question in questions}
    runs = run_variants(
        assignment, {q.name: q.mistakes + q.alternatives + combined[q.name] for q in questions}
    )
    keys = {
        q.name: _make_key(q, solution.solved, solution.profiles[q.name], runs[q.name])
        for q in questions
    }
    refuse(_REFUSED, validate_keys.key_faults(questions, keys, solution, runs))

    remarks = {}
    for question, found in zip(
        questions, mutation.survivors(assignment, keys).values(), strict=True
    ):
        name, key = question.name, keys[question.name]
        made = [(it, runs[name][it].observed[name]) for it in combined[name]]
        made += [(_AT_THE_BOUNDARY, seen) for seen in found.boundaries]
        keys[name] = replace(
            key, derived=list(_derived(key, [_known(*it, question) for it in made]))
        )
        told = {mistake.name for mistake in public_key(key).mistakes}
        untold = [it.name for it in key.mistakes if it.name not in told and key.parameters]
        hidden = found.pass_in_public + untold + solution.profiles[name].hidden_traps
        remarks[name] = lint.survivor_comments(found.earn_everything, hidden, question.harmless)
    return keys, remarks


def _make_key(
    question: Question, solved: VariantRun, profile: Profile, runs: dict[Variant, VariantRun]
) -> Key:
    name, probes = question.name, question.probes
    observed = [*map(_without_code, solved.observed[name])]
    marked, on_examples = observed[: len(probes.sources)], observed[len(probes.sources) :]
    values = [seen["value"] for seen in marked]
    is_letter = not profile.parameters and any(re.fullmatch("[A-Za-z]", str(it)) for it in values)
    return Key(
        expected=profile.truths or marked,
        mistakes=[_known(it, runs[it].observed[name], question) for it in question.mistakes],
        tolerance=replace(question.tolerance, is_letter=is_letter),
        half_credit_rtol=question.half_credit_rtol,
        hints=question.hints,
        public=probes.public,
        terms=question.terms,
        sources=list(probes.sources[: probes.public]),
        examples=list(map(Example, question.examples, on_examples, profile.workings)),
        varied=profile.varied,
        parameters=profile.parameters,
        data=profile.data,
    )


def _known(made: Variant, observed: list[Observation], question: Question) -> KnownMistake:
    seen, marked = [*map(_without_code, observed)], len(question.probes.sources)
    return KnownMistake(
        made.name, made.hint, made.see, made.part, seen[:marked], seen[marked:], made.credit
    )


def _without_code(seen: Observation) -> Observation:
    """A failing line, and the names that the code uses, would show much of the solution."""
    kept = {key: it for key, it in seen.items() if key in ("value", "error", "message")}
    return kept | {"warnings": [it[:1] for it in seen["warnings"]]} if "warnings" in seen else kept


def _derived(key: Key, candidates: list[KnownMistake]) -> Iterator[KnownMistake]:
    """Those that give wrong values which no known mistake, and no other of them, gives."""
    usable = [
        candidate
        for candidate in candidates
        if all("value" in seen for seen in candidate.observations)
        and len(json.dumps(candidate.observations)) < _LONGEST_DERIVED
    ]
    distinct = {(it.name, json.dumps(it.observations)): it for it in usable}.values()
    with_all = replace(key, derived=list(distinct))
    for it in distinct:
        verdict = judge(with_all, it.observations, on_examples=it.on_examples)
        # Of so many pairs, one is likely to give a plain result such as 1 by chance.
        is_told_apart = it.name == _AT_THE_BOUNDARY.name or verdict.message.startswith(it.hint)
        if verdict.mistake == it.name and is_told_apart:
            yield it


def public_key(key: Key) -> Key:
    """The key without its unseen probes, and without the mistakes that only they reveal."""
    count = key.public
    public = replace(
        key,
        expected=key.expected[:count],
        varied=key.varied[:count],
        partial=len(key.expected) > count,
        mistakes=[],
        derived=[],
    )

    def revealed(mistakes: list[KnownMistake]) -> list[KnownMistake]:
        cut = (replace(it, observations=it.observations[:count]) for it in mistakes)
        return [it for it in cut if judge(public, it.observations).kind != "right"]

    return replace(public, mistakes=revealed(key.mistakes), derived=revealed(key.derived))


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
