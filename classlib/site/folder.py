"""Write the site, replacing only files that an earlier `publish` wrote and nobody changed."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from classlib.errors import CourseError
from classlib.files import write_whole

RECORD = ".published"


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    record = folder / RECORD
    before = set(record.read_text(encoding="utf-8").splitlines()) if record.exists() else set()
    after = {_entry(name, content) for name, content in files.items()}
    known = before | after

    def ours(name: str) -> bool:
        path = folder / name
        inside = path.resolve().is_relative_to(folder.resolve())
        return inside and path.is_file() and _entry(name, path.read_bytes()) in known

    for name in files:
        if (folder / name).exists() and not ours(name):
            raise CourseError(
                f"{folder / name} was not written by `classlib publish`, or has been edited "
                "since. Move it away, or publish to another folder with --to."
            )
    # Recorded first, so that the next run knows the files of an interrupted one.
    write_whole(record, _lines(known))
    for name, content in files.items():
        write_whole(folder / name, content)
    for name in {entry.partition("  ")[2] for entry in before} - files.keys():
        if ours(name):
            (folder / name).unlink()
            if not any((folder / name).parent.iterdir()):
                (folder / name).parent.rmdir()
    write_whole(record, _lines(after))


def _entry(name: str, content: bytes) -> str:
    return f"{sha256(content).hexdigest()}  {name}"


def _lines(entries: Iterable[str]) -> bytes:
    return "".join(f"{entry}\n" for entry in sorted(entries)).encode()
