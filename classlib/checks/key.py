"""A question's probes, what a judge needs to know about it, and that key as text in a notebook."""

import base64
import json
import zlib
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from classlib.checks.tolerance import Tolerance

# {"value": plain data}, {"missing": name, "near": name} or {"error": type, "message", "line"}.
# Beside a value or an error may stand "warnings", and "code": each function's `usage`.
Observation = dict[str, Any]

VERSION = 2
LOOSE: dict[str, Any] = {"ignore_case": True, "ignore_spaces": True, "labels": "free"}
"""How keys of version 1 compare."""


@dataclass(frozen=True)
class Probes:
    """Source code only: the set-up cells, then the public probes and any unseen ones."""

    setup: str
    sources: tuple[str, ...]
    public: int = 1
    """How many of the sources students have. Their observations come first too."""
    inputs: str = ""
    """What the unseen probes read from private files, as `private.with_inputs` packs it."""

    @property
    def has_unseen(self) -> bool:
        return len(self.sources) > self.public

    def without_unseen(self) -> "Probes":
        return Probes(self.setup, self.sources[: self.public], self.public)


def default_probe(name: str) -> str:
    """With no probe, a check observes the variable that the question is named after."""
    return f"lambda {name}: {name}"


@dataclass(frozen=True)
class KnownMistake:
    """What each probe saw when this mistake was run. With `part`, only that part identifies it."""

    name: str
    hint: str
    see: str
    part: str
    observations: list[Observation]
    on_examples: list[Observation] = field(default_factory=list)
    credit: float = 0.0


@dataclass(frozen=True)
class Example:
    """A probe that is not marked, so that its right result can be shown."""

    source: str
    expected: Observation
    working: str = ""
    """Values on the way to that result, in words."""


@dataclass(frozen=True)
class Bands:
    """Credit for a score. With `is_metric`, it is `name` in sklearn.metrics of the result."""

    name: str
    credits: list[list[float]]
    """[threshold, credit], best first."""
    higher_is_better: bool
    is_metric: bool = False


@dataclass(frozen=True)
class Terms:
    """What an author declares about the marking. A credit is a proportion of the `points`."""

    points: float = 1.0
    parts: dict[str, float] = field(default_factory=dict)
    bands: Bands | None = None
    forbidden: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Key:
    """`expected` has one observation per probe: the public ones first, then the unseen ones."""

    expected: list[Observation]
    mistakes: list[KnownMistake] = field(default_factory=list)
    tolerance: Tolerance = Tolerance()
    half_credit_rtol: float = 0.0
    hints: list[str] = field(default_factory=list)
    partial: bool = False  # a student's copy of a key whose unseen probes were left out
    public: int = 1
    terms: Terms = field(default_factory=Terms)
    sources: list[str] = field(default_factory=list)
    """Of the public probes."""
    examples: list[Example] = field(default_factory=list)
    derived: list[KnownMistake] = field(default_factory=list)
    """Mistakes that the build made up, such as two known ones together."""
    varied: list[str] = field(default_factory=list)
    """For each probe, what is new in its inputs, beside those of the public probes before it."""
    parameters: dict[str, list[str]] = field(default_factory=dict)
    """Of each function that is asked for, with "" for one that the solution has no use for."""
    data: list[str] = field(default_factory=list)
    """The set-up's variables that a function should not read."""
    version: int = VERSION

    @property
    def is_homework(self) -> bool:
        """Whether unseen probes decide the mark."""
        return self.partial or len(self.expected) > self.public

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Key":
        key = replace(cls(**fields), version=fields.get("version", 1))
        terms = Terms(**fields.get("terms", {}))
        bands = fields.get("terms", {}).get("bands")
        return replace(
            key,
            mistakes=[KnownMistake(**mistake) for mistake in fields["mistakes"]],
            derived=[KnownMistake(**mistake) for mistake in fields.get("derived", ())],
            examples=[Example(**example) for example in fields.get("examples", ())],
            tolerance=Tolerance(**fields["tolerance"], **LOOSE if key.version == 1 else {}),
            terms=replace(terms, bands=bands and Bands(**bands)),
        )


@dataclass(frozen=True)
class PublicKeys:
    """What a student's notebook holds: the set-up code that probes use, and a key per question."""

    setup: str
    keys: dict[str, Key]


def encode(keys: Key | PublicKeys) -> str:
    """Text that cannot be read at a glance. It is not a cipher."""
    return base64.b64encode(zlib.compress(json.dumps(asdict(keys)).encode(), 9)).decode()


def decode_key(text: str) -> Key:
    return Key.from_json(_decode(text))


def decode_public_keys(text: str) -> PublicKeys:
    fields = _decode(text)
    keys = {name: Key.from_json(key) for name, key in fields["keys"].items()}
    return PublicKeys(fields["setup"], keys)


def _decode(text: str) -> Any:
    return json.loads(zlib.decompress(base64.b64decode(text)))
