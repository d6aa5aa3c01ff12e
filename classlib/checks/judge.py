"""Turn observations and a key into a verdict. Observations are untrusted: any JSON is safe."""

import builtins
import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from classlib.checks import credit, explain
from classlib.checks.explain import Attempt, name_of
from classlib.checks.key import Bands, Key, Observation
from classlib.checks.mistakes import Match, recognise
from classlib.checks.usage import is_within
from classlib.checks.values import is_missing, listed, quote

Kind = Literal["not attempted", "right", "known mistake", "wrong", "error"]

_PUBLIC_ONLY = "The mark comes from a further check, which runs after you hand in."


@dataclass(frozen=True)
class Verdict:
    """`message` is safe to show the student. Identical wrong answers share a `fingerprint`."""

    kind: Kind
    message: str = ""
    credit: float = 0.0
    mistake: str = ""
    see: str = ""
    fingerprint: str = ""
    is_final: bool = False
    """Whether every probe that is marked was judged, as in a homework's public check it is not."""


def judge(
    key: Key, observations: Any, own_source: str = "", on_examples: Sequence[Observation] = ()
) -> Verdict:
    """Judge what the probes saw. `on_examples`, if they were run, only sharpen the message.

    What an unseen probe saw is never quoted, since the student's code could have put the unseen
    inputs there. Its failing line is quoted only if it stands in `own_source`.
    """
    if not isinstance(observations, list) or len(observations) != len(key.expected):
        return Verdict("error", "The check did not run to its end.")
    sources = key.sources + [""] * len(key.expected)
    marked = [
        Attempt(key, seen if isinstance(seen, dict) else {}, expected, source)
        for seen, expected, source in zip(observations, key.expected, sources, strict=False)
    ]
    examples = [
        Attempt(key, seen, example.expected, example.source)
        for seen, example in zip(on_examples, key.examples, strict=False)
    ]
    try:
        verdict = _Case(key, marked, examples, own_source).verdict()
        fingerprint = "" if verdict.kind == "right" else _fingerprint(marked)
    except RecursionError:
        return Verdict("wrong", "The answer is nested too deeply to check.")
    return replace(verdict, fingerprint=fingerprint, is_final=not key.partial)


@dataclass(frozen=True)
class _Case:
    key: Key
    marked: list[Attempt]
    examples: list[Attempt]
    own_source: str

    def verdict(self) -> Verdict:
        key, marked = self.key, self.marked
        if unanswered := self._unanswered():
            return Verdict("not attempted", unanswered)
        if banned := self._forbidden():
            return Verdict(
                "wrong", f"This question is to be done without {banned}, which your answer uses."
            )
        if key.terms.bands and all("value" in attempt.seen for attempt in marked):
            return self._by_band(key.terms.bands)
        is_right = [("value" in it.seen) if key.terms.bands else it.is_right for it in marked]
        if all(is_right):
            return self._right()
        if credit.is_near(key, marked):
            return Verdict("wrong", "This earns half the points.", credit=0.5)
        number, earned = is_right.index(False), credit.credit_by_part(key, marked)
        if matches := recognise(key, marked, self.examples):
            return self._known(matches, number, earned)
        kind: Kind = "wrong" if "value" in marked[number].seen else "error"
        lines = self._public(number) if number < key.public else self._unseen(number)
        return Verdict(kind, "\n".join(filter(None, lines)), earned)

    def _unanswered(self) -> str:
        for number, attempt in enumerate(self.marked):
            if "missing" in (seen := attempt.seen):
                if number >= self.key.public:
                    return "There is no answer for the question yet."
                ask = (
                    f" Is {quote(seen['near'])} meant to have that name?" if "near" in seen else ""
                )
                return f"There is no answer for {quote(seen['missing'])} yet.{ask}"
        return ""

    def _forbidden(self) -> str:
        uses = {
            str(used)
            for function in self.key.parameters
            for attempt in self.marked
            for used in explain.noted(attempt.seen, function, "uses")
        }
        names = self.key.terms.forbidden
        return listed([quote(name) for name in names if any(is_within(it, name) for it in uses)])

    def _remarks(self) -> str:
        return " ".join(explain.code_remarks(self.key, self.marked[0].seen))

    def _right(self, score: str = "") -> Verdict:
        if not self.key.partial:
            return Verdict("right", score, 1.0)
        caution = self._remarks() and f"\nTake care, since that has other inputs: {self._remarks()}"
        return Verdict("right", f"{score} {_PUBLIC_ONLY}{caution}".lstrip(), 1.0)

    def _by_band(self, bands: Bands) -> Verdict:
        """Unseen probes decide, where there are any, and the worst of them counts."""
        key = self.key
        deciding = self.marked[key.public :] or self.marked
        try:
            scores = [credit.score_of(bands, attempt) for attempt in deciding]
        except credit.Unscorable as cause:
            return Verdict("wrong", f"Your answer cannot be scored: {cause}.")
        score = min(scores) if bands.higher_is_better else max(scores)
        where = " on the public example" if key.partial else " on held-out data" * key.is_homework
        sentence = credit.score_sentence(key, bands, score, where)
        if (earned := credit.credit_for(bands, score)) == 1:
            return self._right(sentence)
        if matches := recognise(key, self.marked, self.examples):
            known = self._known(matches, 0, earned)
            return replace(known, message=f"{sentence}\n{known.message}", credit=earned)
        lines = [f"{sentence} {self._remarks()}".strip(), *(f"Hint: {it}" for it in key.hints[:1])]
        return Verdict("wrong", "\n".join(lines), earned)

    def _known(self, matches: list[Match], number: int, earned: float) -> Verdict:
        """It quotes nothing from the student's process but a line of their own."""
        mistakes = [match.mistake for match in matches]
        hints = [mistake.hint for mistake in mistakes]
        parts = {match.mistake.part for match in matches if not match.is_whole}
        seen = self.marked[number].seen
        if len(matches) > 1 and len(parts) < len(matches):
            name = " or ".join(mistake.name for mistake in mistakes)
            message = "\n".join(
                ["More than one slip gives your result. It may be any of these.", *hints]
            )
        else:
            name, message = " and ".join(mistake.name for mistake in mistakes), "\n".join(hints)
            if "error" in seen:
                lead = "Here {} raised {}.".format(*self._error_in_safe_words(seen))
                if not self.own_source and number < self.key.public:  # in the student's notebook
                    lead = explain.explain_error(seen)
                message = f"{lead}\nThe usual cause: {message}"
            elif not all(match.is_certain for match in matches):
                lines = [f"One slip that gives your result: {message}", self._call(number)]
                message = "\n".join(filter(None, [*lines, self._example()]))
        message = f"{message}\n{self._remarks()}".strip()
        if all(match.is_whole for match in matches):
            earned = max(earned, min(mistake.credit for mistake in mistakes))
        return Verdict("known mistake", message, earned, name, mistakes[0].see)

    def _public(self, number: int) -> Iterator[str]:
        key, failed = self.key, self.marked[number]
        if "value" in failed.seen:
            yield explain.explain_value(failed, self.marked[: key.public] + self.examples)
        else:
            yield explain.explain_error(failed.seen)
        yield self._call(number)
        yield self._remarks()
        yield from explain.warnings_of(failed)
        if failed.wrong:
            own = explain.side_by_side(failed, "In that call" if number else f"In {failed.call}")
            # In a homework, a public result earns nothing by itself, so it can be shown.
            worked = self._example() or own * bool(key.is_homework and key.parameters)
            is_form = any(pair.problem or isinstance(pair.got, bool) for pair in failed.wrong)
            yield worked or "".join(f"Hint: {hint}" for hint in key.hints[:1] if not is_form)

    def _call(self, number: int) -> str:
        """Which public probe fails, if it is not the first."""
        failed = self.marked[number]
        if not (number and failed.source):
            return ""
        breaks = "error" in failed.seen or any(is_missing(pair.got) for pair in failed.wrong)
        trap = self.key.varied[number] * breaks
        unlike = trap and f" Unlike them, it has {trap}."
        return f"That is in {failed.call}. The calls before it pass.{unlike}"

    def _example(self) -> str:
        for example, declared in zip(self.examples, self.key.examples, strict=False):
            lead = f"In a small example that is not marked, {example.call}"
            if shown := example.wrong and explain.side_by_side(example, lead):
                return f"{shown}\nWorking: {declared.working}" if declared.working else shown
        return ""

    def _unseen(self, number: int) -> Iterator[str]:
        key, failed = self.key, self.marked[number]
        if "value" in failed.seen:
            yield "It passes the public check, but not the one that is marked."
            public = {pair.part for attempt in self.marked[: key.public] for pair in attempt.pairs}
            parts = dict.fromkeys(pair.part for pair in failed.wrong)
            if names := [name_of(part, key) for part in parts if part and part in public]:
                yield f"Check {listed(names)}."
        else:
            subject, error = self._error_in_safe_words(failed.seen)
            yield f"On inputs other than the public example, {subject} raised {error}."
        if any(key.varied[number : number + 1]):
            yield f"Those inputs differ from the public ones in {key.varied[number]}."
        yield self._remarks()

    def _error_in_safe_words(self, seen: Observation) -> tuple[str, str]:
        name, line = str(seen.get("error")), str(seen.get("line", ""))
        is_builtin = isinstance(getattr(builtins, name, None), type)
        subject = f"your line {quote(line)}" if line and line in self.own_source else "your code"
        return subject, quote(name) if is_builtin else "an error"


def _fingerprint(attempts: list[Attempt]) -> str:
    """Four significant digits, so that two solvers' versions of one wrong answer agree."""
    results = [
        {key: it for key, it in attempt.seen.items() if key not in ("code", "warnings")}
        for attempt in attempts
    ]
    rounded = json.loads(json.dumps(results), parse_float=lambda text: f"{float(text):.4g}")
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:12]
