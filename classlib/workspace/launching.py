"""Start JupyterLab with the course's defaults, leaving the user's own settings as they are."""

import os
import sysconfig
from collections.abc import Sequence
from pathlib import Path

import nbformat
from jupyterlab.commands import get_user_settings_dir
from jupyterlab.labapp import main
from nbformat.sign import NotebookNotary

from classlib.workspace.copying import START_PAGE, course_folder, for_students
from classlib.workspace.validate_button import reroute_validate

_SETTINGS = Path(__file__).parent / "jupyter"


def launch_lab(folder: Path, options: Sequence[str], *, staff: bool) -> None:
    settings = [_SETTINGS / "everyone"] + [_SETTINGS / "students"] * (not staff)
    _prepend("JUPYTER_CONFIG_PATH", settings)
    # nbgrader calls alembic, and students call pip, by name, also when no venv is activated.
    _prepend("PATH", [Path(sysconfig.get_path("scripts"))])
    _trust_lectures()
    _leave_slides()
    os.chdir(folder)
    arguments = [
        "--ServerApp.root_dir=.",
        f"--LabApp.extra_labextensions_path={_SETTINGS / 'extensions'}",
    ]
    if Path(START_PAGE).is_file():
        arguments.append(f"--LabApp.default_url=/lab/tree/{START_PAGE}")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        arguments.append("--allow-root")  # as in a container; the token still guards the server

    if staff:
        from classlib.workspace.formgrader import reroute_buttons

        reroute_buttons()
    reroute_validate()
    main([*arguments, *options])


def _trust_lectures() -> None:
    """Lab shows saved sliders only in trusted notebooks. This trusts the course's own content."""
    notary = NotebookNotary()
    for lecture in course_folder().glob("lectures/*.ipynb"):
        for content in (lecture.read_bytes(), for_students(lecture)):
            notary.sign(nbformat.reads(content, as_version=4))


def _leave_slides() -> None:
    """jupyterlab-deck remembers that it was presenting, and would open Lab with no menus."""
    saved = Path(get_user_settings_dir(), "@deathbeds/jupyterlab-deck/plugin.jupyterlab-settings")
    if saved.is_file():
        saved.write_bytes(saved.read_bytes().replace(b'"active": true', b'"active": false'))


def _prepend(variable: str, folders: list[Path]) -> None:
    entries = [*map(str, folders), os.environ.get(variable)]
    os.environ[variable] = os.pathsep.join(filter(None, entries))
