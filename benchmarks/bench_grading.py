"""`classlib grade` beside nbgrader's autograde, generate_feedback and export.

Both run as commands, from a cold start and in turns. Stock nbgrader is serial, so each of its
turns takes a part of the class, and is scaled by the usual time from one student's files to the
next's. ``BENCH_STUDENTS`` (100) sets the size of the class; the large class is ten times that.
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
from itertools import count, pairwise
from pathlib import Path
from statistics import mean, median

import nbformat
import nbgrader
import psutil

from benchmarks import ROOT, Row, duration
from benchmarks.courses import write_class
from classlib.demo.students import simulate

STUDENTS = int(os.environ.get("BENCH_STUDENTS", "100"))
TURNS, STOCK_STUDENTS = 2, 6
LOOKS_PER_SAMPLE = 20
GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"


@dataclass(frozen=True)
class Run:
    seconds: float
    scores: dict[str, float]
    peak_bytes: int = 0
    each: float = 0
    """What one more submission would add."""

    def scaled(self, students: int) -> float:
        return self.seconds + self.each * (students - len(self.scores))


def rows() -> Iterator[Row]:
    compileall.compile_dir(sysconfig.get_path("purelib"), quiet=2, workers=0)
    with tempfile.TemporaryDirectory() as scratch:
        for name, make, what in [
            ("basics", write_class, "plain Python"),
            ("figures", write_class, "NumPy and matplotlib"),
            ("wrangling", write_class, "pandas"),
            ("project", write_class, "three notebooks"),
            ("ps1", _guide_class, "nbgrader's sample course"),
            ("hw1", _our_class, "a homework"),
            ("ex03", _our_class, "scikit-learn"),
        ]:
            make(course := Path(scratch, name), name, STUDENTS)
            ours, stock, differing = _in_turns(course)
            whole = stock.scaled(STUDENTS)
            yield _speed(f"{name} ({what}), {STUDENTS} submissions", ours, whole, 20)
            for student, (mine, theirs) in differing.items():
                marks = f"{mine}", f"nbgrader {theirs}"
                yield Row(f"{name}: the mark of {student}", *marks, "differs", "the same", False)
        # Memory swings as runs come and go, so both peaks are taken from as many samples.
        watched = _ours(graded := _copy(course), LOOKS_PER_SAMPLE // 10)
        yield _speed(f"{name} again, unchanged", _ours(graded).seconds, whole, 100)
        one = _ours(_copy(course, slice(1)))
        yield _speed(f"{name}, one submission", one.seconds, stock.scaled(1), 1)
        make(large := Path(scratch, "large", name), name, 10 * STUDENTS)
        yield from _growth(name, replace(watched, seconds=ours), _ours(large, LOOKS_PER_SAMPLE))


def _in_turns(course: Path) -> tuple[float, Run, dict[str, tuple[float | None, float]]]:
    """Our mean time, stock's quickest turn, and the marks that differ."""
    ours, stock, differing = [], [], {}
    for first in range(0, TURNS * STOCK_STUDENTS, STOCK_STUDENTS):
        stock.append(_stock(_copy(course, slice(first, first + STOCK_STUDENTS))))
        ours.append(_ours(_copy(course)))
        for student, mark in stock[-1].scores.items() - ours[-1].scores.items():
            differing[student] = ours[-1].scores.get(student), mark
    quickest = min(stock, key=lambda run: run.scaled(STUDENTS))
    return mean(run.seconds for run in ours), quickest, differing


def _copy(course: Path, students: slice = slice(None)) -> Path:
    """An ungraded copy of the course, with only these students."""
    copy = Path(tempfile.mkdtemp(dir=course.parent), course.name)
    shutil.copytree(course, copy, ignore=shutil.ignore_patterns("submitted"))
    for student in sorted((course / "submitted").iterdir())[students]:
        shutil.copytree(student, copy / "submitted" / student.name)
    return copy


def _speed(what: str, ours: float, stock: float, target: int) -> Row:
    ratio, peer = stock / ours, f"nbgrader {duration(stock)} (scaled)"
    goal, met = f"at least {target}×", ratio >= target
    return Row(what, duration(ours), peer, f"{ratio:.1f}× as fast", goal, met)


def _growth(name: str, usual: Run, large: Run) -> Iterator[Row]:
    pairs: dict[str, tuple[float, float, Callable[[float], str]]] = {
        "time per submission": (large.seconds / 10 / STUDENTS, usual.seconds / STUDENTS, duration),
        "peak memory": (large.peak_bytes, usual.peak_bytes, lambda n: f"{n / 2**20:.0f} MB"),
    }
    for what, (many, few, show) in pairs.items():
        yield Row(
            f"{name}, {10 * STUDENTS:,} submissions: {what}",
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


def _ours(folder: Path, looks: int = 0) -> Run:
    """Grade the assignment that the course's folder is named after."""
    seconds, peak = _measure(folder, ["classlib", "grade", folder.name], looks)
    return Run(seconds, _scores(folder / "grades" / folder.name / "grades.csv", "auto_score"), peak)


def _stock(folder: Path) -> Run:
    """Releasing the assignment, which makes stock's gradebook, is not timed."""
    _measure(folder, ["nbgrader", "generate_assignment", folder.name, "--force"])
    steps = [["autograde", folder.name], ["generate_feedback", folder.name], ["export"]]
    seconds = sum(_measure(folder, ["nbgrader", *step])[0] for step in steps)
    each = _median_gap(folder / "autograded", "*.ipynb") + _median_gap(
        folder / "feedback", "*.html"
    )
    return Run(seconds, _scores(folder / "grades.csv", "score"), each=each)


def _median_gap(step: Path, pattern: str) -> float:
    """The time from one student's last file to the next's. Starting up and stalls are left out."""
    ends = (max(path.stat().st_mtime for path in own.rglob(pattern)) for own in step.iterdir())
    return median(later - earlier for earlier, later in pairwise(sorted(ends)))


def _scores(path: Path, column: str) -> dict[str, float]:
    with path.open(encoding="utf-8") as file:
        return {row["student_id"]: float(row[column]) for row in csv.DictReader(file)}


def _measure(folder: Path, command: list[str], looks: int = 0) -> tuple[float, int]:
    """The wall time and, with `looks`, the peak memory of the command and all that it started."""
    start, peak = time.perf_counter(), 0
    with (
        (folder / "log.txt").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process,
    ):
        for look in count(1):
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
                break
            if looks and look % looks == 0:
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
