"""Starting up, and a check's own share of the time that a student waits."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from types import FunctionType

import nbformat

from benchmarks import ROOT, Row, best_of, duration
from classlib.authoring.keys import public_key
from classlib.checks import Checks
from classlib.checks.key import PublicKeys, encode
from classlib.checks.probe import Namespace, load_givens, silenced
from classlib.checks.source import Question, read_questions


def rows() -> Iterator[Row]:
    bare = _python("-c", "pass")
    for what, arguments, limit in [
        ("`import classlib`", ["-c", "import classlib"], 0.1),
        ("`classlib --help`", ["-m", "classlib", "--help"], 0.1),
        ("`classlib build`, nothing to do", ["-m", "classlib", "build", "--check"], 0.3),
    ]:
        ours = _python(*arguments)
        peer, extra = f"bare Python {duration(bare)}", ours - bare
        yield Row(what, duration(ours), peer, f"+{duration(extra)}", f"+{limit} s", extra < limit)

    timings = {
        f"{path.stem} `{question.name}`": _check_and_answer(question)
        for path in sorted(ROOT.glob("solutions/*/*.ipynb"))
        for question in read_questions(nbformat.read(path, 4).cells).values()
    }
    worst = max(timings, key=lambda name: timings[name][0] - timings[name][1])
    ours, own = timings[worst]
    what = f"the check that adds most, of {len(timings)} ({worst})"
    peer = f"the answer alone {duration(own)}"
    yield Row(what, duration(ours), peer, f"+{duration(ours - own)}", "+50 ms", ours - own < 0.05)


def _python(*arguments: str) -> float:
    command = [sys.executable, *arguments]
    return best_of(7, partial(subprocess.run, command, cwd=ROOT, check=True, capture_output=True))


def _check_and_answer(question: Question) -> tuple[float, float]:
    """The time of the public check as a notebook calls it, and of the probe's call alone."""
    setup, source = question.probes.setup, question.probes.sources[0]
    public = encode(PublicKeys(setup, {question.name: public_key(question.key)}))
    namespace: Namespace = load_givens(setup) | {"Checks": Checks}
    probe: FunctionType = eval(source, dict(namespace))
    exec(f"{question.solution}\ncheck = Checks({public!r})", namespace)
    answers = [namespace[name] for name in probe.__code__.co_varnames[: probe.__code__.co_argcount]]
    jobs = partial(namespace["check"], question.name, probe), partial(probe, *answers)
    with silenced():  # they take turns, so that a slow spell of the machine meets both
        check, alone = zip(*([best_of(1, job) for job in jobs] for _ in range(7)), strict=True)
    return min(check), min(alone)
