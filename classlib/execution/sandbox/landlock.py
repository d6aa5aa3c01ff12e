"""Landlock: a process gives up access to all but the listed files. See landlock(7)."""

import os
import stat
import struct
from collections.abc import Mapping
from pathlib import Path

from classlib.execution.sandbox.linux import call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH = 1

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
REMOVE_FILE, MAKE_FILE, TRUNCATE = 1 << 5, 1 << 8, 1 << 14
READ = EXECUTE | READ_FILE | READ_DIR
EVERYTHING = -1
_FOR_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE

# The version of the interface from which each thing can be restricted.
RENAMING, TRUNCATION, TCP, SIGNALS, UNIX_SOCKETS = 2, 3, 4, 6, 9
_FILE_RIGHTS_SINCE = {1: 13, RENAMING: 14, TRUNCATION: 15, 5: 16, UNIX_SOCKETS: 17}


def version() -> int:
    """0 where there is no Landlock."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def restrict(allowed: Mapping[Path, int], known: int, tcp: bool) -> None:
    """Keep only the given rights beneath each path, using version `known` of the interface."""
    rights = (1 << max(n for since, n in _FILE_RIGHTS_SINCE.items() if since <= known)) - 1
    both = 0b11  # bind and connect; abstract sockets and signals
    ports, scopes = both * (known >= TCP and not tcp), both * (known >= SIGNALS)
    handled = struct.pack("QQQ", rights, ports, scopes)
    ruleset = call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for path, access in allowed.items():
        try:
            # Never closed: on 9p, as under WSL's /mnt/c, a rule holds only while its file is open.
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            continue
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            access &= _FOR_FILES
        rule = struct.pack("=Qi", access & rights, descriptor)
        call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
