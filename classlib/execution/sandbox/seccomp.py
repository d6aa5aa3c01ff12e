"""A seccomp filter for what Landlock leaves open. See seccomp(2)."""

import ctypes
import errno
import platform
import socket
import struct

from classlib.execution.sandbox.linux import call

_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_OTHER_CALLING_CONVENTION = 0x40000000

# For each machine: its audit code, socket(), truncate(), the keyring's calls, and those that
# change a file's mode, owner, times or attributes.
_MACHINES = {
    "x86_64": (
        0xC000003E,
        41,
        76,
        (248, 249, 250),
        (90, 91, 92, 93, 94, 132, 188, 189, 190, 197, 198, 199, 235, 260, 261, 268, 280),
    ),
    "aarch64": (0xC00000B7, 198, 45, (217, 218, 219), (5, 6, 7, 14, 15, 16, 52, 53, 54, 55, 88)),
}
_IO_URING_SETUP = 425
_NEWER_METADATA_CALLS = (452, 463, 466, 469)


def available() -> bool:
    return platform.machine() in _MACHINES and struct.calcsize("P") == 8


def restrict(*, unix_sockets: bool, truncate: bool, metadata: bool) -> None:
    """Refuse network sockets and the keyring, and each of the three that is False.

    A change to a file's metadata is skipped and reported as done, since copying a file makes one.
    """
    architecture, socket_call, truncate_call, keyring, changes = _MACHINES[platform.machine()]
    refuse = _ERRNO | errno.EACCES
    outcomes = dict.fromkeys([_IO_URING_SETUP, *keyring], refuse)
    if not truncate:
        outcomes[truncate_call] = refuse
    if not metadata:
        outcomes |= dict.fromkeys([*changes, *_NEWER_METADATA_CALLS], _ERRNO)
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 1, 0, architecture),
        (_RETURN, 0, 0, refuse),
        (_LOAD, 0, 0, _NUMBER),
        (_IF_AT_LEAST, 0, 1, _OTHER_CALLING_CONVENTION),
        (_RETURN, 0, 0, refuse),
    ]
    for number, outcome in outcomes.items():
        program += [(_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, outcome)]
    program += [
        (_IF_EQUAL, 1, 0, socket_call),
        (_RETURN, 0, 0, _ALLOW),
        (_LOAD, 0, 0, _FIRST_ARGUMENT),
        (_IF_EQUAL, 0, 1, socket.AF_UNIX),
        (_RETURN, 0, 0, _ALLOW if unix_sockets else refuse),
        (_RETURN, 0, 0, refuse),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, header, 0, 0)
