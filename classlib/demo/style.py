"""Rewrite an answer in a student's own manner, without changing what it computes."""

import ast
import random
import re
from dataclasses import dataclass

_PREFIXES = ("my_", "the_", "new_", "final_", "cur_", "tmp_")
_SUFFIXES = ("_", "1", "2", "_val", "_out", "_new")
_RESULTS = ("result", "answer", "out", "res", "ans", "output", "value", "ret")

# A remark takes one phrase from each column, so two students seldom write the same one.
_REMARKS = (
    ("Checked", "Compared", "Tried", "Reworked", "Went through", "Tidied", "Debugged", "Rewrote"),
    ("this", "it", "my code", "the steps", "the last line", "the shapes", "the order", "all this"),
    ("with", "against", "using", "after rereading", "beside", "following"),
    ("the lecture", "the example", "my notes", "the docs", "the slides", "the exercise"),
    ("twice", "on paper", "today", "on Sunday", "in section", "by hand", "again", "last night"),
)
_DOUBTS = (
    ("I am", "Still", "I was", "Honestly", "For now", "At first"),
    ("unsure", "curious", "wondering", "not certain", "puzzled", "undecided"),
    ("whether", "if", "how far", "why"),
    ("this", "the pattern", "the same", "our conclusion", "that reading", "the effect"),
    ("holds", "survives", "carries over", "would appear", "stays true", "shows up"),
    ("elsewhere", "in new data", "with more rows", "in another year", "in a larger sample"),
)


@dataclass(frozen=True)
class Habits:
    """How often a student renames a variable, names a result, and leaves a comment."""

    renames: float
    names_result: float
    comments: float

    @classmethod
    def draw(cls, rng: random.Random) -> "Habits":
        return cls(rng.random(), rng.random(), rng.uniform(0.1, 0.6))


def restyle(code: str, habits: Habits, rng: random.Random) -> str:
    tree = ast.parse(code)
    for function in _functions(tree):
        _rename_locals(function, code, habits.renames, rng)
        if rng.random() < habits.names_result:
            _name_result(function, _unused(rng.choice(_RESULTS), ast.unparse(tree)))
    comment = f"# {_phrase(_REMARKS, rng)}\n" if rng.random() < habits.comments else ""
    return comment + ast.unparse(tree)


def disguise(code: str, rng: random.Random) -> str:
    """As someone who copies would: every variable renamed, and the comments left in."""
    comments = "".join(re.findall(r"(?m)^#.*\n", code))
    return comments + restyle(code, Habits(renames=1, names_result=0, comments=0), rng)


def print_for_return(code: str) -> str | None:
    """The answer with its one result printed and not returned, if it has that form."""
    tree = ast.parse(code)
    returns = [node for node in ast.walk(tree) if isinstance(node, ast.Return)]
    match _functions(tree):
        case [ast.FunctionDef(body=[*_, ast.Return(value)]) as only] if value and len(returns) == 1:
            only.body[-1] = ast.Expr(ast.Call(ast.Name("print"), [value], []))
            return ast.unparse(tree)
    return None


def afterthought(rng: random.Random) -> str:
    return f"{_phrase(_DOUBTS, rng)}."


def _phrase(columns: tuple[tuple[str, ...], ...], rng: random.Random) -> str:
    return " ".join(map(rng.choice, columns))


def _functions(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in tree.body if isinstance(node, ast.FunctionDef)]


def _rename_locals(function: ast.FunctionDef, code: str, rate: float, rng: random.Random) -> None:
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
    # A formula or a query may name a variable inside a string.
    quoted = " ".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    for old in sorted(assigned - arguments - set(re.findall(r"\w+", quoted))):
        if rng.random() < rate:
            choices = (rng.choice(_PREFIXES) + old, old + rng.choice(_SUFFIXES), old[:3] + "_")
            new = _unused(rng.choice(choices), f"{code} {ast.unparse(function)}")
            for name in names:
                name.id = new if name.id == old else name.id


def _name_result(function: ast.FunctionDef, name: str) -> None:
    last = function.body[-1]
    if isinstance(last, ast.Return) and last.value and not isinstance(last.value, ast.Name):
        function.body[-1:] = ast.parse(f"{name} = {ast.unparse(last.value)}\nreturn {name}").body


def _unused(name: str, code: str) -> str:
    while re.search(rf"\b{name}\b", code):
        name += "_"
    return name
