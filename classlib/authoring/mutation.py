"""Test the tests: find the mutants of a solution that a question's probes let through."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from classlib.assignment import code
from classlib.authoring import arguments
from classlib.authoring.mutants import mutants
from classlib.authoring.run_variants import functions_of, only_defines, recorded_calls
from classlib.authoring.session import AssignmentCode, Session, in_workers, session, time_limit
from classlib.checks.declarations import Question
from classlib.checks.explain import Attempt
from classlib.checks.judge import judge
from classlib.checks.key import Key, Observation
from classlib.checks.observe import observe
from classlib.checks.values import Items, parse


@dataclass
class Survivors:
    """The names of one question's mutants that are not caught where they should be."""

    earn_everything: list[str] = field(default_factory=list)
    pass_in_public: list[str] = field(default_factory=list)
    """Only an unseen probe catches these, so a student who made one would not be told in time."""
    boundaries: list[list[Observation]] = field(default_factory=list)
    """What was seen of each comparison at its boundary that is caught."""


def survivors(assignment: AssignmentCode, keys: dict[str, Key]) -> dict[str, Survivors]:
    questions = assignment.questions
    found = in_workers(
        partial(_survivors, assignment), questions, [keys[q.name] for q in questions]
    )
    return {question.name: it for question, it in zip(questions, found, strict=True)}


def _survivors(assignment: AssignmentCode, question: Question, key: Key) -> Survivors:
    if bands := key.terms.bands:
        # Any answer that reaches a band is right, so only one that learns nothing is a mutant.
        is_fooled = bands.is_metric and any(judge(key, it).credit for it in _constants(key))
        return Survivors(["the same prediction for every row"] * is_fooled)
    found = Survivors()
    with session(assignment) as running:
        running.run_until(question, question.solution)
        start = time.process_time()
        running.observe(question)
        trial = _Trial(running, question, key, 0.5 + 10 * (time.process_time() - start))
        trial.try_arguments(found)
        trial.try_code(found)
    return found


def _constants(key: Key) -> Iterator[list[Observation]]:
    truths = [parse(seen["value"]) for seen in key.expected]
    columns = [truth.values if isinstance(truth, Items) else [] for truth in truths]
    values = [value for value in columns[-1] if isinstance(value, bool | float | str)]
    numbers = sorted(value for value in values if not isinstance(value, str))
    guesses = set(values) if len(set(values)) <= 20 else set()
    guesses |= {sum(numbers) / len(numbers), numbers[len(numbers) // 2]} if numbers else set()
    return ([{"value": [guess] * len(column)} for column in columns] for guess in guesses)


@dataclass(frozen=True)
class _Trial:
    running: Session
    question: Question
    key: Key
    seconds: float

    def try_arguments(self, found: Survivors) -> None:
        running, functions = self.running, functions_of(self.question, self.running)
        for name, function in functions.items():
            calls = sum(recorded_calls(self.question, running, name), [])
            data, fixed = arguments.data_in(running.givens), set()
            for change, mutant in arguments.argument_mutants(function, (calls or [{}])[0], data):
                parameter = change.removesuffix(" ignored").split()[-1]
                running.namespace[name] = mutant
                if parameter not in fixed and self._passes() == len(self.key.expected):
                    found.earn_everything.append(
                        f"{name}: {change}" if functions.keys() - {name} else change
                    )
                    fixed.add(parameter)
                    if change == "a constant result":
                        break
            running.namespace[name] = function

    def try_code(self, found: Survivors) -> None:
        running, question, key = self.running, self.question, self.key
        solved, right = dict(running.namespace), self._variables()
        declared = {code.statements(it.code) for it in question.mistakes + question.alternatives}
        for mutant in mutants(running.assignment.cells[question.answer_index]):
            if code.statements(mutant.code) in declared:
                continue
            running.namespace.clear()
            running.namespace.update(solved)
            passed = 0  # if it runs out of time
            with time_limit(self.seconds):
                run = (
                    running.run
                    if only_defines(mutant.code)
                    else partial(running.run_until, question)
                )
                passed = 0 if run(mutant.code) else self._passes()
                if mutant.is_boundary and passed < len(key.expected):
                    found.boundaries.append(running.observe(question))
            if passed == len(key.expected) and not (right and self._variables() == right):
                found.earn_everything.append(mutant.name)
            elif key.public <= passed < len(key.expected) and key.parameters:
                found.pass_in_public.append(mutant.name)

    def _passes(self) -> int:
        """How many probes find the answer right, up to the first that does not."""
        for number, expected in enumerate(self.key.expected):
            (seen,) = self.running.observe(self.question, slice(number, number + 1))
            if not Attempt(self.key, seen, expected).is_right:
                return number
        return len(self.key.expected)

    def _variables(self) -> str:
        """The whole of an answer that is a value. Empty if there is no seeing all of it."""
        names = code.binds(self.question.solution) & code.words(
            " ".join(self.question.probes.sources)
        )
        text = json.dumps([observe(self.running.namespace.get(name)) for name in sorted(names)])
        return "" if '"other"' in text else text
