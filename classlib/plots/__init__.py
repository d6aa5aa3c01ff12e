"""Matplotlib figures. Each lives in its own module, so that one can be imported alone."""
