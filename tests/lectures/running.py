"""Run a notebook in a fresh kernel without the network, then evaluate expressions there."""

from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from classlib.workspace.running import run_all

FOLDER = Path(__file__).resolve().parents[2] / "lectures"
NAMES = [
    "01_knn",
    "02_sigmoid",
    "03_fitting",
    "04_inference",
    "05_boundaries",
    "06_multiclass",
    "07_bayes",
    "08_roc",
    "09_case_study",
]

# Printing as well as raising exposes an attempt that a library would catch and hide.
NO_NETWORK = """
def _refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print("reached for the network:", event, file=__import__("sys").stderr)
        raise OSError("no network")

__import__("sys").addaudithook(_refuse)
"""
EVALUATE = """
import numpy as _np
from IPython.display import JSON as _JSON
_JSON(_np.hstack([_np.ravel(part) for part in ({},)]).astype(float).tolist())
"""


@dataclass(frozen=True)
class Run:
    """The notebook's cells with fresh outputs, and the output of each expression."""

    cells: list
    answers: dict

    def numbers(self, expression):
        """The value of an expression, or of several joined by commas, as a flat list."""
        answer = self.answers[expression]
        assert answer.output_type != "error", f"{expression}: {answer.ename}: {answer.evalue}"
        return answer.data["application/json"]

    def complaints(self):
        """Errors, and whatever went to stderr, as warnings do."""
        return [
            output.get("text") or f"{output.ename}: {output.evalue}"
            for output in outputs(self.cells)
            if output.output_type == "error" or output.get("name") == "stderr"
        ]


def read(name):
    return nbformat.read(FOLDER / f"{name}.ipynb", 4)


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def run(notebook, folder, further_work="", expressions=()):
    cells = list(notebook.cells)
    probes = {each: new_code_cell(EVALUATE.format(each)) for each in expressions}
    before, after = new_code_cell(NO_NETWORK), new_code_cell(further_work)
    notebook.cells = [before, *cells, after, *probes.values()]
    run_all(notebook, folder, allow_errors=True, coalesce_streams=True)
    return Run(cells, {each: probe.outputs[-1] for each, probe in probes.items()})
