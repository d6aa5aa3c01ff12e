"""Moving files about, where a student may have chosen their names and kinds."""

import hashlib
import os
import re
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
DEEPEST = 20


def regular_files(
    folder: Path, ignore: tuple[str, ...] = (), links: bool = False
) -> dict[Path, Path]:
    """Each ordinary file by its relative path. Pipes, devices and as a rule links are left out."""

    def walk(place: Path, depth: int) -> Iterator[Path]:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(place) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if any(fnmatch(entry.name, pattern) for pattern in ignore):
                    continue
                if entry.is_file(follow_symlinks=links):
                    yield Path(entry)
                elif entry.is_dir(follow_symlinks=links) and depth < DEEPEST:
                    yield from walk(Path(entry), depth + 1)

    return {path.relative_to(folder): path for path in walk(folder, 0)}


def package_files() -> dict[Path, Path]:
    """classlib itself, without the notebooks that a wheel carries."""
    return regular_files(PACKAGE, ("__pycache__", "course"))


@cache
def package_digest() -> str:
    """A hash of classlib itself. When it changes, work is run and pages are rendered again."""
    return digest_files(package_files())


def portable(name: str) -> str:
    """A file's name that Windows accepts too.

    >>> portable("is it right?.ipynb"), portable("aux.py"), portable("notes.")
    ('is it right_.ipynb', '_aux.py', 'notes_')
    """
    name = re.sub(r'[\x00-\x1f<>:"|?*\\]|[. ]$', "_", name)
    return re.sub(r"(?i)^(?=(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$))", "_", name)


def place_files(files: Mapping[Path, Path], folder: Path) -> None:
    """Copy each file to its relative path in `folder`, in place of whatever is in the way."""
    folder.mkdir(parents=True, exist_ok=True)
    for relative, source in files.items():
        for parent in relative.parents:
            if (folder / parent).is_file():
                (folder / parent).unlink()
        target = folder / relative
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_dir():
            remove_tree(target)
        shutil.copyfile(source, target)
        if os.access(source, os.X_OK):
            target.chmod(0o755)


def copy_files(source: Path, target: Path, most_bytes: float = float("inf")) -> None:
    """Copy the ordinary files that can be read, as far as they fit in `most_bytes`."""
    chosen = {}
    with suppress(PermissionError):
        files = {} if source.is_symlink() else regular_files(source)
        for relative, path in files.items():
            if (size := path.stat().st_size) <= most_bytes and os.access(path, os.R_OK):
                most_bytes -= size
                chosen[relative] = path
    place_files(chosen, target)


def remove_tree(folder: Path) -> None:
    """Remove a folder, even one that was made unreadable or too deep for recursion."""
    waiting = [folder] if folder.is_dir() else []
    hoisted = 0
    while waiting:
        place = waiting.pop()
        with suppress(OSError):
            place.chmod(stat.S_IRWXU)
            for entry in list(os.scandir(place)):
                if not entry.is_dir(follow_symlinks=False):
                    Path(entry).unlink()
                    continue
                hoisted += 1
                Path(entry).chmod(stat.S_IRWXU)
                waiting.append(Path(entry).rename(folder / f".removing-{os.getpid()}-{hoisted}"))
            if place != folder:
                place.rmdir()
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft that then replaces `path` in one step, so a crash leaves no half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, unless it has this content already."""
    data = content if isinstance(content, bytes) else content.encode("utf-8", errors="replace")
    with suppress(OSError):
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return
    with replacing(path) as draft:
        draft.write_bytes(data)


def digest_files(files: Mapping[Path, Path]) -> str:
    """A hash of the files' names and contents."""
    parts = (bytes(name) + b"\0" + digest_file(files[name]) for name in sorted(files))
    return hashlib.sha256(b"".join(parts)).hexdigest()


def digest_file(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def digest(*parts: object) -> str:
    """A hash of values whose `repr` says all about them."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
