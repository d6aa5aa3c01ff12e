"""A wheel of the classlib that is running, with one course inside it.

It is written directly, because a course of one's own has no source tree for pip to build.
"""

from base64 import urlsafe_b64encode
from collections.abc import Mapping
from datetime import UTC, datetime
from hashlib import sha256
from importlib import metadata

from classlib.authoring.version import __version__
from classlib.files import package_files
from classlib.handout.zips import zip_bytes


def course_wheel(course: Mapping[str, bytes]) -> tuple[str, bytes]:
    """The wheel's file name and its content. `course` has the files by their paths in it."""
    installed = metadata.distribution("classlib")
    # pip skips a wheel whose version is installed already, so each handout gets one of its own.
    version = f"{__version__}.post{datetime.now(UTC):%Y%m%d%H%M%S%f}"
    fields = [("Metadata-Version", "2.1"), ("Name", "classlib"), ("Version", version)]
    fields.append(("Requires-Python", installed.metadata["Requires-Python"]))
    fields += [("Requires-Dist", each) for each in installed.requires or [] if "extra" not in each]
    about = {
        "METADATA": "".join(f"{name}: {value}\n" for name, value in fields),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
        "LICENSE": installed.read_text("licenses/LICENSE") or installed.read_text("LICENSE") or "",
    }
    info = f"classlib-{version}.dist-info"
    files = {f"classlib/{at.as_posix()}": file.read_bytes() for at, file in package_files().items()}
    files |= {f"classlib/course/{name}": content for name, content in course.items()}
    files |= {f"{info}/{name}": text.encode() for name, text in about.items()}
    record = "".join(f'"{name}",{_hash(data)},{len(data)}\n' for name, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    return f"classlib-{version}-py3-none-any.whl", zip_bytes(files)


def _hash(content: bytes) -> str:
    return "sha256=" + urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
