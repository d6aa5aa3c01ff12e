"""Start JupyterLab with the course's defaults, leaving the user's own settings as they are."""

import os
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from classlib.workspace.copying import START_PAGE

_SETTINGS = Path(__file__).parent / "jupyter"


def launch_lab(folder: Path, options: Sequence[str], *, staff: bool) -> None:
    settings = [_SETTINGS / "everyone"] + [_SETTINGS / "students"] * (not staff)
    _prepend("JUPYTER_CONFIG_PATH", settings)
    # nbgrader calls alembic, and students call pip, by name, also when no venv is activated.
    _prepend("PATH", [Path(sysconfig.get_path("scripts"))])
    os.chdir(folder)
    arguments = ["--ServerApp.root_dir=."]
    if Path(START_PAGE).is_file():
        arguments.append(f"--LabApp.default_url=/lab/tree/{START_PAGE}")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        arguments.append("--allow-root")  # as in a container; the token still guards the server

    from jupyterlab.labapp import main

    main([*arguments, *options])


def _prepend(variable: str, folders: list[Path]) -> None:
    entries = [*map(str, folders), os.environ.get(variable)]
    os.environ[variable] = os.pathsep.join(filter(None, entries))
