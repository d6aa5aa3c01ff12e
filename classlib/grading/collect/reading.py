"""Read a file as a notebook, trusting nothing about it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.utils import compute_checksum

from classlib.assignment.added import without_added
from classlib.execution.limits import MB

MOST_BYTES = 50 * MB
MOST_CELLS = 2000


class UnreadableNotebook(Exception):
    """Completes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class SavedCell:
    kind: str
    text: str
    id: str
    metadata: dict[str, Any]
    attachments: dict[str, Any]
    outputs: list[dict[str, Any]]
    was_run: bool

    @property
    def worked(self) -> bool:
        """Whether it ran with no error where the student last ran it."""
        return self.was_run and all(out.get("output_type") != "error" for out in self.outputs)

    @property
    def shown(self) -> str:
        """The text of its saved outputs, errors included."""
        parts = (
            text_of(out.get("text") or _of_type(dict, out.get("data")).get("text/plain"))
            or f"{out.get('ename', '')}: {out.get('evalue', '')}"
            for out in self.outputs
        )
        return "\n".join(parts)

    @property
    def is_as_released(self) -> bool:
        """Whether it matches the checksum that it was released with, in whichever release."""
        cell = {
            "source": self.text,
            "cell_type": self.kind,
            "metadata": {"nbgrader": self.nbgrader},
        }
        with suppress(KeyError, TypeError, ValueError, RecursionError):
            return compute_checksum(nbformat.from_dict(cell)) == self.nbgrader["checksum"]
        return False

    @property
    def nbgrader(self) -> dict[str, Any]:
        return _of_type(dict, self.metadata.get("nbgrader"))

    @property
    def grade_id(self) -> str:
        return _of_type(str, self.nbgrader.get("grade_id"))

    @property
    def tags(self) -> list[Any]:
        return _of_type(list, self.metadata.get("tags"))


@dataclass(frozen=True)
class SavedNotebook:
    cells: tuple[SavedCell, ...]
    document: dict[str, Any]
    """All of the file, as JSON."""
    quirks: tuple[str, ...]

    @property
    def kernel(self) -> str:
        metadata = _of_type(dict, self.document.get("metadata"))
        return _of_type(str, _of_type(dict, metadata.get("kernelspec")).get("name"))


def read_notebook(path: Path) -> SavedNotebook:
    if (size := path.stat().st_size) > MOST_BYTES:
        raise UnreadableNotebook(
            f"is {size // MB} MB, past the size limit of {MOST_BYTES // MB} MB"
        )
    data = path.read_bytes()
    document = _document(data)
    if len(document["cells"]) > MOST_CELLS:
        raise UnreadableNotebook(f"has more than {MOST_CELLS} cells, which is the limit")
    cells = tuple(map(_cell, document["cells"]))
    if _has_conflict("\n".join(cell.text for cell in cells)):
        raise UnreadableNotebook("has git conflict markers in its cells")
    quirks = {
        "a byte-order mark": data.startswith(b"\xef\xbb\xbf"),
        "Windows line endings": b"\r\n" in data
        or any("\r\n" in text_of(cell["source"]) for cell in document["cells"]),
    }
    return SavedNotebook(cells, document, tuple(quirk for quirk in quirks if quirks[quirk]))


def text_of(value: Any) -> str:
    """A notebook stores text whole or as a list of lines. Half a surrogate pair becomes `?`."""
    parts = value if isinstance(value, list) else [value]
    return (
        "".join(part for part in parts if isinstance(part, str)).encode(errors="replace").decode()
    )


def _document(data: bytes) -> dict[str, Any]:
    if not data.strip():
        raise UnreadableNotebook("is empty")
    if data.startswith((b"%PDF", b"PK\3\4")):
        raise UnreadableNotebook(
            f"is a {'PDF' if data.startswith(b'%') else 'zip'}, not a notebook"
        )
    try:
        text = data.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise UnreadableNotebook("is not UTF-8 text") from None
    try:
        document = json.loads(text)
        if "worksheets" in document:
            document = nbformat.reads(text, as_version=4)
        if all(isinstance(cell["source"], str | list) for cell in document["cells"]):
            return {**document, "cells": list(document["cells"])}
    except RecursionError:
        raise UnreadableNotebook("is nested too deeply to be a notebook") from None
    except json.JSONDecodeError as error:
        if _has_conflict(text):
            raise UnreadableNotebook("has git conflict markers") from None
        if text.startswith("{"):
            raise UnreadableNotebook(f"is cut off or damaged at line {error.lineno}") from None
        kind = "an HTML page" if text.startswith("<") else "plain text or a Python script"
        raise UnreadableNotebook(f"is {kind}, not a notebook") from None
    except Exception:  # JSON of any other shape
        pass
    raise UnreadableNotebook("is not a notebook")


def _has_conflict(text: str) -> bool:
    starts, ends = (re.search(rf"(?m)^(.{{0,30}}[`>])?{sign}{{7}} ", text) for sign in "<>")
    return bool(starts and ends)


def _cell(cell: dict[str, Any]) -> SavedCell:
    metadata = _of_type(dict, cell.get("metadata"))
    return SavedCell(
        "code" if cell.get("cell_type") == "code" else "markdown",
        without_added(re.sub(r"\r\n?", "\n", text_of(cell["source"]))),
        _of_type(str, cell.get("id")),
        metadata,
        _of_type(dict, cell.get("attachments")),
        [output for output in _of_type(list, cell.get("outputs")) if isinstance(output, dict)],
        bool(cell.get("execution_count") or metadata.get("executionInfo")),  # the second is Colab's
    )


def _of_type(kind: type, value: Any) -> Any:
    return value if isinstance(value, kind) else kind()
