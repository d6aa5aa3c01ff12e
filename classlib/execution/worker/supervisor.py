"""On Linux: start the student's process, hold it to its limits, and leave nothing behind."""

import os
import resource
import select
import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil

from classlib.execution.limits import Limits
from classlib.execution.sandbox import linux, seccomp
from classlib.execution.sandbox.sandbox import Sandbox
from classlib.execution.settings import Settings
from classlib.execution.steps import Stop
from classlib.execution.worker.session import serve
from classlib.execution.worker.shell import NotebookShell

_EXITING = 0x4  # Linux's PF_EXITING
_SECONDS_TO_DIE = 2
_SECONDS_BETWEEN_LOOKS = 0.2
_BLOCK = 4096


def guard(
    shell: NotebookShell,
    settings: Settings,
    sandbox: Sandbox | None,
    scratch: Path,
    channel: int,
    lifeline: int,
) -> None:
    """Run and watch the student's process.

    Its pid goes down the lifeline, and at the end why it stopped. A byte back interrupts it.
    """
    limits = settings.limits
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    linux.adopt_orphans()
    disk_allowed = _disk(scratch, []) + limits.disk
    if sandbox:
        sandbox.build()
    if (pid := os.fork()) == 0:
        os.close(lifeline)
        os.setsid()
        _set_limits(limits)
        if sandbox:
            sandbox.enter(scratch)
        elif settings.user:
            _become(settings.user, scratch)
        linux.die_with_parent()
        os.set_inheritable(channel, False)
        serve(shell, limits, scratch, channel, os.dup(channel))
    os.close(channel)
    stop = Stop.KILLED
    try:
        os.write(lifeline, pid.to_bytes(4))
        stop = _watch(pid, limits, scratch, disk_allowed, lifeline)
    finally:
        _kill_descendants(pid, sandbox)
        with suppress(OSError):
            os.write(lifeline, stop.name.encode())


def _set_limits(limits: Limits) -> None:
    in_use = psutil.Process().memory_info().data
    for kind, most in [
        (resource.RLIMIT_DATA, in_use + limits.memory),
        (resource.RLIMIT_FSIZE, limits.disk),
        (resource.RLIMIT_CORE, 0),
    ]:
        allowed = resource.getrlimit(kind)[1]
        most = most if allowed == resource.RLIM_INFINITY else min(most, allowed)
        resource.setrlimit(kind, (most, most))


def _become(user: int, scratch: Path) -> None:
    for path in (scratch, *scratch.rglob("*")):
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    linux.drop_privileges()
    seccomp.restrict([], truncate=True, metadata=True)


def _watch(pid: int, limits: Limits, scratch: Path, disk_allowed: int, lifeline: int) -> Stop:
    me = psutil.Process()
    memory_allowed = me.memory_info().rss + limits.memory
    while True:
        told = select.select([lifeline], [], [], _SECONDS_BETWEEN_LOOKS)[0]
        if ended := _ending(pid):
            killed = ended.si_code == os.CLD_KILLED and ended.si_status == signal.SIGKILL
            return Stop.KILLED if killed else Stop.CRASH
        if told and not os.read(lifeline, 1):
            return Stop.CRASH
        if told:
            os.kill(pid, signal.SIGINT)
        family = me.children(recursive=True)
        if len(family) > limits.processes:
            return Stop.PROCESSES
        # Resident sizes count a shared page once for each process, but are far quicker to read.
        if _memory(family, "rss") > memory_allowed and _memory(family, "pss") > memory_allowed:
            return Stop.MEMORY
        if _disk(scratch, family) > disk_allowed:
            return Stop.DISK


def _ending(pid: int) -> "os.waitid_result | None":
    """How it ended, if it has. A dying process closes its channel before it can be waited for."""
    deadline = time.monotonic() + _SECONDS_TO_DIE
    while not (ended := os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)):
        if not _is_dying(pid) or time.monotonic() > deadline:
            break
        time.sleep(0.005)
    return ended


def _is_dying(pid: int) -> bool:
    with suppress(OSError):
        flags = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[6]
        return bool(int(flags) & _EXITING)
    return False


def _memory(family: list[psutil.Process], measure: str) -> int:
    total = 0
    for process in family:
        with suppress(psutil.Error):
            info = process.memory_info() if measure == "rss" else process.memory_full_info()
            total += getattr(info, measure)
    return total


def _disk(scratch: Path, family: list[psutil.Process]) -> int:
    """The size of the scratch folder, and of files that are deleted but still open."""
    sizes = {}
    folders = [scratch, *(Path(f"/proc/{process.pid}/fd") for process in family)]
    while folders:
        folder = folders.pop()
        descriptors = not folder.is_relative_to(scratch)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                with suppress(OSError):
                    status = entry.stat(follow_symlinks=descriptors)
                    if not descriptors or status.st_nlink == 0:
                        sizes[status.st_ino] = max(status.st_blocks * 512, _BLOCK)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(Path(entry))
    return sum(sizes.values())


def _kill_descendants(pid: int, sandbox: Sandbox | None) -> None:
    """Kill all that it started. Orphans come to the supervisor, so none is missed."""
    os.kill(pid, signal.SIGKILL)
    if sandbox:
        sandbox.empty()
    os.waitpid(pid, 0)
    with suppress(ChildProcessError):
        while True:
            if sandbox and sandbox.namespaces:
                os.wait()
            elif os.waitpid(-1, os.WNOHANG)[0] == 0:
                for process in psutil.Process().children(recursive=True):
                    with suppress(psutil.Error):
                        process.kill()
