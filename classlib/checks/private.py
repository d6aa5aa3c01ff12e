"""Give unseen probes the data in an assignment's ``private/`` folder, and nothing else that data.

The grader never puts the folder where a student's code runs. It works out each expression of a
probe that reads a private file, and sends only the result. So a column that the expression
drops, such as the response, never enters the student's process.
"""

import ast
import base64
import os
import pickle
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from classlib.checks.key import Probes

FOLDER = "private"
NAME = "_private_input_"
"""How the name of a value that is sent in place of an expression starts."""

_PATH = re.compile(rf"(\./)?{FOLDER}[/\\]")
_MOST_FILES, _LARGEST_COPY = 10_000, 5_000_000
_NOT_VALUES = (
    ast.Lambda,
    ast.Starred,
    ast.Slice,
    ast.GeneratorExp,
    ast.FormattedValue,
    ast.NamedExpr,
)


def reads_private(source: str) -> bool:
    return any(map(_is_private_path, ast.walk(ast.parse(source))))


def with_inputs(probes: Probes, givens: dict[str, Any]) -> Probes:
    """The probes, with values in place of what they read. Call it beside the private folder."""
    values: dict[str, object] = {}
    files: dict[str, tuple[str, bytes]] = {}

    class Hoist(ast.NodeTransformer):
        def __init__(self, probe: ast.AST) -> None:
            self.students = _bound_in(probe)

        def visit(self, node: ast.AST) -> Any:
            inner = list(ast.walk(node))
            if not any(map(_is_private_path, inner)):
                return node
            names = {it.id for it in inner if isinstance(it, ast.Name)} - _bound_in(node)
            if (
                isinstance(node, _NOT_VALUES)
                or not isinstance(node, ast.expr)
                or names & self.students
            ):
                return self.generic_visit(node)
            name = f"{NAME}{len(values) + len(files)}"
            value = eval(ast.unparse(node), dict(givens))
            if isinstance(value, str | PurePath) and Path(value).is_file():
                files[name] = (Path(value).name, Path(value).read_bytes())
            else:
                values[name] = value
            return ast.Name(name)

    unseen = [ast.parse(source) for source in probes.sources[probes.public :]]
    sources = [ast.unparse(Hoist(probe).visit(probe)) for probe in unseen]
    if not (values or files):
        return probes
    packed = base64.b64encode(pickle.dumps((values, files))).decode()
    return replace(probes, sources=(*probes.sources[: probes.public], *sources), inputs=packed)


@contextmanager
def unpacked(inputs: str) -> Iterator[dict[str, Any]]:
    """The values that `with_inputs` packed, by name, for a block that runs `_aside`."""
    values, files = pickle.loads(base64.b64decode(inputs))
    with _aside():
        for name, (file, content) in files.items():
            (path := Path(name, file).resolve()).parent.mkdir()
            path.write_bytes(content)
            values[name] = str(path)
        yield values


@contextmanager
def borrowed(notebook_folder: Path) -> Iterator[None]:
    """Under stock nbgrader, run the block `_aside` with the folder from the assignment's source."""
    places = (up / "solutions" / notebook_folder.name / FOLDER for up in notebook_folder.parents)
    source = next(filter(Path.is_dir, places), None)
    with _aside() if source else nullcontext():
        if source:
            shutil.copytree(source, FOLDER, dirs_exist_ok=True)
        yield


@contextmanager
def _aside() -> Iterator[None]:
    """Work in a copy of this folder, since an answer may save what it is given, or a plot of it."""
    here = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        for path in list(islice(here.rglob("*"), _MOST_FILES)):
            copy = scratch / path.relative_to(here)
            with suppress(OSError):
                if path.is_dir():
                    copy.mkdir(parents=True)
                elif path.stat().st_size > _LARGEST_COPY and os.name == "posix":
                    copy.symlink_to(path)
                else:
                    shutil.copyfile(path, copy)
        with chdir(scratch):
            yield


def _is_private_path(node: ast.AST) -> bool:
    match node:
        case ast.Constant(str(text)):
            return bool(_PATH.match(text))
    return False


def _bound_in(tree: ast.AST) -> set[str]:
    """The parameters of its lambdas, and the variables of its comprehensions."""
    nodes = list(ast.walk(tree))
    stored = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    return {*stored, *(node.arg for node in nodes if isinstance(node, ast.arg))}
