"""Fresh environments with no classlib, and handed-out notebooks run in them.

``make hosts`` runs every lecture and solved assignment on Colab's versions and on our lower bounds.
"""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from base64 import b64decode
from pathlib import Path
from uuid import uuid4

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from classlib.handout.assignments import read_assignments
from classlib.handout.one_file import assignment_files, lecture_file
from classlib.host.libraries import OLDEST
from tests.assignments.copies import NAMES, ROOT, questions

# As of October 2026, on Python 3.13.
COLAB = {
    "numpy": "2.1.3",
    "pandas": "2.2.3",
    "scipy": "1.16.3",
    "scikit-learn": "1.6.1",
    "statsmodels": "0.15.0",
    "matplotlib": "3.10.0",
    "seaborn": "0.13.2",
    "altair": "5.5.0",
    "ipython": "7.34.0",
    "ipykernel": "6.17.1",
    "jupyter-client": "7.4.9",
    "notebook": "6.5.7",
}
ON_COLAB = {"COLAB_RELEASE_TAG": "release-colab"}
LOWER_BOUNDS = {name: version for name, (_, version) in OLDEST.items()} | {"ipykernel": "6.29"}


class Host:
    """A virtual environment, on Python `python` if the machine has it and otherwise on ours."""

    def __init__(self, folder, python, versions):
        self.folder, self.python = folder, folder / "bin/python"
        others = map(str, Path.home().glob(".pyenv/versions/*/bin"))
        env = os.environ | {"PATH": os.pathsep.join([os.environ["PATH"], *others])}
        found = uv("python", "find", "--system", python, env=env, check=False).strip()
        uv("venv", "--seed", "--python", found or sys.executable, folder)
        uv("pip", "install", "--python", self.python, *(f"{n}=={v}" for n, v in versions.items()))

    def versions(self):
        listed = json.loads(uv("pip", "list", "--python", self.python, "--format=json"))
        return {each["name"]: each["version"] for each in listed}

    def run(self, notebook, variables=None):
        """Run all of its cells, in an empty folder."""
        with tempfile.TemporaryDirectory() as scratch:
            argv = [str(self.python), "-Xfrozen_modules=off", "-m", "ipykernel_launcher"]
            argv += ["-f", "{connection_file}"]
            env = {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""} | (variables or {})
            spec = {"argv": argv, "display_name": "", "language": "python", "env": env}
            Path(scratch, "host").mkdir()
            Path(scratch, "host/kernel.json").write_text(json.dumps(spec))
            specs = KernelSpecManager(kernel_dirs=[scratch])
            kernel = AsyncKernelManager(kernel_name="host", kernel_spec_manager=specs)
            resources = {"metadata": {"path": scratch}}
            client = NotebookClient(notebook, kernel, allow_errors=True, resources=resources)
            client.execute(cleanup_kc=True)
        return notebook


def uv(*arguments, check=True, env=None):
    command = [sys.executable, "-m", "uv", "--no-python-downloads", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    assert not (check and done.returncode), done.stderr
    return done.stdout


def handed_out(name, solved=True):
    """A lecture, or an assignment with the solutions typed in, as `classlib handout` writes it."""
    if name not in NAMES:
        return nbformat.reads(lecture_file(ROOT / f"lectures/{name}.ipynb"), 4)
    (assignment,) = (each for each in read_assignments(ROOT) if each.name == name)
    (content,) = assignment_files(assignment).values()
    notebook = nbformat.reads(content, 4)
    given = [cell for cell in notebook.cells if cell.id != "classlib-set-up"]
    for question in questions(name) if solved else ():
        given[question.answer_index].source = question.solution
    return notebook


def carried(notebook):
    """The zip in its folded cell."""
    (archive,) = re.findall(r'_set_up\("\w+", "(.+)"\)', "".join(c.source for c in notebook.cells))
    return zipfile.ZipFile(io.BytesIO(b64decode(archive)))


def as_colab_saves(notebook):
    notebook.nbformat_minor = 0
    for cell in notebook.cells:
        del cell["id"]
        cell.metadata.id = uuid4().hex[:12]
        if cell.cell_type == "code":
            cell.execution_count = None
    return json.dumps(notebook)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def verdicts(notebook):
    stated = (output.get("metadata", {}).get("classlib") for output in outputs(notebook))
    return [each["verdict"] for each in stated if each]


def faults(notebook):
    """Each error, warning, verdict other than right, and slider with no picture."""
    found = [verdict for verdict in verdicts(notebook) if verdict != "right"]
    for output in outputs(notebook):
        data, text = output.get("data", {}), output.get("text", "")
        if output.output_type == "error":
            found.append(f"{output.ename}: {output.evalue}")
        elif output.get("name") == "stderr" or "Warning" in text + data.get("text/plain", ""):
            found.append(text or data["text/plain"])
        elif any("vegalite" in kind for kind in data) and "image/png" not in data:
            found.append(f"no picture for {data['text/plain'][:60]}")
    return found


def main(names):
    names = names or [*sorted(path.stem for path in ROOT.glob("lectures/[0-9]*.ipynb")), *NAMES]
    hosts = {"Colab": ("3.13", COLAB, ON_COLAB), "lower bounds": ("3.11", LOWER_BOUNDS, {})}
    failed = False
    for title, (python, versions, variables) in hosts.items():
        with tempfile.TemporaryDirectory() as folder:
            host = Host(Path(folder), python, versions)
            for name in names:
                found = faults(host.run(handed_out(name), variables))
                print(f"{title}, {name}:", *found or ["fine"], sep="\n  " if found else " ")
                failed |= bool(found)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
