"""`classlib publish` beside stock `nbconvert --to slides`, each as one command on all lectures."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import ROOT, Row, best_of, duration


def rows() -> list[Row]:
    lectures = sorted(map(str, ROOT.glob("lectures/[0-9]*.ipynb")))
    ours, largest = _measure("classlib", "publish", "--to")
    peer, peer_largest = _measure("nbconvert", "--to", "slides", *lectures, "--output-dir")
    return [
        Row(
            f"publish {len(lectures)} lectures (the whole site; the peer makes decks only)",
            duration(ours),
            duration(peer),
            f"{peer / ours:.1f}× as fast",
            "faster than the peer",
            ours < peer,
        ),
        Row(
            "largest deck (the peer's loads its scripts from the web)",
            f"{largest:.2f} MB",
            f"{peer_largest:.2f} MB",
            f"{largest:.2f} MB",
            "under 5 MB",
            largest < 5,
        ),
    ]


def _measure(*command: str) -> tuple[float, float]:
    """Seconds to fill a fresh folder, named last in `command`, and its largest deck in MB."""
    with tempfile.TemporaryDirectory() as scratch:

        def run() -> None:
            arguments = [sys.executable, "-m", *command, tempfile.mkdtemp(dir=scratch)]
            subprocess.run(arguments, cwd=ROOT, check=True, capture_output=True)

        seconds = best_of(3, run)
        sizes = [deck.stat().st_size for deck in Path(scratch).rglob("*.slides.html")]
    return seconds, max(sizes) / 1e6
