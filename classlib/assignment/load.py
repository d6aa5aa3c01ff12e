"""Read an assignment's folder and the course's settings into an `Assignment`."""

import json
import sys
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any

from nbformat import from_dict
from nbgrader import utils
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute, IgnorePattern
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from classlib.assignment import code
from classlib.assignment.attachments import shown_attachments
from classlib.assignment.course import Course
from classlib.assignment.model import Assignment, Check, Role, SourceCell, SourceNotebook
from classlib.assignment.shared_data import shared_data
from classlib.assignment.stages import Stages, stages
from classlib.checks.private import FOLDER, reads_private
from classlib.checks.source import is_key_cell, read_questions
from classlib.errors import CourseError
from classlib.execution.limits import MB, Limits
from classlib.execution.shared_data import SharedData
from classlib.files import digest, digest_files, package_digest, regular_files, write_whole

_LONGEST_TIME_LIMIT = 3600


def load_assignment(course: Course, name: str, remember: bool = False) -> Assignment:
    """Read and check an assignment. `remember` caches the release steps, which can be slow."""
    course.require(name)
    _require_stock_steps(course)
    cache, ignore = course.state(name) / "stages.json", tuple(course.directory.ignore)
    files = regular_files(course.source(name), ignore, links=True)
    notebooks = [files[p] for p in files if p.suffix == ".ipynb" and len(p.parts) == 1]
    inputs = {p: files[p] for p in files if not p.name.startswith(".")} | course.shared_sources()
    stamp = digest(_digest_source(inputs, with_prose=True), _settings(course), _environment())
    staged = _remembered(cache, stamp) or {path.stem: stages(course, path) for path in notebooks}
    if remember:
        write_whole(cache, json.dumps({stamp: staged}))
    ignored = IgnorePattern(config=course.config)
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(name, [])
    shared = shared_data(course, name)
    sources = tuple(_source(title, staged[title], course.source(name), shared) for title in staged)
    _require_distinct(sources, course.source(name))
    is_read = any(cell.check and cell.check.folder for it in sources for cell in it.cells)
    found = regular_files(course.source(name) / FOLDER, (".*",), links=True) if is_read else {}
    private = {FOLDER / relative: path for relative, path in found.items()}
    data = {it: path for it, path in files.items() if not (is_read and it.parts[0] == FOLDER)}
    return Assignment(
        name,
        sources,
        data={relative: path for relative, path in data.items() if path.suffix != ".ipynb"},
        editable=frozenset(map(Path, editable)),
        private=private,
        shared=shared,
        limits=_limits(course),
        ignore=ignore,
        most_bytes=course.directory.max_dir_size * 1000,
        ignored_stderr=ignored.pattern if ignored.enabled else "",
        others=_lines_of_every_source(course),
        digest=_digest_source(inputs | private, with_prose=False),
        environment=digest(stamp, shared.stamp()),
    )


def _digest_source(files: dict[Path, Path], with_prose: bool) -> str:
    """Hash the data and the cells. Saving or running a notebook changes nothing that counts."""
    cells = {}
    for name, path in files.items():
        with suppress(ValueError, KeyError, TypeError):
            if name.suffix == ".ipynb":
                found = (_essence(c, with_prose) for c in json.loads(path.read_bytes())["cells"])
                cells[name] = [essence for essence in found if any(essence)]
    return digest(list(cells.items()), digest_files({n: files[n] for n in files.keys() - cells}))


def _essence(cell: dict[str, Any], with_prose: bool) -> tuple[object, ...]:
    fields, is_code = cell["metadata"].get("nbgrader", {}), cell["cell_type"] == "code"
    return (
        (is_code or with_prose) and "".join(cell["source"]).strip(),
        with_prose and (cell.get("attachments", {}), cell["metadata"].get("tags", [])),
        "skip-execution" in cell["metadata"].get("tags", []),
        float(fields.get("points") or 0),
        [fields.get("grade_id")] * any(fields.get(role) for role in ("grade", "solution", "task")),
        [role for role in ("grade", "solution", "task") if fields.get(role)],
        is_code and bool(fields.get("locked")),
    )


def _source(name: str, staged: Stages, folder: Path, shared: SharedData) -> SourceNotebook:
    solution, full, given = (from_dict(staged[key]) for key in ("solution", "full", "given"))
    checks = {
        question.test_index: Check(
            question.probes,
            question.key,
            folder if any(map(reads_private, question.probes.sources)) else None,
            shared,
        )
        for question in read_questions(solution.cells).values()
    }
    origins = tuple(
        SourceCell(
            index,
            _role(cell),
            cell.cell_type,
            given=given.cells[index].source,
            full=cell.source,
            solution=solution.cells[index].source,
            cell_id=cell.get("id", ""),
            metadata=cell.metadata,
            attachments=shown_attachments(given.cells[index]),
            check=checks.get(index),
            holds_key=is_key_cell(cell),
        )
        for index, cell in enumerate(full.cells)
    )
    return SourceNotebook(
        name, origins, {k: v for k, v in given.metadata.items() if k != "widgets"}
    )


def _require_distinct(sources: tuple[SourceNotebook, ...], folder: Path) -> None:
    """Refuse a copy left beside a source, which would double the maximum."""
    for pair in combinations(sources, 2):
        first, second = ({(s.grade_id, s.solution) for s in t.cells if s.grade_id} for t in pair)
        graded = {(s.grade_id, s.solution) for s in pair[0].cells if s.is_graded}
        if 2 * len(graded & second) > len(graded) and 4 * len(first & second) > 3 * len(first):
            raise CourseError(
                f"{pair[0].name}.ipynb and {pair[1].name}.ipynb in {folder} hold the same "
                "questions, so each would count twice. Move the spare one away."
            )


def _role(cell: Any) -> Role:
    if utils.is_solution(cell):
        return Role.ANSWER
    if utils.is_grade(cell) and cell.cell_type == "code":
        return Role.TEST
    return Role.LOCKED if utils.is_locked(cell) or utils.is_task(cell) else Role.FREE


def _limits(course: Course) -> Limits:
    seconds = Execute(config=course.config).timeout
    units = {"memory_mb": MB, "disk_mb": MB, "processes": 1}
    chosen = {}
    for option, value in course.config.GradingLimits.items():
        if option == "readable":
            continue
        if option not in units or not isinstance(value, int) or value <= 0:
            raise CourseError(
                f"nbgrader_config.py sets GradingLimits.{option} = {value!r}. "
                f"Give a whole number above 0 for any of: {', '.join(units)}. "
                "The one other setting is readable, a list of folders."
            )
        chosen[option.removesuffix("_mb")] = value * units[option]
    return Limits(seconds if seconds and seconds > 0 else _LONGEST_TIME_LIMIT, **chosen)


def _remembered(cache: Path, stamp: str) -> dict[str, Stages] | None:
    with suppress(OSError, ValueError):
        return json.loads(cache.read_bytes()).get(stamp)
    return None


def _require_stock_steps(course: Course) -> None:
    """Refuse a course's own grading steps, which may change marks and only nbgrader applies."""
    stock, chosen = (Autograde(course.directory, config=c) for c in (Config(), course.config))
    own = {hook: getattr(chosen, hook) for hook in ("pre_convert_hook", "post_convert_hook")}
    for setting in ("sanitize_preprocessors", "autograde_preprocessors"):
        steps = (import_item(s) if isinstance(s, str) else s for s in getattr(chosen, setting))
        own[setting] = any(step not in getattr(stock, setting) for step in steps)
    if setting := next(filter(own.get, own), ""):
        raise CourseError(
            f"nbgrader_config.py adds a step of its own in Autograde.{setting}. classlib cannot "
            "apply it, so marks could be wrong. Remove it, or use `nbgrader autograde`."
        )


def _settings(course: Course) -> str:
    """The configuration, but for what cannot change an automatic score."""
    unrelated = ("CourseDirectory", "Exchange", "Late", "AssignLate", "GenerateFeedback")
    related = {k: v for k, v in course.config.items() if v and not k.startswith(unrelated)}
    related["files"] = [course.directory.ignore, course.directory.max_dir_size]
    return json.dumps(related, sort_keys=True, default=lambda v: getattr(v, "__name__", ""))


def _environment() -> str:
    libraries = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    installed = sorted(path.name for folder in libraries for path in folder.glob("*-info"))
    return digest(sys.version, installed, package_digest())


def _lines_of_every_source(course: Course) -> dict[str, frozenset[str]]:
    found = {}
    for name in course.assignments():
        for path in course.source(name).glob("*.ipynb"):
            with suppress(ValueError, KeyError, TypeError):
                text = "\n".join(
                    "".join(c["source"]) for c in json.loads(path.read_bytes())["cells"]
                )
                found[f"{name}/{path.name}"] = frozenset(code.lines(text))
    return found
