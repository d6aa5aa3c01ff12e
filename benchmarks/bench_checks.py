"""Starting up, a check's own part of the time that a student waits, and a full build."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import nbformat

from benchmarks import ROOT, Row, best_of, duration
from classlib.authoring.keys import public_key
from classlib.authoring.mutants import mutants
from classlib.checks import Checks
from classlib.checks.judge import judge
from classlib.checks.key import PublicKeys, encode
from classlib.checks.probe import Namespace, load_givens, run_probes, silenced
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

    questions = {
        f"{path.stem} `{question.name}`": question
        for path in sorted(ROOT.glob("solutions/*/*.ipynb"))
        for question in read_questions(nbformat.read(path, 4).cells).values()
    }
    for what, answer, limit in [
        ("a right answer", lambda question: question.solution, 0.05),
        ("a wrong answer, explained", _unforeseen_slip, 0.2),
    ]:
        timings = {name: _check_and_answer(it, answer(it)) for name, it in questions.items()}
        worst = max(timings, key=lambda name: timings[name][0] - timings[name][1])
        ours, own = timings[worst]
        what = f"{what}: the check that adds most, of {len(timings)} ({worst})"
        peer, extra = f"the answer alone {duration(own)}", ours - own
        yield Row(
            what, duration(ours), peer, f"+{duration(extra)}", f"+{duration(limit)}", extra < limit
        )
    yield _full_build(sum(len(mutants(question.solution)) for question in questions.values()))


def _python(*arguments: str) -> float:
    command = [sys.executable, *arguments]
    return best_of(7, partial(subprocess.run, command, cwd=ROOT, check=True, capture_output=True))


def _unforeseen_slip(question: Question) -> str:
    """An answer with a wrong value that is no known mistake, so that every explanation is tried."""
    key, probes = public_key(question.key), question.probes.without_unseen()
    for mutant in mutants(question.solution) if key.parameters else ():
        exec(mutant.code, namespace := dict(load_givens(probes.setup)))
        if judge(key, run_probes(probes, namespace)).kind == "wrong":
            return mutant.code
    return question.mistakes[0].code


def _check_and_answer(question: Question, code: str) -> tuple[float, float]:
    """The time of the public check as a notebook calls it, and of its calls of the answer alone."""
    setup, key = question.probes.setup, public_key(question.key)
    public = encode(PublicKeys(setup, {question.name: key}))
    namespace: Namespace = load_givens(setup) | {"Checks": Checks}
    sources = key.sources + question.examples * (code != question.solution)
    probes = [eval(source, dict(namespace)) for source in sources]
    exec(f"{code}\ncheck = Checks({public!r})", namespace)

    def alone() -> None:
        for probe in probes:
            with suppress(Exception):
                probe(*map(namespace.get, probe.__code__.co_varnames[: probe.__code__.co_argcount]))

    jobs = partial(namespace["check"], question.name, *probes[: key.public]), alone
    with silenced():  # they take turns, so that a slow spell of the machine meets both
        check, bare = zip(*([best_of(1, job) for job in jobs] for _ in range(7)), strict=True)
    return min(check), min(bare)


def _full_build(mutant_count: int) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(ROOT / "nbgrader_config.py", scratch)
        paths = sorted(
            shutil.copytree(ROOT / "solutions", Path(scratch, "solutions")).glob("*/*.ipynb")
        )
        for path in paths:
            notebook = nbformat.read(path, 4)
            del notebook.metadata["classlib"]
            nbformat.write(notebook, path)
        run = partial(subprocess.run, cwd=scratch, check=True, capture_output=True)
        ours = best_of(1, partial(run, ["classlib", "build"]))
        validate = best_of(1, partial(run, ["nbgrader", "validate", *paths]))
    what = f"`classlib build` of all {len(paths)} assignments, with {mutant_count:,} mutants"
    peer = f"`nbgrader validate`, which runs each once, {duration(validate)}"
    return Row(what, duration(ours), peer, f"{ours / validate:.1f} times as long", "none", True)
