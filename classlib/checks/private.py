"""Give unseen probes the data in an assignment's ``private/`` folder, and nothing else that data.

The grader never puts the folder where a student's code runs. It works out each expression of a
probe that reads a private file, and sends only the result. So a column that the expression
drops, such as the response, never enters the student's process.
"""

import ast
import base64
import pickle
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from classlib.checks.key import Probes

FOLDER = "private"

_PATH = re.compile(rf"(\./)?{FOLDER}[/\\]")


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
            name = f"_private_{len(values) + len(files)}"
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
    """The values that `with_inputs` packed, by name. A file lasts as long as the block."""
    if not inputs:
        yield {}
        return
    values, files = pickle.loads(base64.b64decode(inputs))
    with tempfile.TemporaryDirectory() as scratch:
        for name, (file, content) in files.items():
            (path := Path(scratch, name, file)).parent.mkdir()
            path.write_bytes(content)
            values[name] = str(path)
        yield values


@contextmanager
def borrowed(notebook_folder: Path) -> Iterator[None]:
    """Under stock nbgrader, copy the folder here from the assignment's source for a moment."""
    here = Path(FOLDER)
    places = (up / "solutions" / notebook_folder.name / FOLDER for up in notebook_folder.parents)
    source = next(filter(Path.is_dir, places), None)
    if source is None or here.exists():
        yield
        return
    target = shutil.copytree(source, here.resolve())
    try:
        yield
    finally:
        shutil.rmtree(target, ignore_errors=True)


_NOT_VALUES = (
    ast.Lambda,
    ast.Starred,
    ast.Slice,
    ast.GeneratorExp,
    ast.FormattedValue,
    ast.NamedExpr,
)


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
