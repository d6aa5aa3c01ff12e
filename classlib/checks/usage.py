"""What a student's function uses and leaves unused, read from its code without running it."""

import builtins
import dis
import functools
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any

Namespace = dict[str, Any]

_MOST_FUNCTIONS = 50


@dataclass
class _Code:
    """The names in a function and in the functions inside it."""

    local: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """Those in its strings, from where a formula or `query` can read a variable."""
    chains: list[list[str]] = field(default_factory=list)
    """A global or a closure's variable, and the attributes taken of it: ``["np", "exp"]``."""
    attributes: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)


def usage(answer: object, namespace: Namespace) -> dict[str, list[Any]]:
    """The parameters that `answer` never reads, by position, and the names that it reaches.

    "reads" has the notebook's variables. "uses" has what comes from libraries, such as
    ``scipy.special.expit``, and each attribute, such as ``.groupby``. The student's other
    functions are followed.
    """
    uses, reads = set(), set()
    waiting, followed = [answer], set[FunctionType]()
    while waiting and len(followed) < _MOST_FUNCTIONS:
        value = waiting.pop()
        if not (isinstance(value, FunctionType) and value.__globals__ is namespace):
            uses.add(dotted_name(value))
            waiting += _wrapped(value)
        elif value not in followed:
            followed.add(value)
            code, closure = _read(value.__code__), _closure(value)
            uses |= code.imports | {f".{name}" for name in code.attributes}
            waiting += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
            for name, *attributes in code.chains:
                if name in closure or name in namespace:
                    found = closure[name] if name in closure else namespace[name]
                    reads.add(name)
                    waiting.append(_follow(found, attributes))
                elif hasattr(builtins, name):
                    uses.add(name)
    found = {"unused": _unused(answer), "reads": sorted(reads), "uses": sorted(uses - {""})}
    return {key: names for key, names in found.items() if names}


def is_within(used: str, forbidden: str) -> bool:
    """Whether `used` is the forbidden name or a part of it. Libraries have inner modules.

    >>> is_within("sklearn.metrics._ranking.auc", "sklearn.metrics.auc")
    True
    """
    (package, *path), (other, *steps) = used.split("."), forbidden.split(".")
    remaining = iter(path)
    return package == other and all(step in remaining for step in steps)


def _unused(answer: object) -> list[int]:
    if not isinstance(answer, FunctionType):
        return []
    code, names = _read(answer.__code__), answer.__code__.co_varnames
    if any(chain[0] in ("locals", "vars", "eval") for chain in code.chains):
        return []
    parameters = enumerate(names[: answer.__code__.co_argcount])
    return [number for number, name in parameters if name not in code.local | code.words]


@functools.lru_cache(maxsize=256)
def _read(compiled: CodeType) -> _Code:
    code, chain, module = _Code(), None, ""
    for step in _instructions(compiled):
        name = step.argval
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            code.attributes.add(name)
            if chain:
                chain.append(name)
            continue
        chain = None
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") or (
            step.opname == "LOAD_DEREF" and name in compiled.co_freevars
        ):
            code.chains.append(chain := [name])
        elif step.opname == "LOAD_CONST" and isinstance(name, str) and re.search("[@~]", name):
            code.words |= set(re.findall(r"\w+", name))
        elif "LOAD_" in step.opname and re.search("FAST|DEREF|CLOSURE", step.opname):
            code.local |= set(name) if isinstance(name, tuple) else {name}
        elif step.opname == "IMPORT_NAME":
            code.imports.add(module := name)
        elif step.opname == "IMPORT_FROM":
            code.imports.add(f"{module}.{name}")
    # A module that is imported inside the function is a local, so its attributes are not chained.
    code.imports |= {
        f"{name}.{attribute}"
        for name in code.imports
        for attribute in code.attributes
        if attribute in getattr(sys.modules.get(name), "__dict__", ())
    }
    return code


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _closure(function: FunctionType) -> Namespace:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells if "empty" not in repr(cell)}


def _follow(value: object, attributes: list[str]) -> object:
    for attribute in attributes:
        if isinstance(value, ModuleType):
            value = vars(value).get(attribute, value)
    return value


def _wrapped(value: object) -> list[object]:
    """The function inside a `functools.partial`, an `np.vectorize` or a decorator."""
    if isinstance(value, functools.partial):
        return [value.func]
    inner = getattr(value, "__dict__", {}).get("__wrapped__") if callable(value) else None
    return [inner] if isinstance(inner, FunctionType) and inner is not value else []


def dotted_name(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    if not (callable(value) and isinstance(name := getattr(value, "__name__", None), str)):
        return f"{type(value).__module__}.{type(value).__name__}"
    module = getattr(value, "__module__", None) or next(  # a ufunc may not know its home
        (key for key in _public_modules() if vars(sys.modules[key]).get(name) is value), ""
    )
    return name if module == "builtins" else f"{module}.{name}"


def _public_modules() -> list[str]:
    """The loaded ones, outermost first."""
    modules = (key for key, it in list(sys.modules.items()) if type(it) is ModuleType)
    return sorted((key for key in modules if "._" not in f".{key}"), key=lambda key: key.count("."))
