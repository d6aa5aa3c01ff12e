"""Grade a class, and keep its marks.

``submission`` takes one student's files through ``collect``, ``repair`` and ``score``, and
``batch`` does that for a class. What they find, and what people decide, are ``events`` in the
``store``. ``final_grade`` turns a student's events into their result. ``records`` ties the store
to the files that staff edit: ``submitted/``, overrides.csv, deadlines.toml and the ``gradebook``.
"""
