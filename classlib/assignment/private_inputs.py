"""Work out what unseen probes read from ``private/``, in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from classlib.checks.key import Probes
from classlib.errors import CourseError
from classlib.execution.shared_data import SharedData
from classlib.files import PACKAGE, place_files, regular_files


def with_private_inputs(probes: Probes, folder: Path, shared: SharedData) -> Probes:
    """The probes of the assignment in `folder`, ready to run where its private files are not."""
    path = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryDirectory() as scratch:
        work = shared.link_under(Path(scratch)) / "staff" / "work"
        place_files(regular_files(folder, ("*.ipynb",), links=True), work)
        (exchange := Path(scratch, "probes.json")).write_text(json.dumps(asdict(probes)))
        done = subprocess.run(
            [sys.executable, "-m", __name__, exchange],
            cwd=work,
            env=os.environ | {"PYTHONPATH": path, "MPLBACKEND": "Agg"},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise CourseError(
                f"An unseen probe of {folder} cannot read its private data ({cause}), so no one "
                f"was marked. Put the file back, or run `classlib build {folder.name}`."
            )
        fields = json.loads(exchange.read_bytes())
    return Probes(**fields | {"sources": tuple(fields["sources"])})


if __name__ == "__main__":
    from classlib.checks.private import with_inputs
    from classlib.checks.probe import load_givens

    file = Path(sys.argv[1])
    given = Probes(**json.loads(file.read_bytes()))
    file.write_text(json.dumps(asdict(with_inputs(given, load_givens(given.setup)))))
