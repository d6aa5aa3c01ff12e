"""What happens when a notebook first imports classlib."""

import json
import shutil
from pathlib import Path

from classlib.host import libraries

# Only a copy of classlib that a notebook carries has this folder.
CARRIED = Path(__file__).parent / "carried"


def start() -> None:
    if not CARRIED.is_dir():
        libraries.refuse_old_libraries()
        return
    built_with = json.loads((CARRIED / "libraries.json").read_bytes())
    if libraries.on_colab():  # whose machine is thrown away
        libraries.upgrade(built_with)
    libraries.require(built_with)
    _place_data(CARRIED / "data")

    from classlib.host.sliders import show_sliders

    show_sliders(CARRIED / "pictures")


def _place_data(folder: Path) -> None:
    """Put the notebook's own files where it reads them, and never in place of another file."""
    for file in filter(Path.is_file, folder.rglob("*")):
        target = file.relative_to(folder)
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
        elif target.read_bytes() != file.read_bytes():
            print(
                f"{target} is not the file that came with this notebook. Unless you changed it on "
                "purpose, rename it, restart the kernel and run this cell again."
            )
