"""The package's version, which the build backend reads."""

import os

# pip skips a wheel whose version is installed already, so each handout gets one of its own.
__version__ = "0.2.0" + os.environ.get("CLASSLIB_HANDOUT", "")
