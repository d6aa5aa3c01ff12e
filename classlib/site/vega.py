"""Vega, Vega-Lite 5 (which JupyterLab draws with) and vega-embed, as one script.

Bundling them takes as long as the rest of publishing and holds the interpreter, so another process
does it meanwhile.
"""

import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

PROGRAM = """
import sys, vl_convert
sys.stdout.buffer.write(vl_convert.javascript_bundle(vl_version="5.21").encode())
"""


@cache
def bundling() -> Future[str]:
    """The first call starts the work."""
    return ThreadPoolExecutor().submit(_bundle)


def _bundle() -> str:
    return subprocess.check_output([sys.executable, "-P", "-c", PROGRAM]).decode()
