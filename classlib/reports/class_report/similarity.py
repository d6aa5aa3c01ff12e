"""Find pairs of submissions that share what hardly anyone else wrote.

An answer is cut into short runs of tokens, both as written and with its variables' names
blanked, so that renaming hides nothing. A run counts only if it is not in the starter code and
few students have it. The cost is therefore linear in the size of the class.
"""

import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import log1p
from statistics import median_low

from classlib.assignment.model import GradedQuestion
from classlib.grading.results import ClassResults, StudentResult

LITERAL_RUN, BLANKED_RUN = 5, 20
LONGEST_ANSWER = 8_000  # characters compared and shown
FEWEST_RUNS = 40  # about two lines of code or two sentences
WORD_FOR_WORD = 60  # literal runs in one answer, which is about four sentences
TIMES_USUAL = 2.2

_TOKEN = re.compile(r"\w+|[^\w\s]")
_COMMENT = re.compile(r"#.*")

Run = tuple[str, ...]
Span = tuple[int, int]
Holders = dict[Run, tuple[int, ...]]
Amounts = dict[tuple[int, ...], float]  # by pair of students


@dataclass(frozen=True)
class Passage:
    text: str
    shared: bool


@dataclass(frozen=True)
class SharedAnswer:
    """Two answers to one question, each cut where the shared parts begin and end."""

    question: str
    first: tuple[Passage, ...]
    second: tuple[Passage, ...]


@dataclass(frozen=True)
class SimilarPair:
    first: StudentResult
    second: StudentResult
    matches: tuple[SharedAnswer, ...]


def few(class_size: int) -> int:
    """The most students who may share a run for it still to count."""
    return min(class_size // 2, max(3, class_size // 12), 10)


def similar_pairs(results: ClassResults, most: int) -> tuple[list[SimilarPair], int]:
    """The `most` unusual pairs, strongest first, and how many there are in all."""
    students = [student for student in results.students if student.marks]
    answers = [{m.question: m.answer[:LONGEST_ANSWER] for m in s.marks} for s in students]
    rare = {question.name: _rare_runs(question, answers) for question in results.questions}
    unusual = _unusual(rare.values(), len(students))
    pairs = []
    for a, b in unusual[:most]:
        matches = [
            SharedAnswer(question, *(_passages(answers[side][question], shared) for side in (a, b)))
            for question, runs in rare.items()
            if (shared := {run for run, holders in runs.items() if a in holders and b in holders})
        ]
        matches.sort(key=_shared_length, reverse=True)
        pairs.append(SimilarPair(students[a], students[b], tuple(matches)))
    return pairs, len(unusual)


def _unusual(questions: Iterable[Holders], class_size: int) -> list[tuple[int, ...]]:
    """Pairs that are far closer than is usual here, or that have a long passage word for word."""
    runs: Amounts = defaultdict(float)
    evidence: Amounts = defaultdict(float)
    found = set()
    for rare in questions:
        for pair, amount in _shared_amounts(rare.values()).items():
            runs[pair] += amount
            # One long passage may be one coincidence. Passages in many answers are many.
            evidence[pair] += log1p(amount)
        literal = _shared_amounts(who for run, who in rare.items() if len(run) == LITERAL_RUN)
        found |= {pair for pair, amount in literal.items() if amount >= WORD_FOR_WORD}
    least = TIMES_USUAL * _usual(evidence, class_size)
    found |= {pair for pair in runs if runs[pair] >= FEWEST_RUNS and evidence[pair] >= least}
    return sorted(found, key=lambda pair: (-evidence[pair], pair))


def _shared_amounts(holders_of_runs: Iterable[tuple[int, ...]]) -> Amounts:
    """A run that only two students have counts as one, and less as more have it."""
    amounts: Amounts = defaultdict(float)
    for holders, runs in Counter(holders_of_runs).items():
        for pair in combinations(holders, 2):
            amounts[pair] += runs / (len(holders) - 1)
    return amounts


def _usual(evidence: Amounts, class_size: int) -> float:
    """What a typical student shares with their closest classmate."""
    closest = [0.0] * class_size
    for pair, amount in evidence.items():
        for student in pair:
            closest[student] = max(closest[student], amount)
    return median_low(closest) if closest else 0


def _rare_runs(question: GradedQuestion, answers: Sequence[Mapping[str, str]]) -> Holders:
    """The runs that two or more students have, but few; and who they are."""
    holders: dict[Run, list[int]] = defaultdict(list)
    for student, own in enumerate(answers):
        for run in {run for run, _, _ in _runs(own.get(question.name, ""))}:
            holders[run].append(student)
    for run, _, _ in _runs(question.starter):
        holders.pop(run, None)
    limit = few(len(answers))
    return {run: tuple(who) for run, who in holders.items() if 2 <= len(who) <= limit}


def _runs(answer: str) -> Iterator[tuple[Run, int, list[re.Match[str]]]]:
    """Each run, with the place of its first token among the tokens that it was cut from."""
    written = list(_TOKEN.finditer(answer))
    for start, run in enumerate(_windows([token[0].casefold() for token in written], LITERAL_RUN)):
        yield run, start, written
    code = list(_TOKEN.finditer(_COMMENT.sub(lambda comment: " " * len(comment[0]), answer)))
    texts = ["", *(token[0] for token in code), ""]
    blanked = list(map(_blank, texts, texts[1:], texts[2:]))
    for start, run in enumerate(_windows(blanked, BLANKED_RUN)):
        # Prose blanks to almost nothing, which would match any other prose.
        if 2 * run.count("") < BLANKED_RUN:
            yield run, start, code


def _blank(before: str, token: str, after: str) -> str:
    is_variable = token.isidentifier() and before != "." and after != "("
    return "" if is_variable and not keyword.iskeyword(token) else token.replace("'", '"')


def _windows(texts: list[str], size: int) -> Iterator[Run]:
    return zip(*(texts[start:] for start in range(size)), strict=False)


def _passages(answer: str, shared: set[Run]) -> tuple[Passage, ...]:
    passages, done = [], 0
    spans = [
        (tokens[first].start(), tokens[first + len(run) - 1].end())
        for run, first, tokens in _runs(answer)
        if run in shared
    ]
    for start, end in _merged(spans):
        passages += [Passage(answer[done:start], False), Passage(answer[start:end], True)]
        done = end
    return (*passages, Passage(answer[done:], False))


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged


def _shared_length(match: SharedAnswer) -> int:
    return sum(len(passage.text) for passage in match.first if passage.shared)
