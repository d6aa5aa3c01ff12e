"""What the server is told, and the cleaned environment in which it starts."""

import json
import os
import site
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from classlib.execution.limits import Limits
from classlib.files import PACKAGE, place_files

WORK = "work"

# None of these can hold a secret, and programs misbehave without them.
_INHERITED = ("PYTHONPATH", "LD_LIBRARY_PATH", "TZ", "SYSTEMROOT", "COMSPEC", "PATHEXT")
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA")


@dataclass(frozen=True)
class Site:
    """The server's temporary folder, which can be laid out before the settings are known."""

    base: str

    @property
    def home(self) -> Path:
        """The server's own scratch folder."""
        return Path(self.base, "server")

    @property
    def log(self) -> Path:
        return Path(self.base, "server.log")

    @property
    def packages(self) -> Path:
        """Holds a link to classlib, since an editable install's own folder is out of bounds."""
        return Path(self.base, "packages")

    @property
    def first_imports(self) -> Path:
        return Path(self.base, "imports.json")

    def lay_out(self, imports: list[str]) -> None:
        self.first_imports.write_text(json.dumps(imports), encoding="utf-8")
        (self.home / WORK).mkdir(parents=True)
        self.packages.mkdir()
        if sys.platform == "linux":
            (self.packages / "classlib").symlink_to(PACKAGE)

    def command(self) -> list[str]:
        return [sys.executable, "-P", "-m", "classlib.execution.worker.server", self.base]

    def environment(self) -> dict[str, str]:
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        libraries = inherited.get("PYTHONPATH", "").split(os.pathsep)
        return {
            **inherited,
            **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
            **home_variables(self.home),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}",
            "PYTHONPATH": os.pathsep.join(
                [str(self.packages), *(str(Path(p).resolve()) for p in libraries if p)]
            ),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "LANG": "C.UTF-8",
            "LOKY_MAX_CPU_COUNT": "2",
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "NBGRADER_EXECUTION": "autograde",
            # `pip install` then answers at once, without retrying a network that is not there.
            "PIP_NO_INDEX": "1",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            # Lets the server reuse matplotlib's list of fonts. No run inherits it.
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"),  # noqa: PTH111
        }


@dataclass(frozen=True)
class Settings(Site):
    limits: Limits
    confined: bool
    imports: list[str]
    setups: list[str]
    private: list[str]
    user: int | None
    shared: list[str]
    scratches: str
    """The folder that holds each run's scratch folder."""

    @property
    def setup_folder(self) -> Path:
        """Where the server runs the checks' set-up. It lies as deep as a run's notebook."""
        return Path(self.scratches, "setup", WORK)

    @classmethod
    def read(cls, base: str) -> Self:
        fields = json.loads(Path(base, "settings.json").read_bytes())
        return cls(**fields | {"limits": Limits(**fields["limits"])})

    def write(self, data: dict[Path, Path]) -> None:
        Path(self.base, "settings.json").write_text(json.dumps(asdict(self)), encoding="utf-8")
        place_files(data, self.setup_folder)
        if self.user:
            Path(self.base).chmod(0o711)


def home_variables(scratch: Path) -> dict[str, str]:
    return dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(scratch))
