"""Namespaces: no network but a loopback, no other processes, and a read-only view of the files."""

import fcntl
import os
import socket
import struct
import subprocess
from pathlib import Path

from classlib.execution.sandbox.linux import call

_MOUNT, _IPC, _USER, _PID, _NETWORK = 0x20000, 0x8000000, 0x10000000, 0x20000000, 0x40000000
_NO_SUID_DEVICES_OR_EXEC, _BIND, _RECURSIVE, _PRIVATE = 0xE, 0x1000, 0x4000, 0x40000
_MOUNT_SETATTR, _AT_FDCWD, _AT_RECURSIVE, _READ_ONLY = 442, -100, 0x8000, 1
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def available(scratch: Path) -> bool:
    """Try every step in a throw-away process: hosts forbid different ones."""
    if (pid := os.fork()) == 0:
        failed = 1
        try:
            first = create()
            if (inner := os.fork()) == 0:
                furnish(scratch, 2**20)
                os._exit(0)
            failed = os.waitpid(inner, 0)[1] != 0
            first.kill()
            first.wait()
        finally:
            os._exit(failed)
    return os.waitpid(pid, 0)[1] == 0


def create() -> subprocess.Popen[bytes]:
    """Put the caller's future children in new namespaces. Returns the first process there.

    When it ends, the kernel kills all the others. It is `cat` on a pipe, which costs far less
    than a fork and ends when the caller does.
    """
    user, group = os.geteuid(), os.getegid()
    call("unshare", _USER | _PID | _NETWORK | _IPC)
    Path("/proc/self/setgroups").write_bytes(b"deny")
    Path("/proc/self/uid_map").write_bytes(b"%d %d 1" % (user, user))
    Path("/proc/self/gid_map").write_bytes(b"%d %d 1" % (group, group))
    with socket.socket(type=socket.SOCK_DGRAM) as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    return subprocess.Popen(["cat"], stdin=subprocess.PIPE)


def furnish(scratch: Path, shared_memory: int) -> None:
    """In such a child: make all but `scratch` read-only, with a /proc and /dev/shm of its own."""
    call("unshare", _MOUNT)
    call("mount", None, b"/", None, _RECURSIVE | _PRIVATE, None)
    call("mount", bytes(scratch), bytes(scratch), None, _BIND, None)
    call("mount", b"proc", b"/proc", b"proc", _NO_SUID_DEVICES_OR_EXEC, None)
    _set_attributes(b"/", _AT_RECURSIVE, add=_READ_ONLY)
    _set_attributes(bytes(scratch), 0, remove=_READ_ONLY)
    call("mount", b"tmpfs", b"/dev/shm", b"tmpfs", 0, b"size=%d" % shared_memory)


def _set_attributes(path: bytes, flags: int, add: int = 0, remove: int = 0) -> None:
    attributes = struct.pack("QQQQ", add, remove, 0, 0)
    call("syscall", _MOUNT_SETATTR, _AT_FDCWD, path, flags, attributes, len(attributes))
