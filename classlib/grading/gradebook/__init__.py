"""Keep nbgrader's gradebook.db in step with the store, so that Formgrader goes on working.

``sync`` takes what people typed there into the store, and writes the results back.
"""
