"""Fit classlib to the Python that a notebook runs in, which may be Colab's or a JupyterHub's."""
