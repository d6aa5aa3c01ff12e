"""Prove that an assignment's keys pass what is right, and name each known mistake."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from classlib.authoring.run_variants import VariantRun, VariantRuns
from classlib.checks.compare import Tolerance, difference
from classlib.checks.judge import judge
from classlib.checks.key import Key
from classlib.checks.show import verdict_text
from classlib.checks.source import Question, Variant


def solution_faults(questions: Sequence[Question], solved: VariantRun) -> Iterator[str]:
    """Reasons why no key can be taken from the solution's run."""
    for index, error in solved.errors.items():
        yield f"cell {index + 1} stops with {error}"
    for question in () if solved.errors else questions:
        for seen in solved.observed[question.name]:
            text = json.dumps(seen)
            if "missing" in seen:
                yield f"{question.name}: the solution does not define `{seen['missing']}`."
            elif "error" in seen:
                yield f"{question.name}: a probe stops with {seen['error']}: {seen['message']}"
            elif other := re.search(r'{"other": "(.*?)"}', text):
                yield (
                    f"{question.name}: a probe gives a {other[1]}, which cannot be compared. Have "
                    "it give numbers, text, arrays or tables, such as a model's predictions."
                )
            elif any(token in text for token in (" NaN", "[NaN", "Infinity")):
                yield f"{question.name}: a probe must give finite numbers, but gives {text[:200]}"


def key_faults(
    questions: Sequence[Question], keys: dict[str, Key], runs: VariantRuns
) -> Iterator[str]:
    for question in questions:
        name, key = question.name, keys[question.name]
        if (verdict := judge(key, runs.solved.observed[name])).kind != "right":
            yield f"{name}: the solution is refused. {verdict_text(verdict)}"
        elif judge(key, runs.reseeded.observed.get(name)).kind != "right":
            yield (
                f"{name}: the result depends on chance. Give each random step in the set-up, "
                "the solution and the probes a seed of its own, such as random_state=0."
            )
        if judge(key, runs.untouched.observed[name]).credit:
            yield f"{name}: an untouched copy earns points. Is the answer inside BEGIN SOLUTION?"
        public, *unseen = (seen["value"] for seen in key.expected)
        if unseen and not any(difference(public, value, key.tolerance) for value in unseen):
            yield f"{name}: the unseen inputs give the public example's result. Choose others."
        for variant in question.mistakes + question.alternatives:
            run = runs.variants[name, variant]
            for fault in _variant_faults(question, variant, keys, run):
                yield f'{name}, "{variant.name}": {fault}'


def _variant_faults(
    question: Question, variant: Variant, keys: dict[str, Key], run: VariantRun
) -> Iterator[str]:
    key, observed = keys[question.name], run.observed[question.name]
    verdict = judge(key, observed)
    doubled = Tolerance(2 * key.tolerance.rtol, 2 * key.tolerance.atol)
    if error := run.errors.get(question.answer_index):
        yield f"its code stops before any check sees it, with {error}"
    elif variant in question.alternatives:
        if verdict.kind != "right":
            yield f"this right alternative is refused. {verdict_text(verdict)}"
    elif verdict.credit:
        yield "this mistake earns points. Probe with inputs on which it matters."
    elif judge(replace(key, tolerance=doubled), observed).kind == "right":
        yield "this mistake is within twice the tolerance, so it may pass on another machine."
    elif verdict.mistake != variant.name:
        shown = f'"{verdict.mistake}"' if verdict.mistake else verdict_text(verdict)
        yield f"this mistake does not get its own hint, but: {shown}"
    for name, other in keys.items():
        if name != question.name and judge(other, run.observed[name]).kind != "right":
            yield f"it also costs the question {name}, which should use only its own arguments."
