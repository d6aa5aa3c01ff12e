"""The course's data. Nothing is downloaded."""

from classlib.datasets.heart import heart_dictionary, load_heart

__all__ = ["heart_dictionary", "load_heart"]
