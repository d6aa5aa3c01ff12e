"""Print the benchmarks as Markdown tables: ``python -m benchmarks [NAME ...]``."""

import compileall
import os
import sys
from importlib import import_module
from pathlib import Path

from benchmarks import ROOT


def main(names: list[str]) -> None:
    # Benchmarks call jupyter, nbgrader and classlib by name, also when no venv is activated.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    compileall.compile_dir(ROOT / "classlib", quiet=1)
    every = sorted(p.stem.removeprefix("bench_") for p in ROOT.glob("benchmarks/bench_*.py"))
    if unknown := set(names) - set(every):
        sys.exit(f"No benchmark called {', '.join(unknown)}. Choose from: {', '.join(every)}.")
    for name in names or every:
        print(f"\n### {name}\n\n| what | ours | peer | result | target | met |\n{'| --- ' * 6}|")
        for row in import_module(f"benchmarks.bench_{name}").rows():
            met = "yes" if row.met else "**no**"
            cells = [row.what, row.ours, row.peer, row.result, row.target, met]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
