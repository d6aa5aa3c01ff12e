"""The marking page: written answers by rubric, and all else that waits for a person.

The page shows the ``state`` of the class and its ``answers``, and sends back ``actions``, which a
``session`` turns into events in the store. They travel through the ``server``, or in the files of
``shares``.
"""
