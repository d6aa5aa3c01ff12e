"""Find what is stale in a course, and rebuild only that."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from shutil import copyfile

from classlib.authoring import projector, stamps
from classlib.errors import CourseError, refuse
from classlib.workspace.copying import course_folder, enclosing_copy

_IGNORE_PRIVATE = 'c.CourseDirectory.ignore.append("private")'
_HIDE_ATTACHMENTS = """\
c.ClearMarkScheme.check_attachment_leakage = False
c.GenerateAssignment.preprocessors.append("classlib.assignment.attachments.ClearAttachments")"""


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
    config = root / "nbgrader_config.py"
    if not (assignments or lectures and config.is_file()):
        raise CourseError(f"{root} is not a course's root: it has no solutions/NAME/NAME.ipynb.")
    known = {path.stem for path in lectures + assignments} | {p.parent.name for p in assignments}
    wanted = {Path(name).stem for name in only} or known
    if unknown := wanted - known:
        raise CourseError(
            f"No notebook is called {', '.join(unknown)}. Choose from: {', '.join(sorted(known))}."
        )
    if not config.is_file():
        yield Job(config.name, partial(_configure, config))
    elif lacking := _lacking_settings(config, assignments):
        yield Job(f"the end of {config.name}", partial(_add_settings, config, lacking))
    for path in lectures:
        if path.stem in wanted:
            notebook = stamps.read(path)
            if stamps.recorded(notebook, "outputs") != stamps.outputs_stamp(notebook):
                yield Job(f"the outputs of lectures/{path.name}", partial(_run_lecture, path))
            if not projector.is_prepared(stamps.read(path)):
                yield Job(f"the slide style of lectures/{path.name}", partial(_style, path))
    for folder in sorted({p.parent for p in assignments if wanted & {p.stem, p.parent.name}}):
        yield from _assignment_jobs(root, folder)
    if not (only or enclosing_copy(root)):
        refuse(
            "These were built from a source that is gone, and students would still get them. "
            "Delete each, or put its source back.",
            _orphans(root),
        )


def _orphans(root: Path) -> Iterator[str]:
    for path in sorted(root.glob("exercises/*/*.ipynb")):
        is_gone = not any((root / "solutions" / path.parent.name).glob("*.ipynb"))
        if is_gone and stamps.recorded(stamps.read(path), "release"):
            yield f"exercises/{path.parent.name}"


def _assignment_jobs(root: Path, folder: Path) -> Iterator[Job]:
    paths = sorted(folder.glob("*.ipynb"))
    for path in paths:
        notebook = stamps.read(path)
        if stamps.recorded(notebook, "keys") != stamps.keys_stamp(notebook, folder):
            yield Job(f"the keys of solutions/{folder.name}/{path.name}", partial(_key, path))
    config = root / "nbgrader_config.py"
    stamp = config.exists() and stamps.release_stamp(
        folder, root / "exercises" / folder.name, config
    )
    if any(stamps.recorded(stamps.read(path), "release") != stamp for path in paths):
        yield Job(f"exercises/{folder.name}", partial(_release, root, folder.name))


def _configure(config: Path) -> None:
    copyfile(course_folder() / config.name, config)


def _lacking_settings(config: Path, assignments: list[Path]) -> list[str]:
    """Those by which nbgrader's own commands keep private files and attachments from students."""
    text = config.read_text(encoding="utf-8")
    needed = {
        _IGNORE_PRIVATE: lambda path: (path.parent / "private").is_dir(),
        _HIDE_ATTACHMENTS: lambda path: any(
            it.get("attachments") for it in stamps.read(path)["cells"]
        ),
    }
    return [it for it, needs in needed.items() if it not in text and any(map(needs, assignments))]


def _add_settings(config: Path, settings: list[str]) -> None:
    with config.open("a", encoding="utf-8") as file:
        file.write("\n# Added by `classlib build`, so that students get nothing of the staff's.\n")
        file.writelines(f"{setting}\n" for setting in settings)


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
