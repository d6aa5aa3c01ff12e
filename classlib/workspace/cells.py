"""Tell one cell of a notebook from another, and from an edited copy of itself."""

import re
from hashlib import sha256
from typing import Any

Cell = dict[str, Any]

FENCED_CODE = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


def cell_key(cell: Cell) -> str:
    """What a cell is known by from one version of its notebook to the next."""
    return cell["metadata"].get("nbgrader", {}).get("grade_id") or cell.get("id", "")


def fingerprint(cell: Cell) -> str:
    """Which cell this is, and what it says."""
    parts = (cell_key(cell), cell["cell_type"], "".join(cell["source"]))
    return sha256(ascii(parts).encode()).hexdigest()[:12]
