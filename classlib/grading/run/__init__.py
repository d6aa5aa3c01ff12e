"""Run untrusted notebook cells quickly, with the meaning that a kernel gives them.

::

    Runner ── server ──fork── warden ──fork── the student's process
    (here)    imports once    watches limits   confined; gets one cell at a time

``steps`` is what goes in and comes out. ``inside`` is the code on the far side, which is never
given a key, and ``confine`` is what holds it there.
"""
