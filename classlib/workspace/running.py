"""Restart and run all, outside JupyterLab."""

from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbformat import NotebookNode


def run_all(notebook: NotebookNode, folder: Path, **options: Any) -> None:
    """Run `notebook` in place, in a fresh kernel. `options` go to nbclient."""
    NotebookClient(
        notebook,
        kernel_name="python3",
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": folder.resolve()}},
        **options,
    ).execute()
