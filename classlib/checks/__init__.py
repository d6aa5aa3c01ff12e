"""Checks that name a student's mistake.

A *probe* calls the student's answer (`probe`), the result is reduced to plain data (`observe`),
and that data is held against the key (`compare`, `judge`). A wrong answer is recognised
(`mistakes`) or described (`explain`), and may earn a part (`credit`). `Checks` is the object that
a notebook calls; `source` reads what an instructor declared beside each question.
"""

import lazy_loader

# Judging needs neither NumPy nor pandas, so the grader does not wait for them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
