"""`classlib grade` beside nbgrader's autograde, generate_feedback and export.

Both run as commands, from a cold start, on the same submissions. Stock nbgrader is serial, so it
is timed on two small classes and scaled along the line through them. ``BENCH_STUDENTS`` (100)
sets the size of the class; the large class is ten times that.
"""

import compileall
import csv
import json
import os
import random
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import nbformat
import nbgrader
import psutil

from benchmarks import ROOT, Row, duration
from classlib.demo.students import simulate

STUDENTS = int(os.environ.get("BENCH_STUDENTS", "100"))
STOCK_CLASSES = (1, 7)
LOOKS_PER_SAMPLE = 20
GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"

MakeClass = Callable[[Path, str, int], None]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    scores: dict[str, float]


def rows() -> Iterator[Row]:
    compileall.compile_dir(sysconfig.get_path("purelib"), quiet=2, workers=0)
    with tempfile.TemporaryDirectory() as scratch:
        folders = (Path(scratch, str(number)) for number in count())

        def fresh(make: MakeClass, name: str, size: int) -> Path:
            make(folder := next(folders), name, size)
            return folder

        def compare(make: MakeClass, name: str) -> tuple[Path, Run, Callable[[int], float]]:
            few, more = (_stock(fresh(make, name, size), name) for size in STOCK_CLASSES)
            each = (more.seconds - few.seconds) / (STOCK_CLASSES[1] - STOCK_CLASSES[0])
            ours = _ours(folder := fresh(make, name, STUDENTS), name)
            if differing := [s for s in more.scores if ours.scores.get(s) != more.scores[s]]:
                raise AssertionError(f"{name}: the marks of {differing} are not stock's")
            return folder, ours, lambda size: few.seconds + each * (size - STOCK_CLASSES[0])

        folder, usual, stock = compare(_our_class, "ex03")
        whole = stock(STUDENTS)
        yield _speed(f"ex03 (scikit-learn), {STUDENTS} submissions", usual, whole, 15)
        yield _speed("the same class again, unchanged", _ours(folder, "ex03"), whole, 100)
        one = _ours(fresh(_our_class, "ex03", 1), "ex03")
        yield _speed("ex03, one submission", one, stock(1), 1, scaled=False)
        for make, name, what in [
            (_our_class, "hw1", "hw1 (a homework)"),
            (_guide_class, "ps1", "ps1 (nbgrader's sample course)"),
        ]:
            _, ours, stock = compare(make, name)
            yield _speed(f"{what}, {STUDENTS} submissions", ours, stock(STUDENTS), 15)
        # Memory swings as runs come and go, so both peaks are taken from as many samples.
        watched = _ours(fresh(_our_class, "ex03", STUDENTS), "ex03", LOOKS_PER_SAMPLE // 10)
        large = _ours(fresh(_our_class, "ex03", 10 * STUDENTS), "ex03")
        yield from _growth(replace(usual, peak_bytes=watched.peak_bytes), large)


def _speed(what: str, ours: Run, stock: float, target: int, scaled: bool = True) -> Row:
    ratio = stock / ours.seconds
    peer = f"nbgrader {duration(stock)}{' (scaled)' * scaled}"
    goal, met = f"at least {target}×", ratio >= target
    return Row(what, duration(ours.seconds), peer, f"{ratio:.1f}× as fast", goal, met)


def _growth(usual: Run, large: Run) -> Iterator[Row]:
    pairs: dict[str, tuple[float, float, Callable[[float], str]]] = {
        "time per submission": (large.seconds / 10 / STUDENTS, usual.seconds / STUDENTS, duration),
        "peak memory": (large.peak_bytes, usual.peak_bytes, lambda n: f"{n / 2**20:.0f} MB"),
    }
    for what, (many, few, show) in pairs.items():
        yield Row(
            f"ex03, {10 * STUDENTS:,} submissions: {what}",
            show(many),
            f"ours at {STUDENTS}: {show(few)}",
            f"{many / few - 1:+.0%}",
            "at most +20%",
            many <= 1.2 * few,
        )


def _our_class(folder: Path, name: str, size: int) -> None:
    """Simulated students, all different: right answers, known mistakes and blanks."""
    source, release = (_copy_without_showcases(folder, s, name) for s in ("solutions", "exercises"))
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    for student in simulate(source, release, max(size, STUDENTS), 1)[:size]:
        (handed_in := folder / "submitted" / student.id / name).mkdir(parents=True)
        (handed_in / f"{name}.ipynb").write_text(json.dumps(student.notebook), encoding="utf-8")


def _copy_without_showcases(folder: Path, step: str, name: str) -> nbformat.NotebookNode:
    """Stock would run the ungraded `check.ready` cells and we would not, so neither gets them."""
    path = shutil.copytree(ROOT / step / name, folder / step / name) / f"{name}.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells = [cell for cell in notebook.cells if "check.ready(" not in cell.source]
    nbformat.write(notebook, path)
    return notebook


def _guide_class(folder: Path, name: str, size: int) -> None:
    """The two students of nbgrader's guide, each copy with a scratch cell of its own."""
    shutil.copytree(GUIDE / "source" / name, folder / "source" / name)
    for number in range(size):
        original = random.Random(number).choice(["bitdiddle", "hacker"])
        handed_in = folder / "submitted" / f"sim{number:04}" / name
        shutil.copytree(GUIDE / "submitted" / original / name, handed_in)
        notebook = json.loads((path := handed_in / "problem1.ipynb").read_bytes())
        scratch: dict = {
            "cell_type": "code",
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        notebook["cells"].insert(1, scratch | {"source": f"print({number})"})
        path.write_text(json.dumps(notebook), encoding="utf-8")


def _ours(folder: Path, name: str, looks: int = LOOKS_PER_SAMPLE) -> Run:
    seconds, peak = _measure(folder, ["classlib", "grade", name], looks)
    return Run(seconds, peak, _scores(folder / "grades" / name / "grades.csv", "auto_score"))


def _stock(folder: Path, name: str) -> Run:
    """Releasing the assignment, which makes stock's gradebook, is not timed."""
    _measure(folder, ["nbgrader", "generate_assignment", name, "--force"])
    steps = [["autograde", name], ["generate_feedback", name], ["export"]]
    measured = [_measure(folder, ["nbgrader", *step]) for step in steps]
    seconds, peaks = zip(*measured, strict=True)
    return Run(sum(seconds), max(peaks), _scores(folder / "grades.csv", "score"))


def _scores(path: Path, column: str) -> dict[str, float]:
    with path.open(encoding="utf-8") as file:
        return {row["student_id"]: float(row[column]) for row in csv.DictReader(file)}


def _measure(folder: Path, command: list[str], looks: int = LOOKS_PER_SAMPLE) -> tuple[float, int]:
    """The wall time, and the peak memory of the command and all that it started."""
    start, peak = time.perf_counter(), 0
    with (
        (folder / "log.txt").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process,
    ):
        for look in count(1):
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
                break
            if look % looks == 0:
                peak = max(peak, _memory(process.pid))
    if process.returncode:
        raise AssertionError(f"{command} failed:\n{(folder / 'log.txt').read_text()[-2000:]}")
    return time.perf_counter() - start, peak


def _memory(pid: int) -> int:
    """Proportional sizes, so that a page shared by forks counts once."""
    total = 0
    with suppress(psutil.Error):
        for process in [parent := psutil.Process(pid), *parent.children(recursive=True)]:
            with suppress(psutil.Error):
                info = process.memory_full_info()
                total += getattr(info, "pss", info.uss)
    return total
