"""Choose among a student's files: renamed, zipped, in a subfolder, or one too many."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from classlib.assignment.model import Assignment, SourceNotebook
from classlib.errors import CourseError
from classlib.files import regular_files
from classlib.files.archive import unpack
from classlib.grading.collect import Unmarkable
from classlib.grading.collect.fit import better_home, fits, likeness
from classlib.grading.collect.reading import Notebook, Unreadable, read_notebook

MOST_FILES = 2000
MOST_NOTEBOOKS = 30
# Written by nbgrader's exchange, and needed beside the feedback to release it.
EXCHANGE_FILES = (Path("timestamp.txt"), Path("submission_secret.txt"))

_CLUTTER = (".*", "__MACOSX")
_STAND_INS = (".pdf", ".html", ".htm", ".py", ".docx", ".rar", ".7z", ".gz", ".tar")
_ASK = "Ask the student for the notebook, or set a score in overrides.csv."


@dataclass(frozen=True)
class Candidate:
    name: Path
    """Its place among the student's files, where a zip counts as a folder."""
    path: Path
    notebook: Notebook


@dataclass(frozen=True)
class Found:
    chosen: dict[SourceNotebook, Candidate]
    data: dict[Path, Path]
    """The student's other files, by their place beside the notebooks."""
    notes: list[str]


def submitted_files(folder: Path, assignment: Assignment) -> dict[Path, Path]:
    files = regular_files(folder, _CLUTTER + assignment.ignore)
    return {name: path for name, path in files.items() if name not in EXCHANGE_FILES}


def find_notebooks(
    folder: Path, assignment: Assignment, scratch: Path, pick: Sequence[str] = ()
) -> Found:
    """`pick` names files to grade, whether or not they seem to fit. Zips unpack in `scratch`."""
    files = submitted_files(folder, assignment)
    _require_within_limits(files, assignment)
    faults: list[str] = []
    files |= _unzipped(files, assignment, scratch, faults)
    candidates = _read_candidates(files, assignment, faults)
    picked = _picked(candidates, pick, assignment)
    chosen: dict[SourceNotebook, Candidate] = {}
    homes = {candidate.name: _home(candidate, assignment) for candidate in candidates}
    for template in assignment.templates:
        rivals = [candidate for candidate in candidates if homes[candidate.name] is template]
        if choice := picked.get(template) or _only_one(rivals, template):
            chosen[template] = choice
    misfits = [c for c in candidates if not homes[c.name] and c not in chosen.values()]
    if len(chosen) < len(assignment.templates):
        faults += [_why_misfit(candidate, assignment) for candidate in misfits]
        faults += [f"{name} is not a notebook" for name in _stand_ins(files, assignment)]
        if faults or not chosen:
            raise Unmarkable(f"{'; '.join(faults[:5]) or 'No notebook was handed in'}. {_ASK}")
    renamed = [c for template, c in chosen.items() if not _has_name(c, template)]
    if faults and renamed and not picked:
        raise Unmarkable(
            f"{faults[0]}, and may be newer than {renamed[0].name}. To grade {renamed[0].name}, "
            "name it in the file column of overrides.csv."
        )
    notes = [f"{fault}, and was left out." for fault in faults]
    return Found(chosen, _data(files, chosen), notes + _notes(chosen, assignment))


def _require_within_limits(files: dict[Path, Path], assignment: Assignment) -> None:
    size = sum(path.stat().st_size for path in files.values())
    if size > assignment.most_bytes or len(files) > MOST_FILES:
        raise Unmarkable(
            f"The submission ({size / 1e6:,.0f} MB in {len(files):,} files) is past the size limit "
            f"of {assignment.most_bytes / 1e6:,.0f} MB or {MOST_FILES:,} files. Remove what the "
            "notebook does not need, or raise CourseDirectory.max_dir_size."
        )


def _unzipped(
    files: dict[Path, Path], assignment: Assignment, scratch: Path, faults: list[str]
) -> dict[Path, Path]:
    unpacked: dict[Path, Path] = {}
    for name, path in files.items():
        if name.suffix.lower() == ".zip" and name not in assignment.data:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            room = assignment.most_bytes - sum(p.stat().st_size for p in unpacked.values())
            try:
                unpack(path, folder, room, MOST_FILES - len(unpacked))
            except CourseError as error:
                faults.append(str(error).rstrip("."))
                continue
            unpacked |= {name / n: p for n, p in submitted_files(folder, assignment).items()}
    return unpacked


def _read_candidates(
    files: dict[Path, Path], assignment: Assignment, faults: list[str]
) -> list[Candidate]:
    names = [name for name in files if name not in assignment.data and _may_be_one(files[name])]
    if len(names) > MOST_NOTEBOOKS:
        raise Unmarkable(f"There are more than {MOST_NOTEBOOKS} notebooks. Remove the extra ones.")
    candidates = []
    for name in names:
        try:
            candidates.append(Candidate(name, files[name], read_notebook(files[name])))
        except Unreadable as error:
            faults.append(f"{name} {error}")
    return candidates


def _may_be_one(path: Path) -> bool:
    if path.suffix.lower() == ".zip":
        return False
    with path.open("rb") as file:
        head = file.read(2000).removeprefix(b"\xef\xbb\xbf").lstrip()
    return ".ipynb" in path.name.lower() or (head.startswith(b"{") and b'"cells"' in head)


def _has_name(candidate: Candidate, template: SourceNotebook) -> bool:
    return candidate.name == Path(f"{template.name}.ipynb")


def _likeliest(candidate: Candidate, templates: list[SourceNotebook]) -> SourceNotebook | None:
    def rank(template: SourceNotebook) -> tuple[bool, float]:
        return candidate.name.stem == template.name, likeness(candidate.notebook, template.slots)

    return max(templates, key=rank, default=None)


def _home(candidate: Candidate, assignment: Assignment) -> SourceNotebook | None:
    fitting = [t for t in assignment.templates if fits(candidate.notebook, t, assignment)]
    return _likeliest(candidate, fitting)


def _picked(
    candidates: list[Candidate], pick: Sequence[str], assignment: Assignment
) -> dict[SourceNotebook, Candidate]:
    picked = {}
    for name in pick:
        exact = [c for c in candidates if c.name == Path(name)]
        matches = exact or [c for c in candidates if c.name.name == Path(name).name]
        if len(matches) != 1:
            choices = ", ".join(str(candidate.name) for candidate in candidates) or "(none)"
            raise Unmarkable(f"overrides.csv picks {name}. Change it to one of: {choices}.")
        if template := _likeliest(matches[0], list(assignment.templates)):
            picked[template] = matches[0]
    return picked


def _only_one(rivals: list[Candidate], template: SourceNotebook) -> Candidate | None:
    if len({tuple((c.kind, c.text) for c in rival.notebook.cells) for rival in rivals}) > 1:
        raise Unmarkable(
            f"{' and '.join(str(rival.name) for rival in rivals)} differ, and each fits "
            f"{template.name}. Name the one to grade in the file column of overrides.csv."
        )
    return max(rivals, key=lambda rival: _has_name(rival, template), default=None)


def _why_misfit(candidate: Candidate, assignment: Assignment) -> str:
    other = better_home(candidate.notebook, assignment.templates[0], assignment)
    what = f"another assignment's notebook, {other}" if other else "another assignment's notebook"
    return f"{candidate.name} looks like {what} (to grade it anyway, name it in overrides.csv)"


def _stand_ins(files: dict[Path, Path], assignment: Assignment) -> list[Path]:
    given = {name.name for name in assignment.data}
    return [
        name
        for name, path in files.items()
        if name.suffix.lower() in _STAND_INS and name.name not in given and not _may_be_one(path)
    ]


def _data(files: dict[Path, Path], chosen: dict[SourceNotebook, Candidate]) -> dict[Path, Path]:
    """What was at the top, and over it what was beside each notebook."""
    folders = dict.fromkeys([Path(), *(candidate.name.parent for candidate in chosen.values())])
    in_a_zip = {name for name in files if files.keys() & name.parents}
    return {
        name.relative_to(folder): path
        for folder in folders
        for name, path in files.items()
        if folder in name.parents
        and ".ipynb" not in name.name.lower()
        and not (folder == Path() and name in in_a_zip)
    }


def _notes(chosen: dict[SourceNotebook, Candidate], assignment: Assignment) -> list[str]:
    notes = []
    for template in assignment.templates:
        if (candidate := chosen.get(template)) is None:
            notes.append(f"{template.name}.ipynb was not handed in, and earns no points.")
            continue
        if not _has_name(candidate, template):
            notes.append(f"{candidate.name} was graded as {template.name}.ipynb.")
        notebook, quirks = candidate.notebook, list(candidate.notebook.quirks)
        if notebook.kernel not in ("", template.metadata.get("kernelspec", {}).get("name")):
            quirks.append("another kernel's name")
        if template.slots and template.slots[0].cell_id and not any(c.id for c in notebook.cells):
            quirks.append("an older format or lost cell ids")
        if quirks:
            notes.append(f"{candidate.name} was read despite {' and '.join(quirks)}.")
    return notes
