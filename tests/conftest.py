"""Fixtures that several folders of tests share."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# nbgrader looks for alembic on PATH, and tests call the installed commands by name.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parent.parent


@pytest.fixture(scope="module")
def browser():
    from tests.browsing import chromium

    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(90_000)
    yield context.new_page()
    context.close()


@pytest.fixture
def course(root, tmp_path):
    """A copy of this course's sources and settings, with no students yet."""
    folder = tmp_path / "course"
    for name in ("solutions", "exercises"):
        shutil.copytree(root / name, folder / name)
    shutil.copy(root / "nbgrader_config.py", folder)
    return folder
