"""Choose among a student's files: renamed, zipped, in a subfolder, or one too many."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from classlib.assignment.links import without_links
from classlib.assignment.model import Assignment, SourceNotebook
from classlib.errors import CourseError
from classlib.files import digest, digest_file, digest_files, regular_files
from classlib.files.archive import unpack
from classlib.grading.collect import Unmarkable
from classlib.grading.collect.fit import better_home, fits, likeness
from classlib.grading.collect.reading import SavedNotebook, UnreadableNotebook, read_notebook
from classlib.grading.reasons import Cause
from classlib.grading.results import Work

MOST_FILES = 2000
MOST_NOTEBOOKS = 30
# Written by nbgrader's exchange, and needed beside the feedback to release it.
EXCHANGE_FILES = (Path("timestamp.txt"), Path("submission_secret.txt"))

_CLUTTER = (".*", "__MACOSX")
_NO_ANSWER = (".csv", ".tsv", ".npy", ".npz", ".parquet", ".pkl", ".zip")  # data, or unpacked


@dataclass(frozen=True)
class Candidate:
    name: Path
    """Its place among the student's files, where a zip counts as a folder."""
    path: Path
    notebook: SavedNotebook


@dataclass(frozen=True)
class Found:
    chosen: dict[SourceNotebook, Candidate]
    data: dict[Path, Path]
    """The student's other files, by their place beside the notebooks."""
    notes: list[str]
    others: list[str]
    """The names of those files that could hold an answer."""
    unread: list[str]
    """Why a notebook or a zip, which could be the real work, was left out."""
    quirks: list[str]


def submitted_files(folder: Path, assignment: Assignment) -> dict[Path, Path]:
    files = regular_files(folder, _CLUTTER + assignment.ignore)
    return {name: path for name, path in files.items() if name not in EXCHANGE_FILES}


def read_work(folder: Path, assignment: Assignment) -> Work:
    files = submitted_files(folder, assignment)
    return Work(digest_files(files), digest(sorted(map(digest_file, files.values()))))


def find_notebooks(
    folder: Path, assignment: Assignment, scratch: Path, pick: Sequence[str] = ()
) -> Found:
    """Choose each notebook's file: one in `pick`, or one that fits. Zips unpack in `scratch`."""
    files = submitted_files(folder, assignment)
    _require_within_limits(files, assignment)
    faults: list[str] = []
    files |= _unzipped(files, assignment, scratch, faults)
    candidates = _read_candidates(files, assignment, faults)
    picked = _picked(candidates, pick, assignment)
    chosen: dict[SourceNotebook, Candidate] = {}
    homes = {candidate.name: _home(candidate, assignment) for candidate in candidates}
    for source in assignment.sources:
        rivals = [candidate for candidate in candidates if homes[candidate.name] is source]
        if choice := picked.get(source) or _only_one(rivals, source):
            chosen[source] = choice
    misfits = [c for c in candidates if not homes[c.name] and c not in chosen.values()]
    given = {name.name for name in assignment.data}
    others = [
        name
        for name in files
        if not (homes.get(name) or name.suffix.lower() in _NO_ANSWER or name.name in given)
        and name not in (candidate.name for candidate in chosen.values())
    ]
    if len(chosen) < len(assignment.sources):
        faults += [_why_misfit(candidate, assignment) for candidate in misfits]
        faults += [f"{name} is not a notebook" for name in others if not _may_be_one(files[name])]
        if faults or not chosen:
            raise Unmarkable(
                Cause.NO_NOTEBOOK, "; ".join(faults[:5]) or "No notebook was handed in"
            )
    renamed = [c for source, c in chosen.items() if not _has_name(c, source)]
    if faults and renamed and not picked:
        raise Unmarkable(Cause.WHICH_FILE, f"{faults[0]}, and may be newer than {renamed[0].name}")
    notes = [f"{fault}, and was left out." for fault in faults] + _notes(chosen, assignment)
    chosen = {source: _with_links(candidate, source) for source, candidate in chosen.items()}
    unread, quirks = [] if picked else faults, _quirks(chosen)
    return Found(chosen, _data(files, chosen), notes, [*map(str, others)], unread, quirks)


def _with_links(candidate: Candidate, source: SourceNotebook) -> Candidate:
    """Give staff's text back the links that a handout took out of it."""
    texts = (cell.given for cell in source.cells if not cell.is_code)
    given = {words: text for text in texts if (words := without_links(text)) != text}
    longest = max(map(len, given.values()), default=0)
    cells = tuple(
        replace(cell, text=given.get(without_links(cell.text), cell.text))
        if cell.kind == "markdown" and len(cell.text) < 2 * longest
        else cell
        for cell in candidate.notebook.cells
    )
    return replace(candidate, notebook=replace(candidate.notebook, cells=cells))


def _require_within_limits(files: dict[Path, Path], assignment: Assignment) -> None:
    size = sum(path.stat().st_size for path in files.values())
    if size > assignment.most_bytes or len(files) > MOST_FILES:
        raise Unmarkable(
            Cause.TOO_LARGE,
            f"The submission ({size / 1e6:,.0f} MB in {len(files):,} files) is past the size limit "
            f"of {assignment.most_bytes / 1e6:,.0f} MB or {MOST_FILES:,} files",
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
        raise Unmarkable(Cause.TOO_LARGE, f"There are more than {MOST_NOTEBOOKS} notebooks")
    candidates = []
    for name in names:
        try:
            candidates.append(Candidate(name, files[name], read_notebook(files[name])))
        except UnreadableNotebook as error:
            faults.append(f"{name} {error}")
    return candidates


def _may_be_one(path: Path) -> bool:
    if path.suffix.lower() == ".zip":
        return False
    with path.open("rb") as file:
        head = file.read(2000).removeprefix(b"\xef\xbb\xbf").lstrip()
    return ".ipynb" in path.name.lower() or (head.startswith(b"{") and b'"cells"' in head)


def _has_name(candidate: Candidate, source: SourceNotebook) -> bool:
    return candidate.name == Path(f"{source.name}.ipynb")


def _likeliest(candidate: Candidate, sources: list[SourceNotebook]) -> SourceNotebook | None:
    def rank(source: SourceNotebook) -> tuple[bool, float]:
        return candidate.name.stem == source.name, likeness(candidate.notebook, source.cells)

    return max(sources, key=rank, default=None)


def _home(candidate: Candidate, assignment: Assignment) -> SourceNotebook | None:
    fitting = [t for t in assignment.sources if fits(candidate.notebook, t, assignment)]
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
            raise Unmarkable(Cause.WHICH_FILE, f"{name} was picked, but is not one of: {choices}")
        if source := _likeliest(matches[0], list(assignment.sources)):
            picked[source] = matches[0]
    return picked


def _only_one(rivals: list[Candidate], source: SourceNotebook) -> Candidate | None:
    if len({tuple((c.kind, c.text) for c in rival.notebook.cells) for rival in rivals}) > 1:
        names = " and ".join(str(rival.name) for rival in rivals)
        raise Unmarkable(Cause.WHICH_FILE, f"{names} differ, and each fits {source.name}")
    return max(rivals, key=lambda rival: _has_name(rival, source), default=None)


def _why_misfit(candidate: Candidate, assignment: Assignment) -> str:
    other = better_home(candidate.notebook, assignment.sources[0], assignment)
    what = f"another assignment's notebook, {other}" if other else "another assignment's notebook"
    return f"{candidate.name} looks like {what}"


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
    for source in assignment.sources:
        if (candidate := chosen.get(source)) is None:
            notes.append(f"{source.name}.ipynb was not handed in, and earns no points.")
            continue
        if not _has_name(candidate, source):
            notes.append(f"{candidate.name} was graded as {source.name}.ipynb.")
    return notes


def _quirks(chosen: dict[SourceNotebook, Candidate]) -> list[str]:
    notes = []
    for source, candidate in chosen.items():
        notebook, quirks = candidate.notebook, list(candidate.notebook.quirks)
        if notebook.kernel not in ("", source.metadata.get("kernelspec", {}).get("name")):
            quirks.append("another kernel's name")
        if source.cells and source.cells[0].cell_id and not any(c.id for c in notebook.cells):
            quirks.append("an older format or lost cell ids")
        if quirks:
            notes.append(f"{candidate.name} was read despite {' and '.join(quirks)}.")
    return notes
