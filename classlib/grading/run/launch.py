"""Start and end the student's process: by fork on Linux, and as a new Python elsewhere."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

import psutil

from classlib.errors import CourseError
from classlib.grading.run.settings import Settings
from classlib.grading.run.steps import Stop

UNCONFINED = "--unconfined: submissions could read and write your files, and use the network"


class Process:
    reader: IO[bytes]
    writer: IO[bytes]
    on_end: Callable[[], None] = staticmethod(lambda: None)

    def __init__(self, settings: Settings, pid: int) -> None:
        self._settings, self._pid = settings, pid

    def log(self) -> str:
        return _log(self._settings)

    def seconds_queued(self) -> float:
        """How long it has waited for a processor, where the system says."""
        try:
            return int(Path(f"/proc/{self._pid}/schedstat").read_bytes().split()[1]) / 1e9
        except OSError:
            return 0

    def interrupt(self) -> None:
        raise NotImplementedError

    def end(self) -> Stop:
        """Kill it and all that it started. Returns why it had died, supposing that it had."""
        raise NotImplementedError


class Forker:
    """Asks a server, which has done the imports, for a copy of itself."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, settings.log.open("wb") as log:
            self._server = _popen(settings, [], stdin=theirs.fileno(), stdout=log, stderr=log)
        self._lock = threading.Lock()
        self._missing: list[str] | None = None

    def missing_guarantees(self) -> list[str]:
        """Waits for the server, whose first message this is."""
        with self._lock:
            if self._missing is None:
                if not (message := self._control.recv(2**16)):
                    raise _server_error(self._settings)
                self._missing = json.loads(message)
        return self._missing if self._settings.confined else [UNCONFINED]

    def start(self, scratch: Path) -> Process:
        self.missing_guarantees()
        (channel, its_channel), (lifeline, its_lifeline) = socket.socketpair(), socket.socketpair()
        with its_channel, its_lifeline, suppress(ConnectionError):
            ends = [its_channel.fileno(), its_lifeline.fileno()]
            socket.send_fds(self._control, [bytes(scratch)], ends)
        with channel:
            return _Forked(self._settings, channel, lifeline)

    def close(self) -> None:
        self._control.close()
        self._server.kill()
        self._server.wait()


class _Forked(Process):
    """Its warden ends it when the lifeline closes, so also when the grader itself is killed."""

    def __init__(self, settings: Settings, channel: socket.socket, lifeline: socket.socket) -> None:
        self._lifeline = lifeline
        if not (pid := lifeline.recv(4, socket.MSG_WAITALL)):
            lifeline.close()
            raise _server_error(settings)
        super().__init__(settings, int.from_bytes(pid))
        self.reader, self.writer = channel.makefile("rb"), channel.makefile("wb")

    def interrupt(self) -> None:
        with suppress(OSError):
            self._lifeline.send(b"!")

    def end(self) -> Stop:
        self.on_end()
        with self._lifeline, suppress(OSError, KeyError):
            self._lifeline.shutdown(socket.SHUT_WR)
            return Stop[self._lifeline.recv(64).decode()]
        return Stop.KILLED


class Spawner:
    """Starts a new Python for each run, with no confinement."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def missing_guarantees(self) -> list[str]:
        return [UNCONFINED, "on this system, memory, processes and disk use were not limited"]

    def start(self, scratch: Path) -> Process:
        return _Spawned(self._settings, scratch)

    def close(self) -> None:
        pass


class _Spawned(Process):
    def __init__(self, settings: Settings, scratch: Path) -> None:
        with settings.log.open("ab") as log:
            pipe = subprocess.PIPE
            self._child = _popen(settings, [str(scratch)], stdin=pipe, stdout=pipe, stderr=log)
        super().__init__(settings, self._child.pid)
        self.reader = cast(IO[bytes], self._child.stdout)
        self.writer = cast(IO[bytes], self._child.stdin)

    def interrupt(self) -> None:
        self._child.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)

    def end(self) -> Stop:
        self.on_end()
        with suppress(psutil.Error):
            for descendant in psutil.Process(self._pid).children(recursive=True):
                with suppress(psutil.Error):
                    descendant.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()
        return Stop.CRASH


def _popen(
    settings: Settings, arguments: list[str], stdin: int, stdout: int | IO[bytes], stderr: IO[bytes]
) -> subprocess.Popen[bytes]:
    # In a session of its own, Ctrl-C at the terminal cannot look like a student's error.
    return subprocess.Popen(
        settings.command() + arguments,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=settings.home,
        env=settings.environment(),
        start_new_session=True,
    )


def _log(settings: Settings) -> str:
    return settings.log.read_text(encoding="utf-8", errors="replace")[-2000:]


def _server_error(settings: Settings) -> CourseError:
    return CourseError(f"The process that runs notebooks has stopped. Run again.\n{_log(settings)}")
