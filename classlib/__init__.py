"""A teaching unit on classification. Names load on first use; ``__init__.pyi`` lists them."""

import sys
import warnings

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# scikit-learn 1.8.0 says this of C=np.inf, which is its own way to ask for no penalty.
warnings.filterwarnings("ignore", "Setting penalty=None will ignore the C", UserWarning)

if "IPython" in sys.modules:
    from classlib.host.start import start

    start()
