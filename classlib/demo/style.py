"""Rewrite an answer in a student's own manner, without changing what it computes."""

import ast
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields

from classlib.demo.phrases import remark

_PREFIXES = ("my_", "the_", "new_", "final_", "cur_", "tmp_")
_SUFFIXES = ("_", "1", "2", "_val", "_out", "_new")
_STEPS = ("tmp", "part", "term", "step", "a", "b", "t", "v", "aux", "piece", "inner", "first")
_MIRRORS = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq}
_HARMLESS = re.compile(r"len|min|max|np\.\w+|.*\.(sum|mean|std|to_numpy|add_constant)")
_RESULTS = ("result", "answer", "out", "res", "ans", "output", "value", "ret")


@dataclass(frozen=True)
class Habits:
    """How often a student does each of these, from 0 to 1."""

    renames: float = 0
    names_steps: float = 0
    names_result: float = 0
    turns_round: float = 0
    comments: float = 0

    @classmethod
    def draw(cls, rng: random.Random) -> "Habits":
        return cls(*(rng.uniform(0.15, 0.85) for _ in fields(cls)))


def restyle(code: str, habits: Habits, rng: random.Random) -> str:
    tree = ast.parse(code)
    for function in _functions(tree):
        _rename_locals(function, code, habits.renames, rng)
        _name_steps(function, code, habits.names_steps, rng)
        _turn_round(function, habits.turns_round / 2, rng)
        if rng.random() < habits.names_result:
            _name_result(function, _unused(rng.choice(_RESULTS), ast.unparse(tree)))
    comment = f"# {remark(rng)}\n" if rng.random() < habits.comments else ""
    return comment + ast.unparse(tree)


def disguise(code: str, rng: random.Random) -> str:
    """Rename every variable and leave the comments in, as someone who copies would."""
    comments = "".join(re.findall(r"(?m)^#.*\n", code))
    return comments + restyle(code, Habits(renames=1), rng)


def print_for_return(code: str) -> str | None:
    """The answer with its one result printed and not returned, if it has that form."""
    tree = ast.parse(code)
    returns = [node for node in ast.walk(tree) if isinstance(node, ast.Return)]
    match _functions(tree):
        case [ast.FunctionDef(body=[*_, ast.Return(value)]) as only] if value and len(returns) == 1:
            only.body[-1] = ast.Expr(ast.Call(ast.Name("print"), [value], []))
            return ast.unparse(tree)
    return None


def _functions(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in tree.body if isinstance(node, ast.FunctionDef)]


def _rename_locals(function: ast.FunctionDef, code: str, rate: float, rng: random.Random) -> None:
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
    # A formula or a query may name a variable inside a string.
    quoted = " ".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    for old in sorted(assigned - arguments - {"_"} - set(re.findall(r"\w+", quoted))):
        if rng.random() < rate:
            choices = (rng.choice(_PREFIXES) + old, old + rng.choice(_SUFFIXES), old[:3] + "_")
            new = _unused(rng.choice(choices), f"{code} {ast.unparse(function)}")
            for name in names:
                name.id = new if name.id == old else name.id


def _turn_round(function: ast.FunctionDef, rate: float, rng: random.Random) -> None:
    """Write `b * a` for `a * b`, and `b > a` for `a < b`."""
    for node in ast.walk(function):
        if isinstance(node, ast.BinOp | ast.Compare) and not _effects(node) and rng.random() < rate:
            match node:
                case ast.BinOp(left, ast.Mult(), right):
                    node.left, node.right = right, left
                case ast.Compare(left, [sign], [right]) if type(sign) in _MIRRORS:
                    node.left, node.ops, node.comparators = right, [_MIRRORS[type(sign)]()], [left]


def _name_steps(function: ast.FunctionDef, code: str, rate: float, rng: random.Random) -> None:
    """Work out one part of a line on a line of its own."""
    blocks = [node for node in ast.walk(function) if isinstance(node, ast.FunctionDef | ast.For)]
    for block in blocks:
        for line in list(block.body):
            if not isinstance(line, ast.Assign | ast.Return | ast.Expr) or not line.value:
                continue
            effects = _effects(line)
            parts = [p for p in _parts(line.value) if all(_end(p) < _end(e) for e in effects)]
            if parts and rng.random() < rate:
                part = rng.choice(parts)
                name = _unused(rng.choice(_STEPS), f"{code} {ast.unparse(function)}")
                step = ast.parse(f"{name} = {ast.unparse(part)}").body[0]
                block.body.insert(block.body.index(line), step)
                _Substitute(part, ast.Name(name)).visit(line)


def _parts(whole: ast.AST) -> Iterator[ast.expr]:
    """Sums, comparisons and calls inside `whole` that are sure to be worked out once."""
    if isinstance(whole, ast.Call | ast.BinOp | ast.UnaryOp | ast.Attribute | ast.Tuple | ast.Dict):
        for part in ast.iter_child_nodes(whole):
            if isinstance(part, ast.BinOp | ast.Compare | ast.Call | ast.Subscript):
                yield part
            yield from _parts(part)


def _effects(node: ast.AST) -> list[ast.Call]:
    """The calls in it that may change something, and so must keep their order."""
    calls = (inner for inner in ast.walk(node) if isinstance(inner, ast.Call))
    return [call for call in calls if not _HARMLESS.fullmatch(ast.unparse(call.func))]


def _end(node: ast.expr) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0


@dataclass
class _Substitute(ast.NodeTransformer):
    old: ast.AST
    new: ast.AST

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)


def _name_result(function: ast.FunctionDef, name: str) -> None:
    last = function.body[-1]
    if isinstance(last, ast.Return) and last.value and not isinstance(last.value, ast.Name):
        function.body[-1:] = ast.parse(f"{name} = {ast.unparse(last.value)}\nreturn {name}").body


def _unused(name: str, code: str) -> str:
    while re.search(rf"\b{name}\b", code):
        name += "_"
    return name
