"""A teaching unit on classification. Names load on first use; ``__init__.pyi`` lists them."""

import sys

import lazy_loader

from classlib.host import ignore_false_warnings

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

ignore_false_warnings()
if "IPython" in sys.modules:
    from classlib.host.start import start

    start()
