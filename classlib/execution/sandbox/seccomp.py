"""A seccomp filter for what Landlock leaves open. See seccomp(2)."""

import ctypes
import errno
import os
import platform
import socket
import struct
from collections.abc import Collection
from typing import NamedTuple

from classlib.execution.sandbox.linux import call

_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_REFUSE = _ERRNO | errno.EACCES
_OTHER_CALLING_CONVENTION = 0x40000000
_SOCKET_TYPE = 0xF

Program = list[tuple[int, int, int, int]]


class _Calls(NamedTuple):
    """One kind of processor's audit code, and its numbers for system calls."""

    architecture: int
    socket: int
    socketpair: int
    truncate: int
    opens: dict[int, int]
    """For each, which argument holds the flags."""
    keyring: tuple[int, ...]
    metadata: tuple[int, ...]
    """Those that change a file's mode, owner, times or attributes."""


_MACHINES = {
    "x86_64": _Calls(
        architecture=0xC000003E,
        socket=41,
        socketpair=53,
        truncate=76,
        opens={2: 1, 257: 2},
        keyring=(248, 249, 250),
        metadata=(90, 91, 92, 93, 94, 132, 188, 189, 190, 197, 198, 199, 235, 260, 261, 268, 280),
    ),
    "aarch64": _Calls(
        architecture=0xC00000B7,
        socket=198,
        socketpair=199,
        truncate=45,
        opens={56: 2},
        keyring=(217, 218, 219),
        metadata=(5, 6, 7, 14, 15, 16, 52, 53, 54, 55, 88),
    ),
}
_IO_URING_SETUP, _OPENAT2 = 425, 437
_NEWER_METADATA_CALLS = (452, 463, 466, 469)


def available() -> bool:
    return platform.machine() in _MACHINES and struct.calcsize("P") == 8


def restrict(families: Collection[int], *, truncate: bool, metadata: bool) -> None:
    """Refuse the keyring, sockets of other `families`, and each of the two that is False.

    A change to a file's metadata is skipped and reported as done, since copying a file makes one.
    """
    calls = _MACHINES[platform.machine()]
    rules = dict.fromkeys([_IO_URING_SETUP, *calls.keyring], _always(_REFUSE))
    rules[calls.socket] = _only(0, families)
    if socket.AF_UNIX not in families:
        # Either end of a pair of datagram sockets could send to any other address.
        rules[calls.socketpair] = _only(
            1, [socket.SOCK_STREAM, socket.SOCK_SEQPACKET], _SOCKET_TYPE
        )
    if not truncate:
        rules[calls.truncate] = _always(_REFUSE)
        # O_TRUNC empties a file even if it is not opened for writing, which Landlock would refuse.
        harmless = [*range(os.O_ACCMODE + 1), os.O_TRUNC | os.O_WRONLY, os.O_TRUNC | os.O_RDWR]
        for number, flags in calls.opens.items():
            rules[number] = _only(flags, harmless, os.O_TRUNC | os.O_ACCMODE)
        rules[_OPENAT2] = _always(_ERRNO | errno.ENOSYS)  # a filter cannot see its flags
    if not metadata:
        rules |= dict.fromkeys([*calls.metadata, *_NEWER_METADATA_CALLS], _always(_ERRNO))
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 1, 0, calls.architecture),
        *_always(_REFUSE),
        (_LOAD, 0, 0, _NUMBER),
        (_IF_AT_LEAST, 0, 1, _OTHER_CALLING_CONVENTION),
        *_always(_REFUSE),
    ]
    for number, rule in rules.items():
        program += [(_IF_EQUAL, 0, len(rule), number), *rule]
    program += _always(_ALLOW)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, header, 0, 0)


def _always(outcome: int) -> Program:
    return [(_RETURN, 0, 0, outcome)]


def _only(argument: int, values: Collection[int], mask: int = 0xFFFFFFFF) -> Program:
    """Allow the call if the masked argument has one of the values."""
    program = [(_LOAD, 0, 0, _ARGUMENTS + 8 * argument), (_AND, 0, 0, mask)]
    for value in values:
        program += [(_IF_EQUAL, 0, 1, value), *_always(_ALLOW)]
    return program + _always(_REFUSE)
