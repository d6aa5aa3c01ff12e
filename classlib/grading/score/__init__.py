"""Turn a repaired notebook into steps, and their results into points. Only this side has a key."""
