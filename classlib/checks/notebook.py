"""The `check` object in an assignment."""

import os
import sys
from collections import Counter
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any

from IPython.display import display

from classlib.checks import private, show
from classlib.checks.judge import Verdict, judge
from classlib.checks.key import Key, Observation, decode_key, decode_public_keys, default_probe
from classlib.checks.probe import compiled, load_givens, run_probe, silenced


class CheckFailed(AssertionError):
    """Stops a cell with one sentence and no frames."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Checks:
    """Checks the answers in this notebook.

    ``check("name")`` gives a verdict on one question; ``check.hint("name")`` gives its next hint.
    """

    def __init__(self, encoded: str) -> None:
        public = decode_public_keys(encoded)
        self._keys = public.keys
        self._givens = load_givens(public.setup)
        self._namespace = sys._getframe(1).f_globals
        self._folder = Path.cwd()
        self._hints_shown: Counter[str] = Counter()
        self._observed: list[Observation] = []
        self._right: dict[str, bool] = {}

    @staticmethod
    def silent(*, ready: bool = True) -> Any:
        """A stand-in for notebooks that are judged from outside: its checks do nothing."""
        return _Silent(ready)

    def __call__(self, name: str, *probes: FunctionType, truth: object = None) -> None:
        self._observed = []
        key = self._key(name, " A question that is new needs `classlib build`." * bool(probes))
        if len(probes) != key.public:
            probes = tuple(map(compiled, key.sources)) or probes or (compiled(default_probe(name)),)
        try:
            # nbgrader gives no points to a cell that writes to stderr.
            with redirect_stderr(sys.stdout):
                self._observed = [self._observe(probe) for probe in probes]
            verdict = self._judge(key)
        except KeyboardInterrupt:
            raise CheckFailed("Interrupted. Does your code loop for ever?") from None
        self._right[name] = verdict.kind == "right"
        _display_verdict(name, verdict, has_hints=bool(key.hints))
        # nbgrader sees a failure only as an error. In Lab, none is raised, so Run All goes on.
        stage = os.environ.get("NBGRADER_EXECUTION")
        may_earn = verdict.credit or key.partial and key.terms.bands and verdict.kind != "error"
        if stage and verdict.kind != "right" and (stage == "validate" or not may_earn):
            raise CheckFailed(show.verdict_text(verdict))

    def hint(self, name: str = "") -> None:
        """Show one more hint for the question called `name`."""
        hints = self._key(name).hints
        self._hints_shown[name] += 1
        lines = show.hints_text(hints, self._hints_shown[name]) or ["This question has no hints."]
        display({"text/plain": "\n".join(lines), "text/html": show.hints_html(lines)}, raw=True)

    def ready(self, *names: str) -> bool:
        """Whether these questions have passed, for a cell that puts their answers to use."""
        if waiting := [name for name in names if not self._right.get(name)]:
            print(f"This cell runs once these checks have passed: {', '.join(waiting)}.")
        return not waiting

    def unseen(self, probe: FunctionType, truth: object = None) -> None:
        """Staff: observe the answer once more, on inputs that students never see."""
        with silenced(), private.borrowed(self._folder):
            self._observed.append(self._observe(probe))

    def mark(self, encoded: str, points: float) -> float | None:
        """Staff: judge all that was observed, in the way that nbgrader reads as a mark."""
        verdict = judge(decode_key(encoded), self._observed)
        if not verdict.credit:
            raise CheckFailed(show.verdict_text(verdict))
        return None if verdict.kind == "right" else round(verdict.credit * points, 6)

    def _declaration(self, *arguments: object, **options: object) -> bool:
        """Staff: `classlib build` reads this call from the source. Running it does nothing."""
        return False

    mistake = alternative = hints = tolerance = example = _declaration
    parts = bands = forbid = harmless = _declaration

    def _observe(self, probe: FunctionType) -> Observation:
        return run_probe(probe, self._givens, self._namespace)

    def _judge(self, key: Key) -> Verdict:
        """The examples are run only to explain an answer that is wrong."""
        verdict = judge(key, self._observed)
        if verdict.kind in ("right", "not attempted") or not key.examples:
            return verdict
        with silenced():
            seen = [self._observe(compiled(example.source)) for example in key.examples]
        return judge(key, self._observed, on_examples=seen)

    def _key(self, name: str, advice: str = "") -> Key:
        if not isinstance(name, str) or name not in self._keys:
            names = ", ".join(f'"{known}"' for known in self._keys)
            raise CheckFailed(f"Name one of this notebook's questions, in quotes: {names}.{advice}")
        return self._keys[name]


@dataclass(frozen=True)
class _Silent:
    is_ready: bool

    def ready(self, *names: str) -> bool:
        return self.is_ready

    def __call__(self, *arguments: object, **options: object) -> None:
        pass

    hint = __call__


def _display_verdict(name: str, verdict: Verdict, has_hints: bool) -> None:
    next_step = ""
    if verdict.kind == "not attempted":
        next_step = "Define that name in the cell above, run it without an error, then run this."
    elif verdict.kind != "right" and has_hints:
        next_step = f'Stuck? Run `check.hint("{name}")` in a new cell.'
    text, page = show.verdict_text(verdict), show.verdict_html(verdict, next_step)
    metadata = {"classlib": {"question": name, "verdict": verdict.kind}}
    display({"text/plain": text, "text/html": page}, metadata=metadata, raw=True)
