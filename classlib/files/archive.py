"""Unpack a zip that someone else made."""

import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from classlib.errors import CourseError
from classlib.files import portable

MAX_BYTES = 4 * 2**30
MAX_FILES = 50_000
MAX_DEPTH = 20
MAX_NAME_BYTES = 255

# zipfile bounds its output per read only for these, so the others could fill the memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_PASSWORD, _UTF8 = 0x1, 0x800
_NEXT_ENTRY = b"PK\x01\x02"


def unpack(
    zip_path: Path, into: Path, max_bytes: int = MAX_BYTES, max_files: int = MAX_FILES
) -> dict[PurePosixPath, Path]:
    """Write the zip's files under the scratch folder `into`, and return where each one went.

    Every entry is vetted before the first is written. Damage shows only while reading, so after
    a `CourseError` the caller discards `into`.
    """
    try:
        with zip_path.open("rb") as stream, zipfile.ZipFile(stream) as archive:
            # A damaged length makes one entry swallow the next, which zipfile does not notice.
            if any(_NEXT_ENTRY in entry.comment + entry.extra for entry in archive.infolist()):
                raise zipfile.BadZipFile("its list of files is broken")
            entries = [entry for entry in archive.infolist() if not _is_folder(entry)]
            if fault := _fault(entries, max_bytes, max_files):
                raise CourseError(f"{zip_path.name} was not unpacked: {fault}.")
            places = _places(map(_path, entries))
            return {_path(e): _extract(archive, e, into / places[_path(e)]) for e in entries}
    except _DAMAGE as error:
        raise CourseError(f"{zip_path.name} is damaged or is not a zip ({error}).") from error


def _places(paths: Iterable[PurePosixPath]) -> dict[PurePosixPath, PurePosixPath]:
    """For each file and folder, a portable path that differs from the rest in more than case."""
    places, alike = {PurePosixPath(): PurePosixPath()}, Counter[str]()
    for path in (step for file in paths for step in [*reversed(file.parents), file]):
        if path not in places:
            place = places[path.parent] / portable(path.name)
            while seen := alike[key := unicodedata.normalize("NFC", str(place)).casefold()]:
                alike[key] += 1
                place = place.with_stem(f"{place.stem[:50]} ({seen + 1})")
            places[path], alike[key] = place, 1
    return places


def _is_folder(entry: zipfile.ZipInfo) -> bool:
    return entry.filename.endswith(("/", "\\")) and not entry.file_size


def _path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    # macOS and many servers write names in UTF-8 without setting the flag that says so.
    with suppress(UnicodeError):
        name = name if entry.flag_bits & _UTF8 else name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))


def _fault(entries: list[zipfile.ZipInfo], max_bytes: int, max_files: int) -> str:
    if len(entries) > max_files:
        return f"it holds {len(entries):,} files, and the limit is {max_files:,}"
    # zipfile stops at an entry's declared size, so a false one is damage and not a way round.
    if (size := sum(entry.file_size for entry in entries)) > max_bytes:
        return f"it unpacks to {size / 2**20:,.0f} MB, and the limit is {max_bytes / 2**20:,.0f} MB"
    for entry in entries:
        if fault := _entry_fault(entry):
            return f"{entry.filename[:200]!r} {fault}"
    seen = {folder for entry in entries for folder in _path(entry).parents}
    for path in map(_path, entries):
        if path in seen:
            return f"{str(path)!r} is in it twice"
        seen.add(path)
    return ""


def _entry_fault(entry: zipfile.ZipInfo) -> str:
    path = _path(entry)
    if ".." in path.parts or PureWindowsPath(entry.filename).anchor:
        return "points outside the zip"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "is a link"
    if entry.flag_bits & _PASSWORD:
        return "needs a password"
    if entry.compress_type not in _METHODS:
        return "is packed by an unusual method (unpack it yourself, and use the folder)"
    if entry.header_offset < 0:
        return "has lost its beginning"
    if len(path.parts) > MAX_DEPTH:
        return f"is more than {MAX_DEPTH} folders deep"
    if any(len(part.encode()) > MAX_NAME_BYTES for part in path.parts):
        return "has too long a name"
    return ""


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(entry) as packed, target.open("xb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
    return target
