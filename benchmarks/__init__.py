"""Benchmarks, each beside its peer in the same run. Every ``bench_*.py`` has ``rows()``."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Row:
    """One measurement. Values and target are text, with their units."""

    what: str
    ours: str
    peer: str
    result: str
    target: str
    met: bool


def best_of(repeats: int, job: Callable[[], object]) -> float:
    """The shortest wall time of `job`, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
