"""Start and end the student's process: by fork on Linux, and as a new Python elsewhere."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

import psutil

from classlib.errors import CourseError
from classlib.execution.settings import Site
from classlib.execution.steps import Stop
from classlib.files import remove_tree


class Server:
    """The far side of a runner. Started early, it runs `imports` while the grader loads."""

    def __init__(self, imports: Iterable[str] = ()) -> None:
        self.base = Path(tempfile.mkdtemp(prefix="classlib-")).resolve()
        site = Site(str(self.base))
        site.lay_out([*imports])
        self.launcher = Forker(site) if sys.platform == "linux" else Spawner(site)

    def close(self) -> None:
        self.launcher.close()
        remove_tree(self.base)


class Process:
    reader: IO[bytes]
    writer: IO[bytes]
    on_end: Callable[[], None] = staticmethod(lambda: None)

    def __init__(self, site: Site, pid: int) -> None:
        self._site, self._pid = site, pid

    def log(self) -> str:
        return _log(self._site)

    def seconds_queued(self) -> float:
        """How long it has waited for a processor, where the system says."""
        try:
            return int(Path(f"/proc/{self._pid}/schedstat").read_bytes().split()[1]) / 1e9
        except OSError:
            return 0

    def interrupt(self) -> None:
        raise NotImplementedError

    def end(self) -> Stop:
        """Kill it and all that it started, and return the cause in case it was already dead."""
        raise NotImplementedError


class Forker:
    """Asks a server, which has done the imports, for a copy of itself."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, site.log.open("wb") as log:
            self._server = _popen(site, [], stdin=theirs.fileno(), stdout=log, stderr=log)
        self._lock = threading.Lock()
        self._missing: list[str] | None = None

    def begin(self) -> None:
        """Tell the server that its settings are written."""
        with suppress(ConnectionError):
            self._control.send(b"!")

    def missing_guarantees(self) -> list[str]:
        """What confinement cannot promise here. It waits for the server to say."""
        with self._lock:
            if self._missing is None:
                try:
                    self._missing = json.loads(self._control.recv(2**16))
                except (ConnectionError, ValueError):
                    raise _server_error(self._site) from None
        return self._missing

    def start(self, scratch: Path) -> Process:
        self.missing_guarantees()
        (channel, its_channel), (lifeline, its_lifeline) = socket.socketpair(), socket.socketpair()
        with its_channel, its_lifeline, suppress(ConnectionError):
            ends = [its_channel.fileno(), its_lifeline.fileno()]
            socket.send_fds(self._control, [bytes(scratch)], ends)
        with channel:
            return _Forked(self._site, channel, lifeline)

    def close(self) -> None:
        self._control.close()
        self._server.kill()
        self._server.wait()


class _Forked(Process):
    """Its supervisor ends it when the lifeline closes, so also when the grader itself is killed."""

    def __init__(self, site: Site, channel: socket.socket, lifeline: socket.socket) -> None:
        self._lifeline = lifeline
        if not (pid := lifeline.recv(4, socket.MSG_WAITALL)):
            lifeline.close()
            raise _server_error(site)
        super().__init__(site, int.from_bytes(pid))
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

    def __init__(self, site: Site) -> None:
        self._site = site

    def begin(self) -> None:
        pass

    def missing_guarantees(self) -> list[str]:
        return ["on this system, memory, processes and disk use were not limited"]

    def start(self, scratch: Path) -> Process:
        return _Spawned(self._site, scratch)

    def close(self) -> None:
        pass


class _Spawned(Process):
    def __init__(self, site: Site, scratch: Path) -> None:
        with site.log.open("ab") as log:
            pipe = subprocess.PIPE
            self._child = _popen(site, [str(scratch)], stdin=pipe, stdout=pipe, stderr=log)
        super().__init__(site, self._child.pid)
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
    site: Site, arguments: list[str], stdin: int, stdout: int | IO[bytes], stderr: IO[bytes]
) -> subprocess.Popen[bytes]:
    # In a session of its own, Ctrl-C at the terminal cannot look like a student's error.
    return subprocess.Popen(
        site.command() + arguments,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=site.home,
        env=site.environment(),
        start_new_session=True,
    )


def _log(site: Site) -> str:
    return site.log.read_text(encoding="utf-8", errors="replace")[-2000:]


def _server_error(site: Site) -> CourseError:
    return CourseError(f"The process that runs notebooks has stopped. Run again.\n{_log(site)}")
