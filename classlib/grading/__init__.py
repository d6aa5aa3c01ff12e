"""Grading a class, as a pipeline of small steps.

=============  =====================================================================
``source``     the assignment as staff wrote it: tests kept, solutions removed
``collect``    find and read each student's notebooks
``repair``     put their work back into the shape of the assignment
``run``        execute it in a confined process
``score``      turn what the run showed into marks
``record``     keep the marks: the gradebook, ``autograded/`` and ``grades.csv``
``feedback``   what goes back to the student
=============  =====================================================================

``submission`` takes one student through the steps, and ``batch`` a whole class.
``results`` is what comes out; ``report`` and ``lms.outgoing`` work from that.
"""
