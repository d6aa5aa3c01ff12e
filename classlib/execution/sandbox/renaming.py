"""Let Python move a file to another folder, which Landlock's first version always refuses."""

import errno
import os
import shutil
import uuid
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any


def rename_by_copying() -> None:
    os.rename, os.replace = _or_copy(os.rename), _or_copy(os.replace)


def _or_copy(rename: Callable[..., None]) -> Callable[..., None]:
    @wraps(rename)
    def move(src: Any, dst: Any, **descriptors: int) -> None:
        try:
            return rename(src, dst, **descriptors)
        except OSError as error:
            if error.errno != errno.EXDEV or descriptors:
                raise
        source, draft = Path(os.fsdecode(src)), Path(os.fsdecode(dst)).with_name(uuid.uuid4().hex)
        if is_folder := source.is_dir() and not source.is_symlink():
            shutil.copytree(source, draft, symlinks=True)
        else:
            shutil.copy2(source, draft, follow_symlinks=False)
        remove: Callable[[Path], None] = shutil.rmtree if is_folder else os.unlink
        try:
            rename(draft, dst)
        except OSError:
            remove(draft)
            raise
        return remove(source)

    return move
