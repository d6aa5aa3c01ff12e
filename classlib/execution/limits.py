"""What one run of a notebook may use."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    """For each cell, not counting time spent waiting for a free processor."""
    memory: int = 2048 * MB
    processes: int = 64
    disk: int = 512 * MB
    output: int = 8 * MB
    """Characters kept of each cell's output. More is dropped, and costs no marks."""
