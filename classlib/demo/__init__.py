"""A simulated class, graded and exported as a real one would be: ``python -m classlib.demo``."""
