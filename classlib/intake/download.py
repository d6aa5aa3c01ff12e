"""Sort the files of a download into one hand-in per student."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePosixPath

from classlib.errors import CourseError
from classlib.files import digest_files, portable, write_whole
from classlib.files.archive import MAX_FILES, unpack
from classlib.intake.plain import Naming, is_other_work, may_be_work, plain_labels, plain_owner
from classlib.lms import ADAPTERS, PLAIN, adapter
from classlib.lms.model import Files, Label, Owner, Roster

_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class DownloadedFile:
    label: Label
    origin: PurePosixPath
    path: Path


@dataclass(frozen=True)
class StudentFiles:
    pieces: tuple[DownloadedFile, ...]
    earlier: tuple["StudentFiles", ...] = ()
    """The hand-ins before this one, where a download holds them all."""

    @property
    def owner(self) -> Owner:
        return self.pieces[-1].label.owner

    @property
    def time(self) -> str:
        return self.pieces[-1].label.time

    @property
    def attachment(self) -> int:
        return max(piece.label.attachment for piece in self.pieces)

    @cached_property
    def files(self) -> dict[str, DownloadedFile]:
        """By name in the student's folder. A second file of one name gets a folder of its own."""
        files: dict[str, DownloadedFile] = {}
        for number, piece in enumerate(self.pieces, 1):
            name = _inside(piece.label)
            taken = name.casefold() in map(str.casefold, files)
            files[f"{number}/{name}" if taken else name] = piece
        return files

    @property
    def paths(self) -> dict[Path, Path]:
        return {Path(name): piece.path for name, piece in self.files.items()}

    @cached_property
    def digest(self) -> str:
        return digest_files(self.paths)


@dataclass(frozen=True)
class Download:
    kind: str
    hand_ins: tuple[StudentFiles, ...]
    strays: Files
    files: Files  # all of them, but for those of other assignments


def open_download(source: Path, scratch: Path) -> Files:
    """The files of a folder, of a zip (unpacked under `scratch`), or the one file given."""
    if source.is_dir():
        return {source.resolve().name / path: at for path, at in files_under(source).items()}
    if not source.is_file():
        raise CourseError(f"There is no file or folder {source}. Check the path.")
    # Its own name, or else its folder's, may be one that an LMS gave.
    name = PurePosixPath(source.name)
    for path in (name, source.resolve().parent.name / name):
        if _labelled({path: source}, None)[1]:
            return {path: source}
    if source.suffix.lower() != ".zip":
        return {name: source}
    try:
        unpacked = unpack(source, scratch)
    except CourseError as error:
        raise CourseError(f"{error} Nothing was changed. Download it again.") from error
    top = plain_owner(source.name, ())
    return {top / path: at for path, at in sorted(unpacked.items()) if not _is_clutter(path)}


def files_under(folder: Path) -> dict[PurePosixPath, Path]:
    """The folder's files, without what editors and operating systems leave behind."""
    found = {}
    for path in folder.rglob("*"):
        relative = PurePosixPath(path.relative_to(folder).as_posix())
        if _is_clutter(relative):
            continue
        if path.is_symlink():
            raise CourseError(f"{path} is a link. Remove it or put the file itself there.")
        if path.is_file():
            found[relative] = path
        if len(found) > MAX_FILES:
            raise CourseError(f"{folder} holds over {MAX_FILES:,} files. Is it the right folder?")
    return dict(sorted(found.items()))


def sort_download(
    files: Files, naming: Naming, roster: Roster | None, one_notebook: bool, scratch: Path
) -> Download:
    """Group the files by student. `one_notebook` is whether the assignment has only one."""
    kind, labels = _labelled(files, roster)
    if kind == PLAIN:
        files = {origin: at for origin, at in files.items() if not is_other_work(origin, naming)}
        labels = plain_labels(files, naming)
    pieces: dict[str, list[DownloadedFile]] = defaultdict(list)
    for number, (origin, label) in enumerate(labels.items()):
        path = files[origin]
        if label.text is not None:
            write_whole(path := scratch / f".text-{number}", label.text)
        if label.file:
            pieces[label.owner.key].append(DownloadedFile(label, origin, path))
    hand_ins = tuple(_latest(own, one_notebook) for own in pieces.values())
    return Download(kind, hand_ins, {o: at for o, at in files.items() if o not in labels}, files)


def _labelled(files: Files, roster: Roster | None) -> tuple[str, Mapping[PurePosixPath, Label]]:
    """The LMS that named at least half of the files, and its labels."""
    for kind in ADAPTERS:
        labels = adapter(kind).labels(files, roster)
        if labels and 2 * len(labels) >= len(files):
            return kind, labels
    return PLAIN, {}


def _latest(pieces: list[DownloadedFile], one_notebook: bool) -> StudentFiles:
    """A student's last hand-in, with each earlier file that no later one takes the place of."""

    def role(piece: DownloadedFile) -> str:
        name = piece.label.file
        if not may_be_work(name):
            return name.casefold()
        return "" if one_notebook else plain_owner(name, ()).casefold()

    def attempt(piece: DownloadedFile) -> int:
        return piece.label.attempt

    if not all(map(attempt, pieces)):
        return StudentFiles(tuple(pieces))
    steps = [StudentFiles(())]
    for _, together in groupby(sorted(pieces, key=attempt), attempt):
        new = list(together)
        kept = (piece for piece in steps[-1].pieces if role(piece) not in map(role, new))
        if (step := StudentFiles((*kept, *new))).digest != steps[-1].digest:
            steps.append(step)  # the same files again are no later than they were
    return replace(steps[-1], earlier=tuple(steps[1:-1]))


def _inside(label: Label) -> str:
    """A name that any system can hold, and that neither leaves the folder nor sets the time."""
    parts = label.file.split("/")
    unsafe = (".", "..") if label.owner.kind == PLAIN else (".", "..", "timestamp.txt")
    return "/".join(portable(f"uploaded-{p}" if p.lower() in unsafe else p) for p in parts if p)


def _is_clutter(path: PurePosixPath) -> bool:
    return any(part.startswith(".") or part in _CLUTTER for part in path.parts)
