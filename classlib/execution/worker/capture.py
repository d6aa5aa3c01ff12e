"""Collect what a cell prints and displays, as notebook outputs."""

import io
import os
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from typing import Any

from classlib.execution.steps import Output

_MOST_TEXT = 100_000
_MOST_OUTPUTS = 500
_CUT = "\n... Output truncated ...\n"
_STANDARD_LIBRARY = (sysconfig.get_path("stdlib"), "<frozen")


class Capture:
    def __init__(self, most: int, is_staff: Callable[[str], bool]) -> None:
        self._most, self._is_staff = most, is_staff
        self._pid = os.getpid()
        # Subprocesses and C code write to the descriptors, which no Python stream sees.
        self._low_level = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        for descriptor in (1, 2):
            os.dup2(self._low_level.fileno(), descriptor)
        sys.stdout, sys.stderr = _Stream("stdout", 1, self), _Stream("stderr", 2, self)
        self.complaint = ""
        self._clear_at_next = False
        self.clear()

    def clear(self, wait: bool = False) -> None:
        self._clear_at_next = wait
        if not wait:
            self._outputs: list[Output] = []
            self._room, self._room_for_text = self._most, _MOST_TEXT

    def add(self, output: Output, size: int = 0) -> None:
        if self._clear_at_next:
            self.clear()
        if size <= self._room and len(self._outputs) < _MOST_OUTPUTS:
            self._room -= size
            self._outputs.append(output)

    def update(self, output: Output, size: int) -> None:
        """Replace what an earlier `display` in this cell showed under the same id."""
        for index, shown in enumerate(self._outputs):
            if shown.get("display_id") == output["display_id"] and size <= self._room:
                self._outputs[index] = output

    def write(self, name: str, descriptor: int, text: str) -> None:
        if os.getpid() != self._pid:
            os.write(descriptor, text.encode(errors="replace"))
            return
        if name == "stderr" and len(self.complaint) < _MOST_TEXT and self._staff_is_writing():
            self.complaint += text[:_MOST_TEXT]
        if self._clear_at_next:
            self.clear()
        if self._room_for_text <= 0 or not text:
            return
        if len(text) >= self._room_for_text:
            text = text[: self._room_for_text] + _CUT
        self._room_for_text -= len(text)
        if self._outputs and self._outputs[-1].get("name") == name:
            self._outputs[-1]["text"] += text
        else:
            self.add({"output_type": "stream", "name": name, "text": text})

    def take(self) -> tuple[list[Output], str]:
        """The outputs, and what staff's code wrote to stderr, since the last call."""
        self._low_level.seek(0)
        if written := self._low_level.read(_MOST_TEXT):
            self.write("stdout", 1, written.decode(errors="replace"))
            self._low_level.truncate(0)
        taken = self._outputs, self.complaint
        self.complaint = ""
        self.clear()
        return taken

    def _staff_is_writing(self) -> bool:
        """Whether the nearest caller outside the standard library is staff's, warnings aside."""
        frame: Any = sys._getframe(3)
        while frame:
            file, module = frame.f_code.co_filename, frame.f_globals.get("__name__")
            if module in ("warnings", "_py_warnings"):
                return False
            if "site-packages" in file or not file.startswith(_STANDARD_LIBRARY):
                return self._is_staff(file) or module == "IPython.core.magics.script"
            frame = frame.f_back
        return False


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, descriptor: int, capture: Capture) -> None:
        self.name, self._descriptor, self._capture = name, descriptor, capture

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._capture.write(self.name, self._descriptor, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        """Stay open, for later cells."""
