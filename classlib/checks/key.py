"""A question's probes, what a judge needs to know about it, and that key as text in a notebook."""

import base64
import json
import zlib
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from classlib.checks.compare import Tolerance

# {"value": plain data}, {"missing": name, "near": name} or {"error": type, "message", "line"}
Observation = dict[str, Any]


@dataclass(frozen=True)
class Probes:
    """Source code only: the set-up cells, then the public probes and any unseen ones."""

    setup: str
    sources: tuple[str, ...]
    public: int = 1
    """How many of the sources students have. Their observations come first too."""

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


@dataclass(frozen=True)
class Key:
    """`expected` has one observation per probe: the public one first, then the unseen ones."""

    expected: list[Observation]
    mistakes: list[KnownMistake] = field(default_factory=list)
    tolerance: Tolerance = Tolerance()
    half_credit_rtol: float = 0.0
    hints: list[str] = field(default_factory=list)
    partial: bool = False  # a student's copy of a key whose unseen probes were left out

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Key":
        mistakes = [KnownMistake(**mistake) for mistake in fields["mistakes"]]
        return replace(cls(**fields), mistakes=mistakes, tolerance=Tolerance(**fields["tolerance"]))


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
