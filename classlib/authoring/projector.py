"""What a lecture must carry for jupyterlab-deck to present it well."""

from nbformat import NotebookNode

# jupyterlab-deck never shows a cell typed "-", and jumps over one subslide after another.
SAME_AS = {"-": "", "subslide": "slide"}


def slide_type(cell: NotebookNode) -> str:
    """One of slide, fragment, notes and skip, or "" for a cell that continues its slide."""
    kind = cell.metadata.get("slideshow", {}).get("slide_type") or ""
    return SAME_AS.get(kind, kind)
