"""Figures with sliders, one for each lecture. They redraw in the browser, with no kernel."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
