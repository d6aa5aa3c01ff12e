"""Keep the marks where nbgrader keeps them, and say what each student's standing is.

A student is written in a fixed order: gradebook, ``autograded/``, then their record. Only a
record that matches the submission, the source and the gradebook counts, so a run that is cut
short leaves each student either finished or still to do.
"""
