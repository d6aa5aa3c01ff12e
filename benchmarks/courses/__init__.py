"""Ordinary nbgrader courses with plain `assert` tests, and simulated classes that take them.

Each is a TOML file here. A question has a solution, visible and hidden tests, and two attempts:
a right one and a wrong one.
"""

import copy
import json
import random
import subprocess
import tomllib
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_WEIGHTS = {"right": 7, "wrong": 2, "blank": 1}


def write_class(folder: Path, name: str, size: int) -> None:
    """Write the course and `size` different submissions, each saved with its outputs."""
    course = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
    (source := folder / "source" / name).mkdir(parents=True)
    subprocess.run(["python", "-c", course.get("data", "")], cwd=source, check=True)
    for notebook in course["notebook"]:
        nbformat.write(_source(notebook), source / f"{notebook['name']}.ipynb")
    release = ["nbgrader", "generate_assignment", name, "--no-db"]
    subprocess.run(release, cwd=folder, check=True, capture_output=True)
    for notebook in course["notebook"]:
        file = f"{notebook['name']}.ipynb"
        blank = nbformat.read(folder / "release" / name / file, 4)
        ran = {kind: _attempted(blank, notebook, kind, source) for kind in _WEIGHTS}
        for number in range(size):
            (handed_in := folder / "submitted" / f"sim{number:04}" / name).mkdir(
                parents=True, exist_ok=True
            )
            (handed_in / file).write_text(json.dumps(_mixed(ran, number)), encoding="utf-8")


def _graded(cell: Any, grade_id: str, **flags: Any) -> Any:
    roles = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    cell.metadata.nbgrader = {**roles, "grade_id": grade_id, "schema_version": 3, **flags}
    return cell


def _source(notebook: dict[str, Any]) -> nbformat.NotebookNode:
    setup = new_code_cell(notebook["setup"].strip())
    cells = [new_markdown_cell(f"# {notebook['name']}"), _graded(setup, "setup", locked=True)]
    for question in notebook["question"]:
        id_ = question["id"]
        cells.append(new_markdown_cell(f"## {id_}\n\n{question['prompt']}"))
        if "visible" not in question:
            answer = new_markdown_cell(question["solution"])
            cells.append(_graded(answer, id_, grade=True, solution=True, points=2))
            continue
        solution = f"### BEGIN SOLUTION\n{question['solution'].strip()}\n### END SOLUTION"
        hidden = f"### BEGIN HIDDEN TESTS\n{question['hidden'].strip()}\n### END HIDDEN TESTS"
        test = new_code_cell(f"{question['visible'].strip()}\n{hidden}")
        cells.append(_graded(new_code_cell(solution), f"{id_}_answer", solution=True))
        cells.append(_graded(test, id_, grade=True, locked=True, points=2))
    return new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})


def _attempted(blank: Any, notebook: dict[str, Any], kind: str, data: Path) -> Any:
    """The released notebook with every question answered in one way, and run."""
    done = copy.deepcopy(blank)
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in done.cells}
    for question in notebook["question"] if kind != "blank" else ():
        cell = cells.get(f"{question['id']}_answer") or cells[question["id"]]
        cell.source = question.get(kind, question["solution"]).strip()
    place = {"metadata": {"path": str(data)}}
    return NotebookClient(done, allow_errors=True, record_timing=False, resources=place).execute()


def _mixed(ran: dict[str, Any], number: int) -> dict[str, Any]:
    """One student's notebook: each question from one of the attempts, with a remark of theirs."""
    chance, kind, cells = random.Random(number), "right", []
    for index, cell in enumerate(ran["right"].cells):
        if cell.source.startswith("## "):
            [kind] = chance.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        cells.append(own := dict(ran[kind].cells[index]))
        if kind != "blank" and cell.metadata.get("nbgrader", {}).get("solution"):
            own["source"] = f"# draft {chance.randrange(10**6)}\n{own['source']}"
    return ran["right"] | {"cells": cells}
