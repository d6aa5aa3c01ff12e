"""Files that belong to no student yet wait in grades/NAME/unplaced/."""

import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from classlib.files import digest_files, place_files
from classlib.lms.intake.assign import Stray
from classlib.lms.intake.download import DownloadedFile
from classlib.lms.intake.ledger import Ledger, Unplaced

FOLDER = "unplaced"


def waiting(grades: Path, ledger: Ledger) -> dict[str, Unplaced]:
    """Those that nobody has yet given to a student or deleted."""
    return {path: why for path, why in ledger.unplaced.items() if (grades / FOLDER / path).exists()}


def keep(grades: Path, ledger: Ledger, stray: Stray) -> None:
    """Copy a file there, unless the TF has dealt with this very file before."""
    digest, path = _digest(stray.path), _inside_download(stray.origin)
    if path in ledger.unplaced and ledger.unplaced[path].digest != digest:
        path = f"{digest[:8]}/{path}"
    if path not in ledger.unplaced:
        place_files({Path(path): stray.path}, grades / FOLDER)
    ledger.unplaced[path] = Unplaced(stray.reason, digest, list(stray.candidates))


def release(grades: Path, ledger: Ledger, placed: Iterable[DownloadedFile]) -> None:
    """Remove the copies of files that have now found their student."""
    kept = {
        (grades / FOLDER / path).resolve(): why for path, why in waiting(grades, ledger).items()
    }
    for piece in placed if kept else ():
        twin = (grades / FOLDER / _inside_download(piece.origin)).resolve()
        for copy in {piece.path.resolve(), twin} & kept.keys():
            if copy.exists() and kept[copy].digest == _digest(piece.path):
                copy.unlink()


def describe(name: str, files: Mapping[str, Unplaced]) -> tuple[str, ...]:
    lines = [f"Not placed: {path!r} {why.reason}." for path, why in files.items()]
    if lines:
        lines.append(f"Delete each, or place it: {command(name, 'FILE', 'ID')}")
    return tuple(lines)


def command(name: str, path: str, student: str) -> str:
    kept = f"grades/{name}/{FOLDER}/{path}"
    return shlex.join(["classlib", "grade", name, "--from", kept, "--student", student])


def _inside_download(origin: PurePosixPath) -> str:
    return "/".join(origin.parts[1:]) or origin.name


def _digest(file: Path) -> str:
    return digest_files({Path(): file})
