"""Solutions with one small change each. A test that they still pass cannot see that change."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

_BOUNDARIES = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_OPPOSITES = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
}
# A check never asks for a container, a style or printed output, so these are not steps.
_FREE_CALLS = {
    *("list", "tuple", "dict", "float", "array", "asarray", "Series", "DataFrame", "copy", "item"),
    *("to_numpy", "tolist", "to_list", "to_dict", "to_frame", "ravel", "flatten", "squeeze"),
    *("reset_index", "rename_axis", "print", "display", "show", "tight_layout", "grid"),
}
_FREE_OPTIONS = {
    *("alpha", "color", "edgecolor", "facecolor", "cmap", "palette", "marker", "markersize", "s"),
    *("linestyle", "ls", "linewidth", "lw", "fontsize", "rotation", "rot", "loc", "frameon"),
    *("zorder", "ax", "as_index", "disp"),
}
_LONGEST_NAME = 70


@dataclass(frozen=True)
class Mutant:
    name: str
    code: str
    is_boundary: bool = False


def mutants(cell: str) -> list[Mutant]:
    """Those of an answer cell's source. Starter code outside the solution markers is left alone."""
    try:
        tree = ast.parse(cell)
    except SyntaxError:  # it has magics
        return []
    own = _solution_lines(cell)
    found: dict[str, Mutant | None] = {ast.unparse(tree): None}
    statements = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for number, node in enumerate(ast.walk(tree)):
        if getattr(node, "lineno", 0) in own:
            for name, changed in _changes(node):
                if node in statements and not isinstance(changed, ast.Call):
                    continue  # the same as dropping the statement
                code = _with(tree, number, changed)
                is_boundary = isinstance(node, ast.Compare)
                found.setdefault(code, Mutant(_shortened(name), code, is_boundary))
    return [mutant for mutant in found.values() if mutant]


def _solution_lines(cell: str) -> set[int]:
    lines, inside = set(), "BEGIN SOLUTION" not in cell
    for number, line in enumerate(cell.split("\n"), 1):
        inside = "BEGIN SOLUTION" in line or inside and "END SOLUTION" not in line
        lines |= {number} if inside else set()
    return lines


def _changes(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Each replacement for `node`, with the name by which an author knows it."""
    text = ast.unparse
    match node:
        case ast.Compare(left, operators, others):
            for n, operator in enumerate(operators):
                if other := _BOUNDARIES.get(type(operator)):
                    moved = ast.Compare(
                        left, [*operators[:n], other(), *operators[n + 1 :]], others
                    )
                    yield text(moved), moved
        case ast.BinOp(left, operator, right):
            if opposite := _OPPOSITES.get(type(operator)):
                yield text(swapped := ast.BinOp(left, opposite(), right)), swapped
            yield from ((f"{text(side)} for {text(node)}", side) for side in (left, right))
        case ast.BoolOp(_, sides):
            yield from ((f"{text(side)} for {text(node)}", side) for side in sides)
        case ast.IfExp(_, first, second):
            yield from ((f"{text(side)} for {text(node)}", side) for side in (first, second))
        case ast.UnaryOp(_, inner) | ast.Subscript(inner, _, ast.Load()):
            yield f"{text(inner)} for {text(node)}", inner
        case ast.Call():
            yield from _dropped_from_call(node)
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            if conditions := [it for loop in node.generators for it in loop.ifs]:
                unfiltered = copy.deepcopy(node)
                for loop in unfiltered.generators:
                    loop.ifs = []
                yield f"without if {text(conditions[0])}", unfiltered
        case ast.Expr(ast.Constant()):
            pass  # a docstring
        case ast.Expr(ast.Call(function)) if _last_name(function) in _FREE_CALLS:
            pass
        case ast.Assign(_, ast.Call(ast.Attribute(ast.Name(), name))) if name in _FREE_CALLS:
            pass
        case ast.Expr() | ast.Assign() | ast.AugAssign() | ast.If() | ast.For():
            yield "without " + text(node).partition("\n")[0].removesuffix(":"), ast.Pass()


def _dropped_from_call(call: ast.Call) -> Iterator[tuple[str, ast.AST]]:
    text, function, arguments, options = ast.unparse, call.func, call.args, call.keywords
    if _last_name(function) in _FREE_CALLS:
        return
    if isinstance(function, ast.Attribute):
        yield f"without .{function.attr}()", function.value
    if arguments and not isinstance(arguments[0], ast.Starred):
        yield f"without {_last_name(function)}()", arguments[0]
    for dropped in arguments:
        kept = [argument for argument in arguments if argument is not dropped]
        yield (
            f"without {text(dropped)} in {_last_name(function)}()",
            ast.Call(function, kept, options),
        )
    for option in options:
        if option.arg not in _FREE_OPTIONS:
            others = [other for other in options if other is not option]
            yield f"without {text(option)}", ast.Call(function, arguments, others)


def _last_name(function: ast.expr) -> str:
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _with(tree: ast.Module, number: int, changed: ast.AST) -> str:
    """The code, with `changed` in place of the node that `ast.walk` gives at `number`."""
    tree = copy.deepcopy(tree)
    target = list(ast.walk(tree))[number]

    class Swap(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return changed if node is target else self.generic_visit(node)

    return ast.unparse(Swap().visit(tree))


def _shortened(name: str) -> str:
    plain = name.replace('"', "'").replace("\\", "")
    return plain if len(plain) <= _LONGEST_NAME else plain[: _LONGEST_NAME - 3].rstrip() + "..."
