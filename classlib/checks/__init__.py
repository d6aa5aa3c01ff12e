"""Checks that name a student's mistake.

A *probe* calls the student's answer (`probe`), the result is reduced to plain data (`observe`),
and that data is held against the key (`compare`, `judge`) and shown (`show`). `Checks` is the
object that a notebook calls; `source` reads what an instructor declared beside each question.
"""

from classlib.checks.notebook import Checks

__all__ = ["Checks"]
