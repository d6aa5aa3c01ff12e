"""Which files a submission may read: the system's programs and the Python installation."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from classlib.files import PACKAGE

_SYSTEM = """
    /usr /bin /sbin /lib /lib32 /lib64 /nix/store /proc /sys/devices/system/cpu /sys/fs/cgroup
    /etc/ld.so.cache /etc/alternatives /etc/fonts /etc/localtime /etc/timezone /etc/mime.types
    /etc/passwd /etc/group /etc/nsswitch.conf /etc/os-release /etc/debian_version
    /etc/hosts /etc/host.conf /etc/gai.conf /etc/services /etc/protocols
    /etc/ssl/certs /etc/ssl/openssl.cnf /var/cache/fontconfig /dev/urandom /dev/random /dev/zero
"""


def readable(private: Iterable[Path]) -> list[Path]:
    """Folders and files that between them hold no `private` path."""
    private = [path.resolve() for path in private]
    installed = [Path(path).resolve() for path in (sys.prefix, sys.base_prefix, PACKAGE)]
    # An editable install puts a whole repository on the path, and ours holds the solutions.
    imported = [
        path
        for path in (Path(entry).resolve() for entry in sys.path)
        if path.name.endswith("-packages")
        or (path != PACKAGE.resolve().parent and not any(_overlap(path, p) for p in private))
    ]
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    system = [Path(path).resolve() for path in (*_SYSTEM.split(), *libraries) if path]
    trees = {*installed, *imported, *system}
    return sorted({part for tree in trees for part in _without(tree, private)})


def _overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)


def _without(tree: Path, private: list[Path]) -> Iterator[Path]:
    if not any(path.is_relative_to(tree) for path in private):
        yield tree
    elif tree not in private:
        with suppress(OSError):
            for part in tree.iterdir():
                if not part.is_symlink():
                    yield from _without(part, private)
