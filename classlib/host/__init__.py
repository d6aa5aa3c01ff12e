"""Fit classlib to the Python that a notebook runs in, which may be Colab's or a JupyterHub's."""

import warnings


def ignore_false_warnings() -> None:
    """Silence what an allowed version of a library says of code that is right."""
    # scikit-learn 1.8.0 says this of C=np.inf, which is its own way to ask for no penalty.
    warnings.filterwarnings("ignore", "Setting penalty=None will ignore the C", UserWarning)
