"""Sort the files of a download into one hand-in per student."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from classlib.errors import CourseError
from classlib.files import digest_files
from classlib.files.archive import MAX_FILES, unpack
from classlib.lms.intake.filenames import Label, canvas_label, moodle_label, plain_owner
from classlib.roster.matching import Owner
from classlib.roster.roster import Kind

Files = Mapping[PurePosixPath, Path]
"""Where each file is on disk, by its path within the download."""

_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class DownloadedFile:
    label: Label
    origin: PurePosixPath
    path: Path


@dataclass(frozen=True)
class StudentFiles:
    pieces: tuple[DownloadedFile, ...]

    @property
    def owner(self) -> Owner:
        return self.pieces[0].label.owner

    @property
    def attachment(self) -> int:
        return max(piece.label.attachment for piece in self.pieces)

    @cached_property
    def files(self) -> dict[str, DownloadedFile]:
        """By name in the student's folder. A second file of one name gets a folder of its own."""
        files: dict[str, DownloadedFile] = {}
        for number, piece in enumerate(self.pieces, 1):
            taken = piece.label.file.casefold() in map(str.casefold, files)
            files[f"{number}/{piece.label.file}" if taken else piece.label.file] = piece
        return files

    @property
    def paths(self) -> dict[Path, Path]:
        return {Path(name): piece.path for name, piece in self.files.items()}

    @cached_property
    def digest(self) -> str:
        return digest_files(self.paths)


@dataclass(frozen=True)
class Download:
    kind: Kind
    hand_ins: tuple[StudentFiles, ...]
    strays: Files
    files: Files  # all of them, but for those of other assignments


def open_download(source: Path, scratch: Path) -> Files:
    """The files of a folder, of a zip (unpacked under `scratch`), or the one file given."""
    if source.is_dir():
        return {source.resolve().name / path: at for path, at in files_under(source).items()}
    if not source.is_file():
        raise CourseError(f"There is no file or folder {source}. Check the path.")
    name = PurePosixPath(source.name)
    if source.suffix.lower() != ".zip" or canvas_label(name) or moodle_label(name):
        return {name: source}
    try:
        unpack(source, scratch)
    except CourseError as error:
        raise CourseError(f"{error} Nothing was changed. Download it again.") from error
    return {plain_owner(source.name, ()) / path: at for path, at in files_under(scratch).items()}


def files_under(folder: Path) -> dict[PurePosixPath, Path]:
    """The folder's files, without what editors and operating systems leave behind."""
    found = {}
    for path in folder.rglob("*"):
        relative = PurePosixPath(path.relative_to(folder).as_posix())
        if any(part.startswith(".") or part in _CLUTTER for part in relative.parts):
            continue
        if path.is_symlink():
            raise CourseError(f"{path} is a link. Remove it or put the file itself there.")
        if path.is_file():
            found[relative] = path
        if len(found) > MAX_FILES:
            raise CourseError(f"{folder} holds over {MAX_FILES:,} files. Is it the right folder?")
    return dict(sorted(found.items()))


@dataclass(frozen=True)
class Naming:
    """What tells a student's name from the other names in a plain folder."""

    assignment: str
    titles: Collection[str]  # of the assignment and its notebooks
    assignments: Collection[str]
    is_student: Callable[[str], bool]


def sort_download(files: Files, naming: Naming) -> Download:
    """Group the files by student. An LMS made the download if it named at least half of them."""
    readers: dict[Kind, Callable] = {"moodle": moodle_label, "canvas": canvas_label}
    for kind, read in readers.items():
        labels = {origin: label for origin in files if (label := read(origin))}
        if labels and 2 * len(labels) >= len(files):
            return _grouped(kind, files, labels)
    ours = {origin: path for origin, path in files.items() if not _is_other_work(origin, naming)}
    return _grouped("plain", ours, _plain_labels(ours, naming))


def _grouped(kind: Kind, files: Files, labels: Mapping[PurePosixPath, Label]) -> Download:
    pieces: dict[str, list[DownloadedFile]] = defaultdict(list)
    for origin, label in labels.items():
        pieces[label.owner.key].append(DownloadedFile(label, origin, files[origin]))
    strays = {origin: path for origin, path in files.items() if origin not in labels}
    return Download(kind, tuple(StudentFiles(tuple(own)) for own in pieces.values()), strays, files)


def _is_other_work(origin: PurePosixPath, naming: Naming) -> bool:
    """Whether it is in another assignment's folder, as in nbgrader's submitted/."""
    folders = origin.parts[2:-1]
    return naming.assignment not in folders and any(f in naming.assignments for f in folders)


def _plain_labels(origins: Collection[PurePosixPath], naming: Naming) -> dict[PurePosixPath, Label]:
    depth = _student_depth(origins, naming)
    labels = {}
    for origin in origins:
        top, *inner = origin.parts[depth:]
        key = top if inner and naming.is_student(top) else plain_owner(top, naming.titles)
        if len(inner) > 1 and inner[0] == naming.assignment:
            del inner[0]
        if key and (inner or _may_be_work(top) or naming.is_student(key)):
            labels[origin] = Label(Owner("plain", key), "/".join(inner) or top)
    return labels


def _student_depth(origins: Collection[PurePosixPath], naming: Naming) -> int:
    """How many folders wrap the level at which things are named after students."""
    depth = 0
    while origins and all(len(origin.parts) > depth + 1 for origin in origins):
        tops = {origin.parts[depth] for origin in origins}
        if len(tops) > 1 or naming.is_student(plain_owner(tops.pop(), naming.titles)):
            break
        below = (o.parts[depth + 1] for o in origins if _may_be_work(o.name))
        if not _any_owner(below, naming):
            break
        depth += 1
    return depth


def _any_owner(names: Iterable[str], naming: Naming) -> bool:
    return any(plain_owner(name, naming.titles) for name in names)


def _may_be_work(name: str) -> bool:
    return ".ipynb" in name.lower() or name.lower().endswith(".zip")
