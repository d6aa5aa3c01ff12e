"""Run a notebook's steps to the end, whatever any one of them does."""

import errno
import json
import os
import queue
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

import msgspec

from classlib.errors import CourseError
from classlib.execution.launch import Process, Server
from classlib.execution.limits import MB, Limits
from classlib.execution.settings import WORK, Settings
from classlib.execution.shared_data import SharedData
from classlib.execution.steps import CellResult, Step, Stop
from classlib.files import copy_files, remove_tree

MOST_RESTARTS = 8
_SECONDS_TO_OBEY_INTERRUPT = 2
_TICK = 0.1
_UNCONFINED = "--unconfined: submissions could read and write your files, and use the network"


class RunAlone(Exception):
    """A step stopped for a reason that other runs could have caused."""


class Unrunnable(Exception):
    """So many steps took the process down that the run was given up."""


class Runner:
    """A context manager whose `run` may be called from several threads at once.

    Parameters
    ----------
    imports
        Import statements to run once, so that each run finds the modules loaded.
    setups
        The set-up code of classlib checks, also run once, among a copy of the files in `data`.
    private
        Folders that stay unreadable even if they lie inside the Python installation.
    user
        For root on Linux, when not `confined`: the id of a user to run the steps as, offline.
    server
        One that was started early. The runner closes it.
    """

    def __init__(
        self,
        limits: Limits,
        *,
        confined: bool = True,
        imports: Iterable[str] = (),
        setups: Iterable[str] = (),
        data: dict[Path, Path] | None = None,
        private: Iterable[Path] = (),
        shared: SharedData | None = None,
        user: int | None = None,
        server: Server | None = None,
    ) -> None:
        self._limits, self._confined = limits, confined
        self._server = server or Server()
        self._base, self._launcher = self._server.base, self._server.launcher
        shared = shared or SharedData()
        self._scratches = shared.link_under(self._base)
        settings = Settings(
            *(str(self._base), limits, confined, [*imports], [*setups], [*map(str, private)], user),
            shared=[*map(str, shared.resolved())],
            scratches=str(self._scratches),
        )
        settings.write(data or {})
        self._launcher.begin()
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()
        self._server.close()

    def cancel(self) -> None:
        """Make every run, now or later, raise a `CourseError`."""
        self._closed.set()

    def missing_guarantees(self) -> list[str]:
        """What confinement cannot promise on this machine."""
        return [_UNCONFINED] * (not self._confined) + self._launcher.missing_guarantees()

    def folder(self) -> Path:
        """A new folder that lasts no longer than the runner."""
        return Path(tempfile.mkdtemp(dir=self._scratches))

    def run(
        self, steps: Sequence[Step], folder: Path, *, alone: bool = True, keep: bool = False
    ) -> list[CellResult]:
        """Run the steps among a copy of the files in `folder`; `keep` copies back what they wrote.

        When a step takes the process down, the run starts again without it. Unless the caller
        promises that this run is `alone`, a time-out raises `RunAlone`.
        """
        lost: dict[int, Stop] = {}
        while len(lost) <= MOST_RESTARTS:
            scratch = self.folder()
            try:
                copy_files(folder, scratch / WORK)
                ran, fatal = self._attempt(steps, scratch, lost, alone)
                self._require_room(ran)
                if fatal is None:
                    if keep:
                        copy_files(scratch / WORK, folder, most_bytes=self._limits.disk)
                    return ran
                lost[len(ran)] = fatal
            finally:
                remove_tree(scratch)
        raise Unrunnable(f"More than {MOST_RESTARTS} cells took Python down")

    def _require_room(self, ran: list[CellResult]) -> None:
        """A cell that failed on a full disk says nothing about its author."""
        if any(step.failure for step in ran) and shutil.disk_usage(self._base).free < MB:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self._base))

    def _attempt(
        self, steps: Sequence[Step], scratch: Path, lost: dict[int, Stop], alone: bool
    ) -> tuple[list[CellResult], Stop | None]:
        """The steps that ran, and why the next one ended the process, if it did."""
        ran: list[CellResult] = []
        process = self._launcher.start(scratch)
        try:
            talk = _Conversation(process, self._limits, self._closed)
            for number, step in enumerate(steps):
                is_idle = number in lost or not (step.code or step.probes)
                reply = (
                    CellResult(stop=lost.get(number)) if is_idle else talk.ask(number, step, alone)
                )
                if not isinstance(reply, CellResult):
                    break
                ran.append(reply)
            else:
                return ran, None
        finally:
            seen_by_supervisor = process.end()
        stop = reply or seen_by_supervisor
        if stop is Stop.KILLED and not alone:
            raise RunAlone
        return ran, stop


class _Conversation:
    """One line of JSON each way for each step, so no cell can read a later test."""

    def __init__(self, process: Process, limits: Limits, closed: threading.Event) -> None:
        self._process, self._limits, self._closed = process, limits, closed
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # A process may neither read nor write, so the blocking calls have a thread of their own.
        threading.Thread(target=self._relay, daemon=True).start()
        process.on_end = lambda: self._requests.put(b"")
        if self._wait(600) != b"ready\n":
            raise CourseError(f"The process that runs notebooks did not start.\n{process.log()}")

    def ask(self, number: int, step: Step, alone: bool) -> CellResult | Stop | None:
        """Run one step. Returns its result, or else why the process cannot go on, if known."""
        request = json.dumps({"number": number, **vars(step)}, default=vars)
        self._requests.put(request.encode() + b"\n")
        line = self._wait(self._limits.seconds)
        if line is not None:
            return _decode(line, number)
        if not alone:
            raise RunAlone
        self._process.interrupt()
        reply = _decode(self._wait(_SECONDS_TO_OBEY_INTERRUPT) or b"", number)
        return replace(reply, stop=Stop.TIME) if isinstance(reply, CellResult) else Stop.TIME

    def _relay(self) -> None:
        longest = 8 * self._limits.output  # JSON spends up to six bytes on a character
        with suppress(OSError, ValueError), self._process.reader, self._process.writer:
            while True:
                self._replies.put(self._process.reader.readline(longest))
                if not (request := self._requests.get()):
                    break
                self._process.writer.write(request)
                self._process.writer.flush()
        self._replies.put(b"")

    def _wait(self, seconds: float) -> bytes | None:
        """The next line, or None once the process has had that long to itself."""
        used, then, queued = 0.0, time.monotonic(), self._process.seconds_queued()
        while used < seconds:
            if self._closed.is_set():
                raise CourseError("The run was cancelled.")
            with suppress(queue.Empty):
                return self._replies.get(timeout=_TICK)
            now, now_queued = time.monotonic(), self._process.seconds_queued()
            # A long gap means that the machine stalled or slept, which is not the cell's doing.
            gap = min(now - then, 10 * _TICK)
            used += max(gap - max(now_queued - queued, 0), gap / 20)
            then, queued = now, now_queued
        return None


def _decode(line: bytes, number: int) -> CellResult | Stop | None:
    try:
        reply = json.loads(line)
        if reply["number"] != number:
            return None
        if "fatal" in reply:
            return Stop[reply["fatal"]]
        return msgspec.convert(reply | {"stop": None}, CellResult)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return None
