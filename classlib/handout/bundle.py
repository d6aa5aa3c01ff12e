"""The zip that students get: ``python -m classlib.authoring.handout``, in the repository's root."""

import os
import subprocess
import sys
import tempfile
import zipfile
from datetime import UTC, datetime
from pathlib import Path

_INSTRUCTIONS = """\
Classification: lectures and exercises

Unzip this folder, open a terminal in it, and install once (this needs the internet).

With Python 3.11 or later, on macOS or Linux:

    python3 -m venv .venv
    source .venv/bin/activate
    pip install ./{wheel}

Or with conda, on any system, Windows included:

    conda env create -f environment.yml
    conda activate classlib

Then, each time you work, run the `activate` line above and:

    classlib lab

JupyterLab opens on your own copy of the course, in the folder work/. Nothing overwrites your
edits there. Before you hand in a notebook, save it and run:

    classlib check work/exercises/ex03/ex03.ipynb

If you have installed an earlier handout, stay in its folder, where your work is. Copy this
handout's .whl file there, run the `activate` line, and then:

    pip install ./{wheel}
    classlib lab

students.md explains the checks, and api.md the plots and sliders.
"""


def write_handout(root: Path, target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = ["pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, str(root)]
        label = {"CLASSLIB_HANDOUT": f".post{datetime.now(UTC):%Y%m%d%H%M%S}"}
        subprocess.run([sys.executable, "-m", *command], check=True, env=os.environ | label)
        (wheel,) = Path(scratch).glob("*.whl")
        environment = (root / "environment.yml").read_text(encoding="utf-8")
        target.parent.mkdir(exist_ok=True)
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as handout:
            handout.write(wheel, f"{target.stem}/{wheel.name}")
            for page in ("students.md", "api.md"):
                handout.write(root / "docs" / page, f"{target.stem}/{page}")
            for name, text in {
                "environment.yml": environment.replace("-e .", f"./{wheel.name}"),
                "README.txt": _INSTRUCTIONS.format(wheel=wheel.name),
            }.items():
                handout.writestr(f"{target.stem}/{name}", text)


if __name__ == "__main__":
    zip_file = Path("dist", "classlib-handout.zip")
    write_handout(Path.cwd(), zip_file)
    print(f"Give students {zip_file}.")
