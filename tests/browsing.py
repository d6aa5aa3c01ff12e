"""A real browser, and a JupyterLab on loopback for it to open."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# The sliders on show that have less than a pixel for each value, beside their 16-pixel thumb.
TOO_SHORT = """[...document.querySelectorAll(".vega-bind input")]
  .filter(s => s.offsetWidth && s.offsetWidth - 16 < (s.max - s.min) / s.step).map(s => s.name)"""


@contextmanager
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def jupyter_lab(folder, command=("jupyter", "lab")):
    """Serve `folder` with fresh user settings. Yields a function from a path to its URL."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    with tempfile.TemporaryDirectory() as home:
        log = Path(home, "lab.log")
        env = os.environ | {
            "JUPYTER_CONFIG_DIR": home,
            "JUPYTER_DATA_DIR": home,
            "JUPYTER_TOKEN": token,
        }
        with log.open("w") as out:
            server = subprocess.Popen(
                [*command, *options], cwd=folder, env=env, stdout=out, stderr=out
            )
        try:
            deadline = time.monotonic() + 180
            while "is running at" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield lambda path="": f"http://127.0.0.1:{port}/{path}?token={token}"
        finally:
            server.terminate()
            server.wait(60)
