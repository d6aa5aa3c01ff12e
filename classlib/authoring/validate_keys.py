"""Prove that an assignment's keys pass what is right, and name each known mistake."""

import json
import math
import pkgutil
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from classlib.authoring.run_variants import SolutionRuns, VariantRun
from classlib.checks import private
from classlib.checks.compare import agrees
from classlib.checks.declarations import Question, Variant
from classlib.checks.drawing import DATA
from classlib.checks.explain import Attempt
from classlib.checks.judge import Verdict, judge
from classlib.checks.key import Key, Observation
from classlib.checks.show import verdict_text
from classlib.checks.usage import dotted_name, is_within
from classlib.checks.values import Items, Value, parse

_ONLY_UNSEEN = f"Only check.unseen can read {private.FOLDER}/, with the path written in the probe."


def declaration_faults(question: Question) -> Iterator[str]:
    """What is wrong with a question before anything is run."""
    name, public, bands = question.name, question.probes.public, question.terms.bands
    shown = [*question.probes.sources[:public], *question.truths[:public], *question.examples]
    if any(map(private.reads_private, shown)):
        yield f"{name}: students would see a probe that names a private file. {_ONLY_UNSEEN}"
    for forbidden in question.terms.forbidden:
        if not _can_be_seen(forbidden):
            yield (
                f'{name}: check.forbid cannot look for "{forbidden}". Give an installed module '
                '("scipy"), a function ("numpy.median", "sorted") or a method (".groupby").'
            )
    if bands and bands.is_metric and not callable(_resolved(f"sklearn.metrics.{bands.name}")):
        yield (
            f"{name}: with `truth=`, check.bands needs a function in sklearn.metrics, such as "
            f'"accuracy_score", but has "{bands.name}".'
        )
    if bands and (question.terms.parts or any(made.credit for made in question.mistakes)):
        yield f"{name}: with check.bands the score alone gives the points, and no part or mistake."


def _can_be_seen(forbidden: str) -> bool:
    if forbidden.startswith("."):
        return forbidden[1:].isidentifier()
    found = _resolved(forbidden) or _resolved(f"builtins.{forbidden}")
    return found is not None and is_within(dotted_name(found), forbidden)


def _resolved(name: str) -> object:
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        return None


def solution_faults(
    questions: Sequence[Question], runs: SolutionRuns, time_limit: float | None
) -> Iterator[str]:
    """Reasons why no key can be taken from the solution's run."""
    errors = runs.solved.errors
    for error, index in {error: index for index, error in reversed(errors.items())}.items():
        yield f"cell {index + 1} stops with {_advised(error)}"
    for question in () if errors else questions:
        profile = runs.profiles[question.name]
        observed = runs.solved.observed[question.name] + profile.truths
        faults = [fault for seen in observed if (fault := _unusable(seen))]
        if not faults and not any(_has_content(parse(seen["value"])) for seen in observed):
            given = json.dumps(observed[0]["value"])[:200]
            faults.append(f"a probe must give finite numbers or other values, but gives {given}")
        if time_limit and 0 < time_limit < profile.seconds:
            faults.append(
                f"its probes take {profile.seconds:.0f} seconds, and the grader allows "
                f"{time_limit:g}. Give them less to do, or raise Execute.timeout."
            )
        yield from (f"{question.name}: {fault}" for fault in dict.fromkeys(faults))


def _unusable(seen: Observation) -> str:
    if "missing" in seen:
        return f"the solution does not define `{seen['missing']}`."
    if "error" in seen:
        return _advised(f"a probe stops with {seen['error']}: {seen['message']}")
    text = json.dumps(seen["value"])
    if f'["{DATA}", {{"among": []}}]' in text:
        return "the solution draws no data on the Axes that it is given."
    if not (other := re.search(r'{"other": "(.*?)"}', text)):
        return ""
    advice = "Have it give numbers, text, dates, arrays or tables, such as a model's predictions."
    if other[1].startswith("plot"):
        advice = "Take that out of the solution, or have a person mark the plot."
    return f"a probe gives a {other[1]}, which cannot be compared. {advice}"


def _advised(error: str) -> str:
    is_private = "FileNotFoundError" in error and re.search(rf"\b{private.FOLDER}\b", error)
    return f"{error}. {_ONLY_UNSEEN}" if is_private else error


def _has_content(value: Value) -> bool:
    if isinstance(value, Items):
        return any(map(_has_content, value.values))
    return math.isfinite(value) if isinstance(value, float) else value is not None


def key_faults(
    questions: Sequence[Question],
    keys: dict[str, Key],
    solution: SolutionRuns,
    variants: dict[str, dict[Variant, VariantRun]],
) -> Iterator[str]:
    # A question that its own solution fails would seem to be harmed by every variant.
    sound = {n: key for n, key in keys.items() if _judged(key, solution.solved, n).kind == "right"}
    for question in questions:
        name, key = question.name, keys[question.name]
        if (verdict := _judged(key, solution.solved, name)).kind != "right":
            yield f"{name}: the solution is refused. {verdict_text(verdict)}"
        elif _judged(key, solution.reseeded, name).kind != "right":
            yield (
                f"{name}: the result depends on chance. Give each random step in the set-up, "
                "the solution and the probes a seed of its own, such as random_state=0."
            )
        if _judged(key, solution.untouched, name).credit:
            yield f"{name}: an untouched copy earns points. Is the answer inside BEGIN SOLUTION?"
        yield from (f"{name}: {fault}" for fault in _design_faults(key))
        for variant in question.mistakes + question.alternatives:
            for fault in _variant_faults(question, variant, key, sound, variants[name][variant]):
                yield f'{name}, "{variant.name}": {fault}'


def _judged(key: Key, run: VariantRun, name: str) -> Verdict:
    seen, marked = run.observed.get(name, []), len(key.expected)
    return judge(key, seen[:marked], on_examples=seen[marked:])


def _design_faults(key: Key) -> Iterator[str]:
    values = [seen["value"] for seen in key.expected]
    public, unseen = values[: key.public], values[key.public :]
    if unseen and all(any(agrees(it, value, key.tolerance) for it in public) for value in unseen):
        yield "the unseen inputs give the public example's result. Choose others."
    for example in key.examples:
        if all(agrees(example.expected["value"], value, key.tolerance) for value in values):
            yield "check.example would show the result that is marked. Give it another input."
    if not key.parameters and (key.terms.forbidden or key.examples):
        yield "check.forbid and check.example need an answer that is a function. Ask for one."
    names = list(key.terms.parts)
    for seen in key.expected if names else ():
        found = list(dict.fromkeys(pair.part[:1] for pair in Attempt(key, seen, seen).pairs))
        if set(found) not in ({(name,) for name in names}, {(n,) for n in range(len(names))}):
            has = ", ".join(repr(part[0]) for part in found if part) or "none"
            yield (
                "check.parts must name each key of the dict, column of the table or item of the "
                f"tuple that every probe gives. One has: {has}."
            )
            return


def _variant_faults(
    question: Question, variant: Variant, key: Key, sound: dict[str, Key], run: VariantRun
) -> Iterator[str]:
    points = question.terms.points
    verdict = _judged(key, run, question.name)
    tolerance = key.tolerance
    doubled = replace(
        key, tolerance=replace(tolerance, rtol=2 * tolerance.rtol, atol=2 * tolerance.atol)
    )
    observed = run.observed.get(question.name, [])
    if error := run.errors.get(question.answer_index):
        yield f"its code stops before any check sees it, with {error}"
    elif variant in question.alternatives:
        on_examples = zip(observed[len(key.expected) :], key.examples, strict=False)
        if verdict.kind != "right":
            yield f"this right alternative is refused. {verdict_text(verdict)}"
        elif not all(Attempt(key, seen, it.expected).is_right for seen, it in on_examples):
            yield "this right alternative gives another result on a check.example."
    elif verdict.kind == "right":
        yield "this mistake earns points. Probe with inputs on which it matters."
    elif _judged(doubled, run, question.name).kind == "right":
        yield "this mistake is within twice the tolerance, so it may pass on another machine."
    elif verdict.mistake != variant.name:
        shown = f'"{verdict.mistake}"' if verdict.mistake else verdict_text(verdict)
        yield f"this mistake does not get its own hint, but: {shown}"
    elif variant.credit and any("error" in seen for seen in observed[: len(key.expected)]):
        yield "a mistake that raises an error cannot have points, since any code could raise it."
    elif variant.credit and not math.isclose(verdict.credit, variant.credit):
        yield f"its right parts alone earn {verdict.credit * points:g}, more than its points."
    for name in run.observed.keys() & sound.keys() - {question.name}:
        if _judged(sound[name], run, name).kind != "right":
            yield f"it also costs the question {name}, which should use only its own arguments."
