"""Run untrusted notebook cells quickly, with the meaning that a kernel gives them.

::

    Runner ── server ──fork── supervisor ──fork── the student's process
    (here)    imports once    watches limits       confined; gets one cell at a time

``steps`` is what goes in and comes out. ``worker`` is the code on the far side, which is never
given a key, and ``sandbox`` is what holds it there.
"""
