"""Pictures that a student handed in, made light enough to embed in a page."""

import base64
import io
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from PIL import Image, ImageOps

from classlib.assignment.model import Assignment
from classlib.grading.collect import Unmarkable
from classlib.grading.collect.finding import find_notebooks, submitted_files

_KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_KINDS[".svg"] = "svg+xml"  # shown in an <img>, where no script runs
_MOST_PICTURES = 20
_LIGHT_BYTES, _MOST_BYTES = 300_000, 30_000_000
_LONGEST_SIDE, _MOST_PIXELS = 1600, 80_000_000


def handed_in_pictures(
    folder: Path, assignment: Assignment, graded: Sequence[str]
) -> dict[str, str]:
    """Each picture file as a data URI, by its path from the `graded` notebooks.

    Files that a run wrote are left out, since they could show a hidden test's inputs.
    """
    files = submitted_files(folder, assignment)
    with tempfile.TemporaryDirectory() if _has_zip(files) else nullcontext() as scratch:
        if scratch and graded:
            with suppress(Unmarkable):
                files = find_notebooks(folder, assignment, Path(scratch), graded).data
        return picture_uris({n: path for n, path in files.items() if n not in assignment.data})


def picture_uris(files: dict[Path, Path]) -> dict[str, str]:
    """The pictures among these files, as data URIs."""
    pictures = (name for name in files if name.suffix.lower() in _KINDS)
    names = [name for name in pictures if files[name].stat().st_size <= _MOST_BYTES]
    return {
        name.as_posix(): _uri(f"image/{_KINDS[name.suffix.lower()]}", files[name].read_bytes())
        for name in names[:_MOST_PICTURES]
    }


def light_uri(mime: str, encoded: str) -> str:
    """A data URI for a picture in base 64."""
    with suppress(ValueError):
        if len(encoded) > _LIGHT_BYTES:
            return _uri(mime, base64.b64decode(encoded))
    return f"data:{mime};base64,{encoded}"


def _has_zip(files: dict[Path, Path]) -> bool:
    return any(name.suffix.lower() == ".zip" for name in files)


def _uri(mime: str, content: bytes) -> str:
    """A photograph from a phone is scaled down. What cannot be read is left to the browser."""
    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        if len(content) > _LIGHT_BYTES:
            picture = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
            if picture.width * picture.height <= _MOST_PIXELS:
                picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
                ImageOps.exif_transpose(picture).save(small := io.BytesIO(), "WEBP", method=0)
                mime, content = "image/webp", small.getvalue()
    return f"data:{mime};base64,{base64.b64encode(content).decode()}"
