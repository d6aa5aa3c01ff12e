"""The package's version, which the build backend reads."""

__version__ = "0.3.0"
