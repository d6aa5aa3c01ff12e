"""Stop on a library that is too old to give right results, or on Colab upgrade it."""

import importlib
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from importlib import metadata

# Each library's module, and the oldest release that the course was run on. pyproject.toml agrees.
OLDEST = {
    "matplotlib": ("matplotlib", "3.10"),
    "numpy": ("numpy", "2"),
    "pandas": ("pandas", "2.2.2"),
    "scikit-learn": ("sklearn", "1.8"),  # earlier ones read l1_ratio=1 as an L2 penalty
    "scipy": ("scipy", "1.13"),
    "seaborn": ("seaborn", "0.13.2"),
    "statsmodels": ("statsmodels", "0.14.5"),
}
_JUPYTER = ("ipython", "ipykernel", "jupyter-client", "jupyter-core", "notebook")


class CannotRun(RuntimeError):
    """Stops a cell with its message and no frames."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def on_colab() -> bool:
    return "COLAB_RELEASE_TAG" in os.environ


def refuse_old_libraries() -> None:
    """Raise `CannotRun` if one that is installed is too old."""
    require(filter(_installed, OLDEST))


def advice_on_old_libraries() -> str:
    """For a terminal: what is too old and how to upgrade it, or nothing."""
    old = _lacking(filter(_installed, OLDEST))
    return f"To give right results, classlib needs {_needs(old)}. Run: {_pip(old)}" if old else ""


def require(names: Iterable[str]) -> None:
    """Raise `CannotRun`, with the one command to run, if any is missing or too old."""
    names = list(names)
    if lacking := _lacking(names):
        raise CannotRun(
            f"To give right results, this notebook needs {_needs(lacking)}. Run this in a new "
            f"cell, then restart the kernel:\n\n%{_pip(lacking)}"
        )
    for name in names:
        module, oldest = OLDEST[name]
        loaded = getattr(sys.modules.get(module), "__version__", oldest)
        if release(loaded) < release(oldest):
            how = "Choose Runtime → Restart session" if on_colab() else "Restart the kernel"
            raise CannotRun(
                f"{name} is up to date now, but its old version {loaded} is still loaded. "
                f"{how}, then run this cell again."
            )


def upgrade(built_with: Mapping[str, str]) -> None:
    """Install what is lacking, no newer than the series that the course was built with."""
    if not (lacking := _lacking(built_with)):
        return
    print(f"Installing a newer {' and '.join(lacking)}. This takes a moment.", flush=True)
    wanted = []
    for name in lacking:
        major, minor, *_ = release(built_with[name])
        wanted.append(f"{name}>={OLDEST[name][1]},<{major}.{minor + 1}")
    # Pinned, so that pip fails sooner than replace what the kernel is running on.
    wanted += [f"{name}=={version}" for name in _JUPYTER if (version := _installed(name))]
    command = [sys.executable, "-m", "pip", "install", "--quiet", *wanted]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise CannotRun(f"The install failed, so run this cell again. pip said: {cause}")
    importlib.invalidate_caches()


def release(version: str) -> tuple[int, ...]:
    """The numbers that a version starts with.

    >>> release("1.10.0rc1") > release("1.8")
    True
    """
    return tuple(map(int, re.findall(r"\d+", re.split(r"[^\d.]", version)[0])))


def _needs(names: list[str]) -> str:
    return " and ".join(
        f"{name} {OLDEST[name][1]} or later (it has {_installed(name) or 'none'})" for name in names
    )


def _pip(names: list[str]) -> str:
    return "pip install " + " ".join(f'"{name}>={OLDEST[name][1]}"' for name in names)


def _lacking(names: Iterable[str]) -> list[str]:
    return [name for name in names if release(_installed(name)) < release(OLDEST[name][1])]


def _installed(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return ""
