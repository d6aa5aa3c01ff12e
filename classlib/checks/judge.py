"""Turn observations and a key into a verdict. Observations are untrusted: any JSON is safe."""

import builtins
import hashlib
import json
import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from classlib.checks.compare import Difference, Plain, Tolerance, difference, parts
from classlib.checks.key import Key, KnownMistake, Observation

Kind = Literal["not attempted", "right", "known mistake", "wrong", "error"]

_LONGEST_QUOTE = 300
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


def judge(key: Key, observations: Any, own_source: str = "") -> Verdict:
    """Judge by the first probe that is not right.

    What an unseen probe saw is never quoted, since the student's code could have put the unseen
    inputs there. Its failing line is quoted only if it stands in `own_source`.
    """
    if not isinstance(observations, list) or len(observations) != len(key.expected):
        return Verdict("error", "The check did not run to its end.")
    try:
        verdicts = [
            _judge_probe(key, probe, seen, own_source) for probe, seen in enumerate(observations)
        ]
        if failed := [verdict for verdict in verdicts if verdict.kind != "right"]:
            credit = min(verdict.credit for verdict in failed)
            return replace(failed[0], credit=credit, fingerprint=_fingerprint(observations))
    except RecursionError:
        return Verdict("wrong", "The answer is nested too deeply to check.")
    return Verdict("right", _PUBLIC_ONLY if key.partial else "", credit=1.0)


def _judge_probe(key: Key, probe: int, seen: Any, own_source: str) -> Verdict:
    if not isinstance(seen, dict):
        seen = {}
    if "missing" in seen:
        name = _quote(seen["missing"]) if probe == 0 else "the question"
        near_miss = probe == 0 and "near" in seen
        ask = f" Is {_quote(seen['near'])} meant to have that name?" if near_miss else ""
        return Verdict("not attempted", f"There is no answer for {name} yet.{ask}")
    expected = key.expected[probe]["value"]
    found = None
    if "value" in seen and not (found := difference(seen["value"], expected, key.tolerance)):
        return Verdict("right", credit=1.0)
    near = Tolerance(key.half_credit_rtol, key.tolerance.atol)
    if found and key.half_credit_rtol and not difference(seen["value"], expected, near):
        return Verdict("wrong", "This earns half the points.", credit=0.5)
    for mistake in key.mistakes:
        if _shows(mistake, seen, key, probe):
            return Verdict("known mistake", mistake.hint, mistake=mistake.name, see=mistake.see)
    if probe > 0:
        return _unseen_verdict(seen, own_source)
    if not found:
        return Verdict("error", _explain_error(seen))
    if _is_rounded(seen["value"], expected):
        return Verdict("wrong", "It looks right, but is rounded too far. Keep more decimals.")
    return Verdict("wrong", _explain(found))


def _is_rounded(got: Plain, expected: Plain) -> bool:
    places = max(map(len, re.findall(r"\d\.(\d+)", json.dumps(got))), default=0)
    return places in (2, 3) and not difference(got, expected, Tolerance(0, 0.51 / 10**places))


def _shows(mistake: KnownMistake, seen: Observation, key: Key, probe: int) -> bool:
    known = mistake.observations[probe]
    if "error" in known:
        return _error_pattern(seen) == _error_pattern(known)
    if "value" not in seen or "value" not in known:
        return False
    values = [seen["value"], known["value"], key.expected[probe]["value"]]
    if mistake.part:
        values = [(parts(value) or {}).get(mistake.part.casefold()) for value in values]
    got, typical, right = values
    visible_here = difference(typical, right, key.tolerance) is not None
    return visible_here and not difference(got, typical, key.tolerance)


def _error_pattern(seen: Observation) -> tuple[Any, str]:
    return seen.get("error"), re.sub(r"\d+", "0", str(seen.get("message")))


def _explain(found: Difference) -> str:
    subject = found.part or "your answer"
    if " " not in subject.replace(", ", ""):
        subject = f"the entry {_quote(subject)}"
    if found.lacks:
        return f"Missing from {subject}: {found.lacks}."
    if subject.startswith("that "):  # a part that names a condition, such as "that it is sorted"
        return f"Check {subject}."
    if not found.got:
        return f"Check {subject}: it has the right form ({found.expected}) but not the right value."
    advice = " Is a `return` missing?" if re.search(r"(^|each )None$", found.got) else ""
    got = found.got[:_LONGEST_QUOTE]
    return f"Check {subject}: expected {found.expected}, but got {got}.{advice}"


def _explain_error(seen: Observation) -> str:
    error = _quote(f"{seen.get('error', 'Error')}: {seen.get('message', '')}".rstrip(":. "))
    if seen.get("line"):
        return f"Your line {_quote(seen['line'])} raised {error}."
    advice = " Is a `return` missing?" if "NoneType" in error else ""
    return f"The check could not use your answer: {error}.{advice}"


def _unseen_verdict(seen: Observation, own_source: str) -> Verdict:
    if "value" in seen:
        return Verdict("wrong", "It passes the public check, but not the one that is marked.")
    name, line = str(seen.get("error")), str(seen.get("line", ""))
    is_builtin = isinstance(getattr(builtins, name, None), type)
    subject = f"your line {_quote(line)}" if line and line in own_source else "your code"
    error = _quote(name) if is_builtin else "an error"
    return Verdict("error", f"On inputs other than the public example, {subject} raised {error}.")


def _quote(text: object) -> str:
    return "`" + str(text)[:_LONGEST_QUOTE].replace("`", "'") + "`"


def _fingerprint(observations: list[Any]) -> str:
    """Four significant digits, so that two solvers' versions of one wrong answer agree."""
    rounded = json.loads(json.dumps(observations), parse_float=lambda text: f"{float(text):.4g}")
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:12]
