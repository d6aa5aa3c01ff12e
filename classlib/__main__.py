"""``python -m classlib`` is the ``classlib`` command."""

from classlib.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
