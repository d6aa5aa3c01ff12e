"""What a cell's code does with names, read without running it."""

import ast
import re
import symtable
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

_LONGEST = 200_000
_FILE = "<notebook cell>"
_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_PARSING = threading.Lock()

warnings.filterwarnings("ignore", module=_FILE)


@lru_cache(maxsize=128)
def parse(text: str) -> ast.Module | None:
    """The cell's syntax tree, with magics as calls; None if it has none."""
    text = re.sub(r"\A\s*%%(time|capture)\b.*", "", text)
    if len(text) > _LONGEST:
        return None
    with _PARSING:
        for as_python in (str, TransformerManager().transform_cell):
            with suppress(Exception):
                return ast.parse(as_python(text), _FILE)
    return None


def lines(text: str) -> list[str]:
    """The lines that are not blank, without trailing space."""
    return [kept for line in text.split("\n") if (kept := line.rstrip())]


@lru_cache(maxsize=512)
def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d]\w*", text))


def is_indented(text: str) -> bool:
    code = (line for line in lines(text) if not line.lstrip().startswith("#"))
    return next(code, "").startswith((" ", "\t"))


@lru_cache(maxsize=512)
def statements(text: str) -> tuple[str, ...]:
    """The top-level statements in a standard spelling; or the whole text, if it does not parse."""
    with suppress(RecursionError, ValueError):
        if tree := parse(text):
            return tuple(map(ast.unparse, tree.body))
    return (text,)


def added(text: str, given: str) -> str:
    """The statements of `text` that `given` lacks.

    >>> added("x = 1  # as given\\ny=2", "x = 1")
    'y = 2'
    """
    return "\n".join(part for part in statements(text) if part not in statements(given))


@lru_cache(maxsize=512)
def binds(text: str) -> frozenset[str]:
    """The global names that the code assigns, defines or imports.

    >>> sorted(binds("import a.b\\ndef f(x):\\n    y = 1\\nfor i in z: w = [k for k in z]"))
    ['a', 'f', 'i', 'w']
    """
    if (tree := parse(text)) is None:
        return seems_to_bind(text)
    names = set()
    for node in _top_level(tree):
        match node:
            case ast.Name(name, ast.Store()):
                names.add(name)
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case _ if isinstance(node, _DEFINITIONS):
                names.add(node.name)
    return frozenset(names)


@lru_cache(maxsize=512)
def reads(text: str) -> frozenset[str]:
    """The global names that the code uses, in its functions too.

    >>> sorted(reads("a = b\\ndef f(x):\\n    return [x + c for y in x]"))
    ['b', 'c']
    """
    try:
        waiting = [symtable.symtable("\n".join(statements(text)), _FILE, "exec")]
    except (SyntaxError, ValueError, RecursionError):
        return words(text)
    names = set()
    while waiting:
        waiting += (scope := waiting.pop()).get_children()
        names |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return frozenset(names)


def seems_to_bind(text: str) -> frozenset[str]:
    """The names that text seems to define, by the look of each line. It need not be Python."""
    found = re.findall(r"(?m)^(?:def +(\w+)|(\w+) *=(?!=))", text)
    return frozenset(function or variable for function, variable in found)


@lru_cache(maxsize=512)
def changes(text: str) -> frozenset[str]:
    """The global names whose objects the code may change in place.

    >>> sorted(changes("a.fit(x)\\nb[0].c = 1\\nprint(d.e())"))
    ['a', 'b']
    """
    tree = parse(text)
    return frozenset(filter(None, map(changed_name, _top_level(tree)))) if tree else frozenset()


def changed_name(node: ast.AST) -> str:
    """The variable behind `x.method()` as a statement, `x.a = ...` or `x[i] = ...`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(target))):
            return root_name(target)
        case ast.Attribute(target, _, ast.Store()) | ast.Subscript(target, _, ast.Store()):
            return root_name(target)
    return ""


def root_name(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def is_import(statement: str) -> bool:
    return bool(re.match(r"import \w|from [\w.]+ import ", statement))


def imports(text: str) -> list[str]:
    """Every import statement, at any depth."""
    nodes = ast.walk(tree) if (tree := parse(text)) else ()
    return [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]


@lru_cache(maxsize=128)
def remarks(text: str) -> list[str]:
    """The comments, and the strings that no function computes with.

    >>> remarks("print('a')  # b\\ndef f():\\n    'c'\\n    return 'd'")
    ['# b', 'a', 'c']
    """
    if (tree := parse(text)) is None:
        return lines(text)
    alone = (node.value for node in ast.walk(tree) if isinstance(node, ast.Expr))
    constants = (node for node in [*_top_level(tree), *alone] if isinstance(node, ast.Constant))
    return re.findall("#.*", text) + [c.value for c in constants if isinstance(c.value, str)]


def _top_level(tree: ast.AST) -> Iterator[ast.AST]:
    waiting = [tree]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _SCOPES + _DEFINITIONS):
            waiting += ast.iter_child_nodes(node)
