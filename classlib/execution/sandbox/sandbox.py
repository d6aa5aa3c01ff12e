"""The layers put together, as far as this machine has them."""

import os
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from classlib.execution.sandbox import landlock, linux, namespaces, seccomp
from classlib.execution.sandbox.readable import readable
from classlib.execution.sandbox.renaming import rename_by_copying
from classlib.execution.settings import Settings

_SHARED_MEMORY = Path("/dev/shm")
# Enough for the semaphores of `multiprocessing`, and not enough to list what others keep there.
_UNLISTED_FILES = (
    landlock.MAKE_FILE
    | landlock.READ_FILE
    | landlock.WRITE_FILE
    | landlock.TRUNCATE
    | landlock.REMOVE_FILE
)


@dataclass
class Sandbox:
    """The server plans it, the supervisor builds it, and the student's process enters it."""

    readable: list[Path]
    shared_memory: int
    landlock: int
    namespaces: bool
    seccomp: bool
    first_process: subprocess.Popen[bytes] | None = None

    @classmethod
    def plan(cls, settings: Settings) -> Self:
        private = map(Path, [settings.base, *settings.private])
        return cls(
            [*readable(private), settings.packages, *map(Path, settings.shared)],
            settings.limits.disk,
            landlock.version(),
            namespaces.available(settings.home),
            seccomp.available(),
        )

    def missing_guarantees(self) -> list[str]:
        missing = []
        if not self.namespaces:
            missing.append(
                "this host forbids namespaces, so submissions could list running programs "
                "and leave files in /dev/shm, and could not start a server on localhost"
            )
        if not self.namespaces and self.landlock < landlock.SIGNALS:
            missing.append("submissions could send signals to your other programs")
        if not self.namespaces and not self.seccomp:
            missing.append("submissions could use the network, and truncate or chmod your files")
        if not self.seccomp and self.landlock < landlock.UNIX_SOCKETS:
            missing.append("submissions could connect to local services")
        return missing

    def build(self) -> None:
        if self.namespaces:
            self.first_process = namespaces.create()

    def enter(self, scratch: Path) -> None:
        if self.first_process and self.first_process.stdin:
            self.first_process.stdin.close()
            namespaces.furnish(scratch, self.shared_memory)
        linux.drop_privileges()
        allowed = dict.fromkeys(self.readable, landlock.READ) | {
            scratch: landlock.EVERYTHING,
            Path(os.devnull): landlock.EVERYTHING,
            _SHARED_MEMORY: landlock.EVERYTHING if self.namespaces else _UNLISTED_FILES,
        }
        landlock.restrict(allowed, self.landlock, tcp=self.namespaces)
        if self.landlock < landlock.RENAMING:
            rename_by_copying()
        if self.seccomp:
            local = [socket.AF_UNIX] * (self.landlock >= landlock.UNIX_SOCKETS)
            seccomp.restrict(
                local + [socket.AF_INET, socket.AF_INET6] * self.namespaces,
                truncate=self.namespaces or self.landlock >= landlock.TRUNCATION,
                metadata=self.namespaces,
            )

    def empty(self) -> None:
        """Kill everything in the namespaces."""
        if self.first_process:
            self.first_process.kill()
