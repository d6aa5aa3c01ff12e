"""The time that a handed-out notebook's folded cell adds, where nothing needs installing."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from benchmarks import ROOT, Row, duration
from classlib.handout.assignments import read_assignments
from classlib.handout.one_file import assignment_files, lecture_file
from classlib.workspace.running import run_all

TURNS = 7


def rows() -> Iterator[Row]:
    (homework,) = (each for each in read_assignments(ROOT) if each.name == "hw2")
    files = {
        "hw2": assignment_files(homework)["exercises/hw2/hw2.ipynb"],
        "03_fitting": lecture_file(ROOT / "lectures/03_fitting.ipynb"),
    }
    for name, content in files.items():
        code = [cell for cell in nbformat.reads(content, 4).cells if cell.cell_type == "code"]
        # The carried code is compiled as it is imported, so the cells that import it count too.
        turns = [(_seconds(code[:3]), _seconds(code[1:3])) for _ in range(TURNS)]
        ours, peer = map(min, zip(*turns, strict=True))
        yield Row(
            f"the folded cell of {name} ({len(code[0].source) // 1000} kB) and the next two",
            duration(ours),
            f"{duration(peer)} (those two, classlib installed)",
            f"{ours - peer:+.2f} s",
            "+0.5 s",
            ours - peer < 0.5,
        )


def _seconds(cells: list[NotebookNode]) -> float:
    """The CPU time of a fresh kernel, from the start of the first cell to the end of the last."""
    start, end = map(
        nbformat.v4.new_code_cell,
        ("import time; _start = time.process_time()", "print(time.process_time() - _start)"),
    )
    notebook = nbformat.v4.new_notebook(cells=[start, *cells, end])
    with tempfile.TemporaryDirectory() as folder:
        run_all(notebook, Path(folder))
    return float(notebook.cells[-1].outputs[0].text)
