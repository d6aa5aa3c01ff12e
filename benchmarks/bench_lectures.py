"""Each lecture from a fresh kernel, beside a fresh kernel that only imports its libraries."""

import ast
from collections.abc import Iterator
from functools import partial

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks import ROOT, Row, best_of, duration
from classlib.workspace.running import run_all

MOST_TIMES = 4


def rows() -> Iterator[Row]:
    for path in sorted(ROOT.glob("lectures/[0-9]*.ipynb")):
        lecture = nbformat.read(path, 4)
        bare = new_notebook(cells=[new_code_cell("\n".join(_library_imports(lecture)))])
        ours, peer = (best_of(2, partial(run_all, each, path.parent)) for each in (lecture, bare))
        yield Row(
            f"run {path.stem} from a fresh kernel",
            duration(ours),
            f"kernel and imports {duration(peer)}",
            f"{ours / peer:.1f}× as long",
            f"at most {MOST_TIMES}×",
            ours <= MOST_TIMES * peer,
        )


def _library_imports(lecture: nbformat.NotebookNode) -> Iterator[str]:
    """The lecture's own import lines, and pyplot. Importing classlib counts against us."""
    yield "import matplotlib.pyplot"
    code = "\n".join(cell.source for cell in lecture.cells if cell.cell_type == "code")
    for node in ast.parse(TransformerManager().transform_cell(code)).body:
        if isinstance(node, ast.Import | ast.ImportFrom) and "classlib" not in ast.unparse(node):
            yield ast.unparse(node)
