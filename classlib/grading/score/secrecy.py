"""Keep what hidden tests do out of what the student is shown.

Their own outputs are never shown. But a student's function can note its inputs for a later cell
to print. Where their code looks able to, the notebook runs once more without the hidden tests,
and that run supplies all that is shown. A false alarm costs only time.
"""

import ast
import re
from dataclasses import replace

from classlib.grading import code
from classlib.grading.repair.readings import Reading
from classlib.grading.run.steps import Ran
from classlib.grading.score.marks import Score
from classlib.grading.score.script import has_secrets
from classlib.grading.source.model import Slot

_LOOKS_AROUND = re.compile(
    r"\b(global|nonlocal|globals|locals|vars|dir|open|setattr|getattr|exec|eval|inspect|linecache"
    r"|traceback|gc|sys|os|builtins|threading|get_ipython|In|Out|_+|_i+h?\d*|__\w+__|\w*cache)\b"
    r"|(?m:^\s*[!%](?!matplotlib|%?time|pip))"
)
_STORES = {"append", "extend", "add", "insert", "update", "setdefault", "put", "write"}


def may_leak(reading: Reading, ran: list[Ran], scores: dict[Slot, Score]) -> bool:
    secret = [n for n, piece in enumerate(reading.pieces) if has_secrets(piece.slot)]
    if not secret:
        return False
    after = list(zip(reading.pieces, ran, strict=True))[secret[0] + 1 :]
    verdicts = [scores[piece.slot].kind for piece, _ in after if piece.slot in scores]
    quotes_them = {"wrong", "error", "not attempted"}.intersection(verdicts)
    if not (quotes_them or any(cell.outputs for _, cell in after)):
        return False
    own = [piece.text for piece in reading.pieces if piece.work]
    tests = [slot for slot in reading.template.slots if has_secrets(slot) and not slot.check]
    hidden_names = set().union(*(code.binds(code.added(t.full, t.given)) for t in tests))
    later = [piece.text for piece in reading.pieces[secret[0] :] if piece.work]
    return any(map(_may_remember, own)) or any(_reads(text) & hidden_names for text in later)


def disclose(reading: Reading, ran: list[Ran], public: list[Ran]) -> list[Ran]:
    """The outcomes of the full run, with the outputs and messages of the public one."""
    return [
        _disclose(full, seen, has_secrets(piece.slot))
        for piece, full, seen in zip(reading.pieces, ran, public, strict=True)
    ]


def reworded(earned: Score, shown: Score) -> Score:
    """The points of the full run in the words of the disclosed one, or in none if they disagree."""
    return replace(earned, message=shown.message if shown.kind == earned.kind else "")


def _disclose(full: Ran, public: Ran, is_secret: bool) -> Ran:
    failure, observations = full.failure, full.observations
    if failure and public.failure:
        failure = replace(public.failure, line_number=failure.line_number)
    elif failure:
        failure = replace(failure, message="")
    match observations, public.observations:
        case [_, *unseen], [first]:
            observations = [first, *unseen]
        case _:
            observations = None
    outputs = full.outputs if is_secret else public.outputs
    return replace(full, outputs=outputs, failure=failure, observations=observations)


def _reads(text: str) -> set[str]:
    """The global names that a cell uses without defining them."""
    nodes = list(ast.walk(tree)) if (tree := code.parse(text)) else []
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {name.id for name in names} - own


def _may_remember(text: str) -> bool:
    if not (tree := code.parse(text)):
        return False
    # `_` as a throw-away name is everywhere, and reads nothing.
    if _LOOKS_AROUND.search(re.sub(r"\b_,|, _\b|for _\b|#.*", "", text)):
        return True
    functions = (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.Lambda))
    return any(map(_changes_something_lasting, functions))


def _changes_something_lasting(function: ast.FunctionDef | ast.Lambda) -> bool:
    nodes = list(ast.walk(function))
    local = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    if all(isinstance(default, ast.Constant) for default in function.args.defaults):
        local |= {argument.arg for argument in function.args.args} - {"self", "cls"}
    changed = set(map(code.changed_name, nodes))
    changed |= {code.root_name(n) for n in nodes if getattr(n, "attr", "") in _STORES}
    return bool(changed - local - {"", "np"})
