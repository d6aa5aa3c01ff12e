"""Data outside an assignment's folder that its notebooks may read."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from classlib.files import digest, regular_files


@dataclass(frozen=True)
class SharedData:
    paths: tuple[Path, ...] = ()
    """Absolute, as the course names them: a link among them is not yet followed."""
    notebook_folder: Path = field(default_factory=Path)
    """Where stock nbgrader would run a notebook, and so where its relative paths start."""

    def resolved(self) -> list[Path]:
        return [path.resolve() for path in self.paths]

    def files(self) -> dict[Path, Path]:
        """Each file by its absolute path, but for hidden ones."""
        found = {path: path for path in self.paths if path.is_file()}
        for path in self.paths:
            inside = regular_files(path, (".*", "__pycache__"), links=True)
            found |= {path / relative: file for relative, file in inside.items()}
        return found

    def stamp(self) -> str:
        """A hash that changes with the data, without reading what may be gigabytes."""
        states = {str(name): file.stat() for name, file in self.files().items()}
        return digest([(name, state.st_size, state.st_mtime_ns) for name, state in states.items()])

    def link_under(self, base: Path) -> Path:
        """Make a folder under `base`, such that relative paths lead to the data from any folder
        two levels below it. The links lie above it, where confined code cannot change them."""
        routes = {}
        for path in self.paths:
            with suppress(ValueError):  # on another of Windows's drives
                if not any(other in path.parents for other in self.paths):
                    routes[path] = Path(os.path.relpath(path, self.notebook_folder))
        height = max((route.parts.count("..") for route in routes.values()), default=0)
        (folder := base.joinpath(*"_" * (height - 1))).mkdir(parents=True, exist_ok=True)
        for path, route in routes.items():
            link = Path(os.path.normpath(folder / "student" / "assignment" / route))
            link.parent.mkdir(parents=True, exist_ok=True)
            with suppress(OSError):  # Windows may forbid links, and absolute paths need none
                link.symlink_to(path.resolve(), path.is_dir())
        return folder
