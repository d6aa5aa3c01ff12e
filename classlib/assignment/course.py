"""An nbgrader course: its settings and where its files are."""

from __future__ import annotations

import glob
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from classlib.errors import CourseError

if TYPE_CHECKING:
    from nbgrader.coursedir import CourseDirectory

CONFIG_FILE = "nbgrader_config.py"


@dataclass(frozen=True)
class Course:
    """Every folder is asked for by assignment name and, where it has one, student id."""

    config: Config

    @classmethod
    def load(cls, folder: Path | None = None) -> Course:
        """The course in `folder` (by default the current one), as nbgrader would see it."""
        folder = (folder or Path.cwd()).resolve()
        config = Config()
        for place in [*map(Path, reversed(jupyter_config_path())), folder]:
            if (place / CONFIG_FILE).is_file():
                config.merge(_read_config(place / CONFIG_FILE))
        config.CourseDirectory.root = str(folder / config.CourseDirectory.get("root", ""))
        return cls(config)

    @cached_property
    def directory(self) -> CourseDirectory:
        from nbgrader.coursedir import CourseDirectory  # which loads all of nbgrader

        return CourseDirectory(config=self.config)

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    def source(self, name: str) -> Path:
        return self._folder(self.directory.source_directory, ".", name)

    def release(self, name: str) -> Path:
        return self._folder(self.directory.release_directory, ".", name)

    def submitted(self, name: str, student: str) -> Path:
        return self._folder(self.directory.submitted_directory, student, name)

    def autograded(self, name: str, student: str) -> Path:
        return self._folder(self.directory.autograded_directory, student, name)

    def feedback(self, name: str, student: str) -> Path:
        return self._folder(self.directory.feedback_directory, student, name)

    def grades(self, name: str) -> Path:
        return self.root / "grades" / name

    def state(self, name: str) -> Path:
        """Where the grader remembers what it has done."""
        return self.grades(name) / ".state"

    def shared_sources(self) -> dict[Path, Path]:
        """Files outside an assignment's folder that go into its notebooks, by their given names."""
        names = ["autotests.yml", *self.config.IncludeHeaderFooter.values()]
        paths = {Path(name): self.root / name for name in names if isinstance(name, str)}
        return {name: path for name, path in paths.items() if path.is_file()}

    def assignments(self) -> list[str]:
        found = self._matches(self.directory.source_directory, ".", "\0")
        return [name for name in found if any(self.source(name).glob("*.ipynb"))]

    def require(self, name: str) -> None:
        """Raise a `CourseError` unless `name` is one of the course's assignments."""
        known = self.assignments()
        if not known:
            raise CourseError(f"{self.root} has no assignments. Run this in a course's root.")
        if name not in known:
            raise CourseError(
                f"There is no source notebook in {self.source(name)}. "
                f"Choose from: {', '.join(known)}."
            )

    def students(self, name: str) -> list[str]:
        """The ids of those who have a submitted folder for the assignment."""
        excluded = self.directory.student_id_exclude.split(",")
        found = self._matches(self.directory.submitted_directory, "\0", name)
        return [student for student in found if student not in excluded]

    def _folder(self, step: str, student: str, name: str) -> Path:
        return Path(self.directory.format_path(step, student, name))

    def _matches(self, step: str, student: str, name: str) -> list[str]:
        """What stands in place of the NUL among the folders that exist."""
        before, _, after = str(self._folder(step, student, name)).partition("\0")
        pattern = re.compile(f"{re.escape(before)}(.+){re.escape(after)}")
        paths = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
        return sorted(m[1] for path in paths if Path(path).is_dir() and (m := pattern.match(path)))


def _read_config(file: Path) -> Config:
    try:
        return PyFileConfigLoader(file.name, str(file.parent)).load_config()
    except Exception as error:
        raise CourseError(f"{file} cannot be run ({error!r}). Fix it and try again.") from error
