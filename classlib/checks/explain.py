"""Explain a wrong answer that nobody foresaw. Each sentence states something that was observed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import eq

from classlib.checks.common_errors import advice_on
from classlib.checks.compare import Pair, Path, pairs
from classlib.checks.key import Key, Observation
from classlib.checks.transforms import relation
from classlib.checks.values import Among, Items, Value, is_missing, listed, parse, quote, spell

_MOST_PARTS = 4
_LONGEST_CALL, _LONGEST_VALUE = 280, 240
_NO_RETURN = " Is a `return` missing, or never reached?"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


@dataclass(frozen=True)
class Attempt:
    """What one probe saw of the answer, beside what it saw of the solution."""

    key: Key
    seen: Observation
    expected: Observation
    source: str = ""

    @cached_property
    def values(self) -> tuple[Value, Value]:
        return parse(self.seen.get("value")), parse(self.expected["value"])

    @cached_property
    def pairs(self) -> list[Pair]:
        return list(pairs(*self.values, self.key.tolerance)) if "value" in self.seen else []

    @cached_property
    def wrong(self) -> list[Pair]:
        return [pair for pair in self.pairs if not pair.agrees]

    @property
    def is_right(self) -> bool:
        return "value" in self.seen and not self.wrong

    @property
    def call(self) -> str:
        return quote(self.source.partition(": ")[2], _LONGEST_CALL)


def explain_value(failed: Attempt, visible: Sequence[Attempt]) -> str:
    """Which parts are wrong, and how. `visible` is each attempt that may be spoken of."""
    got, expected = failed.values
    if _is_transposed(got, expected, failed.key):
        return "The values are right, but the rows and columns are the wrong way round."
    if shuffle := _shuffled(failed, visible):
        return shuffle
    wrong = list(dict.fromkeys(pair.part for pair in failed.wrong))
    if len(wrong) > 1 and (rule := _rule(wrong, failed, visible)):
        subject = listed([name_of(part, failed.key) for part in wrong])
        is_all = all(pair.part in wrong for pair in failed.pairs)
        sentences = [f"Check {'your answer' if is_all else subject}: {rule}."]
    else:
        sentences = _merged([_about(part, failed, visible) for part in wrong[:_MOST_PARTS]])
    wholly_right = {pair.part[:1]: None for pair in failed.pairs if pair.part}
    names = [name_of(it, failed.key) for it in wholly_right if it not in {p[:1] for p in wrong}]
    if names := [name for name in names if not name.startswith(("that ", "the plot"))]:
        sentences.append(f"Nothing is wrong with {listed(names, 4)}.")
    return " ".join(sentences)


def _merged(sentences: list[str]) -> list[str]:
    """Parts that are wrong in the same way share one sentence."""
    subjects: dict[str, list[str]] = {}
    for sentence in sentences:
        subject, _, how = sentence.removeprefix("Check ").partition(": ")
        subjects.setdefault(how, []).append(subject)
    merged = []
    for how, names in subjects.items():
        how = re.sub("^it (is|differs)", r"each \1", how) if len(names) > 1 else how
        merged += [f"Check {listed(names)}: {how}"] if how else [f"Check {it}" for it in names]
    return merged


def name_of(part: Path, key: Key) -> str:
    """A part of a result, as the student is told of it."""
    names = list(key.terms.parts)
    words = []
    for step in part:
        if isinstance(step, int):
            step = names[step] if step < len(names) else f"the {_ORDINALS[step]} item"
        name = step if re.match("(the|that) ", step) else quote(step, 60)
        words.append(name if step[:1].isalpha() else f"the entry {name}")
    return " in ".join(reversed(words)) or "your answer"


def _about(part: Path, failed: Attempt, visible: Sequence[Attempt]) -> str:
    subject = name_of(part, failed.key)
    wrong = [pair for pair in failed.wrong if pair.part == part]
    if subject.startswith("that "):  # a part that names a condition, such as "that it is sorted"
        return f"Check {subject}."
    if isinstance(wrong[0].expected, Among):
        return f"Check {subject}: {'; '.join(dict.fromkeys(pair.problem for pair in wrong))}."
    total = sum(pair.part == part for pair in failed.pairs)
    first = wrong[0]
    if first.problem:
        advice = _NO_RETURN if re.search(r"(got|each) None$", first.problem) else ""
        where = _place(first) and f" at {_place(first)}"
        return f"Check {subject}{where}: {first.problem}.{advice}"
    if rule := _rule([part], failed, visible):
        return f"Check {subject}: {rule}."
    # "Too low" must hold for the example too, which is shown next.
    others = (it for attempt in visible for it in attempt.wrong if _numbers([it]))
    alike = [it for it in others if all(map(eq, it.part, part))]  # in this part, or around it
    is_numeric = len(_numbers(wrong)) == len(wrong) and not any(is_missing(it.got) for it in wrong)
    how = _direction(alike if is_numeric else wrong)
    if total == 1:
        return f"Check {subject}: it {how or 'differs from the right value'}."
    every = "both" if total == 2 else f"all {total}"
    some = every if len(wrong) == total else f"{len(wrong)} of the {total}"
    verb = "values differs" if len(wrong) == 1 else "values differ"
    where = f", {'first ' * (len(wrong) > 1)}at {_place(first)}" * (len(wrong) < total)
    each = f" {'It' if len(wrong) == 1 else 'Each'} {how}." if how else ""
    return f"Check {subject}: {some} {verb}{where}.{each}"


def _place(pair: Pair) -> str:
    subscripts = "".join(f"[{step!r}]" for step in pair.place if step != "")
    return subscripts and quote(subscripts, 80)


def _direction(wrong: list[Pair]) -> str:
    """What holds for every one of these values, if anything does."""
    numbers = _numbers(wrong)
    texts = [
        (p.got, p.expected) for p in wrong if isinstance(p.got, str) and isinstance(p.expected, str)
    ]
    if all(is_missing(pair.got) for pair in wrong):
        return "is NaN"
    if all(is_missing(pair.expected) for pair in wrong):
        return "should be missing"
    if len(texts) == len(wrong):
        for what, fold in [
            ("letter case", str.casefold),
            ("spaces", lambda text: "".join(text.split())),
            ("letter case and spaces", lambda text: "".join(text.casefold().split())),
        ]:
            if all(fold(got) == fold(expected) for got, expected in texts):
                return f"differs only in {what}"
    if len(numbers) < len(wrong):
        return ""
    slightly = "a little " * all(abs(got - right) < 0.02 * abs(right) for got, right in numbers)
    if all(got > right for got, right in numbers):
        return f"is {slightly}too high"
    if all(got < right for got, right in numbers):
        return f"is {slightly}too low"
    if all(abs(got) < abs(right) and got * right >= 0 for got, right in numbers):
        return f"is {slightly}too close to 0"
    if all(abs(got) > abs(right) and got * right >= 0 for got, right in numbers):
        return f"is {slightly}too far from 0"
    return "is a little too high or too low" * bool(slightly)


def _numbers(some: Sequence[Pair]) -> list[tuple[float, float]]:
    return [
        (float(pair.got), float(pair.expected))
        for pair in some
        if isinstance(pair.got, bool | float) and isinstance(pair.expected, bool | float)
    ]


def _rule(parts: list[Path], failed: Attempt, visible: Sequence[Attempt]) -> str:
    """One rule that gives these parts in every call, or failing that in this one."""
    key = failed.key
    for attempts, scope in ((visible, ""), ([failed], "in this call, ")):
        chosen = [pair for attempt in attempts for pair in attempt.pairs if pair.part in parts]
        numbers = _numbers(chosen)
        # Where other calls contradict a rule, one number that fits it is a coincidence.
        if len(numbers) < len(chosen) or scope and len({right for _, right in numbers}) < 3:
            continue
        if found := relation(numbers, key.tolerance, bool(key.parameters)):
            is_one = sum(pair.part in parts for pair in failed.pairs) == 1
            return f"{scope}{'your' if is_one else 'each'} value is {found}"
    return ""


def _is_transposed(got: Value, expected: Value, key: Key) -> bool:
    if not isinstance(got, Items) or not got.values:
        return False
    rows = [row for row in got.values if isinstance(row, Items)]
    if len(rows) < len(got.values) or len({len(row.values) for row in rows}) > 1:
        return False
    columns = zip(*(row.values for row in rows), strict=True)
    flipped = Items([Items(list(column), got.labels) for column in columns], rows[0].labels)
    return all(pair.agrees for pair in pairs(flipped, expected, key.tolerance))


def _shuffled(failed: Attempt, visible: Sequence[Attempt]) -> str:
    """Whether each call gives the right values, only in other places."""
    for attempt in visible:
        if any(pair.problem for pair in attempt.wrong):
            return ""
        got = sorted(spell(pair.got, 3) for pair in attempt.wrong)
        expected = sorted(spell(pair.expected, 3) for pair in attempt.wrong)
        if got != expected or any(spell(p.got, 3) == spell(p.expected, 3) for p in attempt.wrong):
            return ""
    parts = listed([*dict.fromkeys(name_of(pair.part[:1], failed.key) for pair in failed.wrong)])
    if len(failed.wrong) == 2 and not any(pair.place or pair.part[1:] for pair in failed.wrong):
        return f"The right values are there, but {parts} have one another's."
    return f"Check {parts}: the right values are there, but in another order."


def side_by_side(attempt: Attempt, lead: str) -> str:
    """The answer's result and the right one. A long result is cut to its first wrong value."""
    got, expected = attempt.values
    first, whole = attempt.wrong[0], spell(expected)
    if "<a plot>" in whole or "…" in whole or len(whole) > _LONGEST_VALUE:
        got, expected = first.got, first.expected
        if isinstance(expected, Among):
            return ""
        where = [name_of(first.part, attempt.key)] * bool(first.part) + [_place(first)]
        lead += (
            f", {'in' if first.part else 'at'} {' at '.join(filter(None, where))}"
            if any(where)
            else ""
        )
    if isinstance(got, Items) and isinstance(expected, Items) and got.is_dict:
        given, order = dict(zip(got.labels or (), got.values, strict=True)), expected.labels or []
        labels = [*(label for label in order if label in given), *(given.keys() - set(order))]
        got = Items([given[label] for label in labels], labels, is_dict=True)
    digits = 4 if spell(first.got) != spell(first.expected) else 9
    yours, right = (quote(spell(value, digits), _LONGEST_VALUE) for value in (got, expected))
    return f"{lead}:\nYours: {yours}\nRight: {right}"


def explain_error(seen: Observation) -> str:
    error = f"{seen.get('error', 'Error')}: {seen.get('message', '')}".rstrip(":. ")
    if seen.get("line"):
        return f"Your line {quote(seen['line'])} raised {quote(error)}. {advice_on(error)}".strip()
    advice = _NO_RETURN if "NoneType" in error else ""
    return f"The check could not use your answer: {quote(error)}.{advice}"


def warnings_of(failed: Attempt) -> Iterator[str]:
    """Those of a kind that the solution does not give."""
    usual = {warning[0] for warning in failed.expected.get("warnings", ())}
    noted = failed.seen.get("warnings")
    for warning in noted[:2] if isinstance(noted, list) else ():
        match warning:
            case [str(kind), str(message), str(line)] if kind not in usual:
                subject = f"Your line {quote(line)}" if line else "Your code"
                yield f"{subject} gave a warning: {quote(f'{kind}: {message}'.rstrip(':. '))}."


def code_remarks(key: Key, seen: Observation) -> Iterator[str]:
    """Arguments that go unused and variables that should. Only the key's own words are quoted."""
    for function, parameters in key.parameters.items():
        unused, reads = (noted(seen, function, what) for what in ("unused", "reads"))
        if names := [quote(name) for n, name in enumerate(parameters) if name and n in unused]:
            yield f"`{function}` never uses its argument{'s' * (len(names) > 1)} {listed(names)}."
        if names := [quote(name) for name in key.data if name in reads]:
            yield f"`{function}` reads the notebook's {listed(names)}, and not only its arguments."


def noted(seen: Observation, function: str, what: str) -> list[object]:
    """One list from a function's `usage`."""
    found: object = seen
    for step in ("code", function, what):
        found = found.get(step) if isinstance(found, dict) else None
    return found if isinstance(found, list) else []
