"""Find what is stale in a course, and rebuild only that."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from classlib.authoring import projector, stamps
from classlib.errors import CourseError


@dataclass(frozen=True)
class Job:
    what: str
    run: Callable[[], None]


def stale_jobs(root: Path, only: Sequence[str] = ()) -> Iterator[Job]:
    """Yield a job for each stale thing. `only` names notebooks, by stem or by path.

    Each is decided when it is reached, after the jobs before it have run.
    """
    lectures = sorted(root.glob("lectures/*.ipynb"))
    assignments = sorted(root.glob("solutions/*/*.ipynb"))
    if not (root / "nbgrader_config.py").is_file() or not lectures + assignments:
        raise CourseError(
            f"{root} is not a course's root, which holds nbgrader_config.py and solutions/."
        )
    known = {path.stem for path in lectures + assignments} | {p.parent.name for p in assignments}
    wanted = {Path(name).stem for name in only} or known
    if unknown := wanted - known:
        raise CourseError(
            f"No notebook is called {', '.join(unknown)}. Choose from: {', '.join(sorted(known))}."
        )
    for path in lectures:
        if path.stem in wanted:
            notebook = stamps.read(path)
            if stamps.recorded(notebook, "outputs") != stamps.outputs_stamp(notebook):
                yield Job(f"the outputs of lectures/{path.name}", partial(_run_lecture, path))
            if not projector.is_prepared(stamps.read(path)):
                yield Job(f"the slide style of lectures/{path.name}", partial(_style, path))
    for folder in sorted({p.parent for p in assignments if wanted & {p.stem, p.parent.name}}):
        yield from _assignment_jobs(root, folder)


def _assignment_jobs(root: Path, folder: Path) -> Iterator[Job]:
    paths = sorted(folder.glob("*.ipynb"))
    for path in paths:
        notebook = stamps.read(path)
        if stamps.recorded(notebook, "keys") != stamps.keys_stamp(notebook, folder):
            yield Job(f"the keys of solutions/{folder.name}/{path.name}", partial(_key, path))
    stamp = stamps.release_stamp(
        folder, root / "exercises" / folder.name, root / "nbgrader_config.py"
    )
    if any(stamps.recorded(stamps.read(path), "release") != stamp for path in paths):
        yield Job(f"exercises/{folder.name}", partial(_release, root, folder.name))


# Each step imports its libraries only when there is work for it.


def _run_lecture(path: Path) -> None:
    from classlib.authoring.lectures import save_outputs

    save_outputs(path)


def _style(path: Path) -> None:
    from classlib.authoring.saving import editing

    with editing(path) as notebook:
        projector.prepare(notebook)


def _key(path: Path) -> None:
    from classlib.authoring.keys import save_keys

    save_keys(path)


def _release(root: Path, name: str) -> None:
    from classlib.authoring.release import release

    release(root, name)
